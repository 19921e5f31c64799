"""Joins the constants and the arguments of a string concatenation."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Method, Thread
from pyjvm.system.types cimport i32, u64

cdef struct Piece:
    i32 constant_length  # in units, of the constant text before the argument
    char type  # of the argument: Z, C, I, J, or L for a String; 0 after the last

# The contents of the byte[] that is a site's appendix. The text of all its constants follows the
# last Piece, as a String holds it.
cdef struct Plan:
    i32 constant_length
    i32 coder
    Piece pieces[1]

# A NativeBody. The last argument is the appendix.
cdef extern u64 join_pieces(Thread* thread, Value* arguments, Method* method) noexcept nogil
