"""A class's place among its supertypes. False means that an exception is pending."""

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_INTERFACE
from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.containers cimport Vector

# Loads and checks the direct supertypes, and fills in the display and the secondaries. Of the
# latter, the interfaces are in the depth-first order in which fields are looked up.
cdef extern bint derive_supertypes(Thread* thread, Class* cls) noexcept nogil
cdef extern bint check_final_methods(Thread* thread, Class* cls) noexcept nogil
# Copies a vector of classes to cls.secondaries, and releases it.
cdef extern void set_secondaries(Class* cls, Vector* classes) noexcept nogil


cdef inline bint is_interface(const Class* cls) noexcept nogil:
    return cls.access & ACC_INTERFACE != 0


cdef inline bint is_abstract(const Class* cls) noexcept nogil:
    return cls.access & ACC_ABSTRACT != 0
