"""What generated code calls: it links against nothing, and finds each function in vm.library."""

from pyjvm.runtime.model cimport VM

cdef extern void library_start(VM* vm) noexcept nogil
