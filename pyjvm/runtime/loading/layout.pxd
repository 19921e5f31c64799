"""The fields and methods of a class whose supertypes are known."""

from pyjvm.runtime.model cimport VM, Class, Method
from pyjvm.system.types cimport u32

# Also fills in the Shape, all but its mirror and the effect of a finalizer.
cdef extern void make_fields(Class* cls, bint marks_count) noexcept nogil
cdef extern void make_methods(VM* vm, Class* cls, bint marks_count) noexcept nogil
# log2 of the bytes that a value with this type_code takes in the heap.
cdef extern u32 size_shift(char type) noexcept nogil


cdef inline void set_first_entries(VM* vm, Method* method) noexcept nogil:
    method.frame_entry = vm.hooks.first_call
    method.compiled_entry = vm.hooks.call_from_compiled
    method.dispatch = &vm.no_dispatch
