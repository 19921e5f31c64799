"""Linking and initialising classes (JVMS 5.4, 5.5). False means that an exception is pending."""

from pyjvm.runtime.model cimport VM, Class, Thread

cdef extern bint link_class(Thread* thread, Class* cls) noexcept nogil
# Also true while this same thread is running the initialiser.
cdef extern bint initialize_class(Thread* thread, Class* cls) noexcept nogil
# Its initialiser was cut short through no fault of its own, and will run again.
cdef extern void abandon_initialization(VM* vm, Class* cls) noexcept nogil
