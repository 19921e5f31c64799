"""Finding the code of native methods."""

from pyjvm.runtime.model cimport Method, NativeBody, Thread
from pyjvm.system.types cimport u64

cdef extern from "native_calls.h" nogil:
    ctypedef struct Binding:
        const char* name
        void* function
        NativeBody body

    ctypedef struct BindingTable:
        const Binding* rows
        u64 count

    const BindingTable supplied_natives
    const BindingTable library_exports

cdef extern const Binding* find_binding(const BindingTable* table, const char* name) noexcept nogil
# Sets method.native_body, or throws.
cdef extern void bind_native_method(Thread* thread, Method* method) noexcept nogil
