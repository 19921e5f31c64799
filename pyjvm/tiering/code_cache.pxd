"""The code cache in memory: one budget for the stubs and the loaded modules."""

from pyjvm.runtime.model cimport VM

cdef extern void code_cache_start(VM* vm) noexcept nogil
# With Tiering.lock. Takes room for a module; false if there is none, which ends compilation.
cdef extern bint admit_module(VM* vm, size_t size) noexcept nogil
cdef extern void dismiss_module(VM* vm, size_t size) noexcept nogil
cdef extern void note_failed_stitching(VM* vm) noexcept nogil
cdef extern void print_code_cache(VM* vm) noexcept nogil
