"""Copying between arrays. Nothing here collects, unless it throws."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport i32, u32

# System.arraycopy, with all its checks.
cdef extern void array_copy(
    Thread* thread, Object* source, i32 source_index, Object* target, i32 target_index, i32 length
) noexcept nogil
# Checks nothing. The ranges may overlap; no reference is torn, and the cards are marked.
cdef extern void copy_references(
    Thread* thread, u32* target, const u32* source, size_t count
) noexcept nogil
