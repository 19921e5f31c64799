"""Loadable constants as objects. Each function may run Java code: test thread.pending after it."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.types cimport u32

# What a bootstrap method is run with.
cdef struct BootstrapCall:
    Object* handle
    Object* name
    Object* type  # a MethodType for a call site, a Class for a constant
    Object* arguments  # as MethodHandleNatives wants them

cdef extern Object* resolve_method_type(
    Thread* thread, Class* user, const char* descriptor
) noexcept nogil
# For a dynamic or an invokedynamic constant. False: an exception is pending.
cdef extern bint resolve_bootstrap(
    Thread* thread, Class* user, u32 index, BootstrapCall* call
) noexcept nogil
