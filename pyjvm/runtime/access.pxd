"""Access control (JVMS 5.4.4)."""

from pyjvm.runtime.model cimport Class, Field, Method, Thread
from pyjvm.system.types cimport u16

cdef extern bint can_access_class(Thread* thread, Class* user, Class* target) noexcept nogil
# For a member with the flags `access`, declared in `owner` and named through `referenced`.
# This and the next may load nest hosts, so an error of the VM may be pending after false.
cdef extern bint can_access_member(
    Thread* thread, Class* user, Class* referenced, Class* owner, u16 access
) noexcept nogil
cdef extern bint are_nestmates(Thread* thread, Class* first, Class* second) noexcept nogil

# Each of these gives false with IllegalAccessError pending.
cdef extern bint check_class_access(Thread* thread, Class* user, Class* target) noexcept nogil
cdef extern bint check_supertype_access(Thread* thread, Class* cls, Class* parent) noexcept nogil
cdef extern bint check_field_access(
    Thread* thread, Class* user, Class* referenced, Field* field
) noexcept nogil
cdef extern bint check_method_access(
    Thread* thread, Class* user, Class* referenced, Method* method
) noexcept nogil


cdef inline bint same_package(const Class* first, const Class* second) noexcept nogil:
    """Whether the run-time package is the same."""
    return first.package == second.package
