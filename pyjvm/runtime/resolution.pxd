"""Resolving symbolic references (JVMS 5.4.3), with access checks and loader constraints.

Results are kept in Class.resolved, and failures are repeated. Nothing is initialised. NULL means
that an exception is pending.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Field, Method, Thread
from pyjvm.system.types cimport u32

cdef extern Class* resolve_class(Thread* thread, Class* user, u32 index) noexcept nogil
cdef extern Object* resolve_string(Thread* thread, Class* user, u32 index) noexcept nogil
# With the checks of the bytecode (getstatic to putfield) that `user` applies to the field.
cdef extern Field* resolve_field(
    Thread* thread, Method* user, u32 index, int bytecode
) noexcept nogil
# With the checks of the bytecode (invokevirtual to invokeinterface). For invokespecial it is
# the method to call; for a signature-polymorphic call, the native declaration.
cdef extern Method* resolve_method(
    Thread* thread, Class* user, u32 index, int bytecode
) noexcept nogil
# The same by name, for method handles. With no `user` there are no access checks.
cdef extern Field* resolve_field_named(
    Thread* thread, Class* user, Class* owner, const char* name, const char* descriptor
) noexcept nogil
cdef extern Method* resolve_method_named(
    Thread* thread, Class* user, Class* owner, const char* name, const char* descriptor,
    int bytecode,
) noexcept nogil
cdef extern bint is_signature_polymorphic(const Method* method) noexcept nogil
# JVMS 5.4.6, with the errors of invokevirtual and invokeinterface. Never an abstract method.
cdef extern Method* select_method(Thread* thread, Method* resolved, Class* receiver) noexcept nogil
cdef extern void throw_unimplemented_interface(
    Thread* thread, Class* receiver, Class* interface
) noexcept nogil
# What select_method gives, or the abstract method or NULL on which it fails. Throws nothing.
cdef extern Method* selection_candidate(Method* resolved, Class* receiver) noexcept nogil
# The method that invokespecial calls when it looks from `start` up, or NULL and an exception.
cdef extern Method* select_special(Thread* thread, Method* resolved, Class* start) noexcept nogil
# Throws nothing but errors of the VM itself.
cdef extern Class* nest_host_of(Thread* thread, Class* cls) noexcept nogil
