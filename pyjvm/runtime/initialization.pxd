"""Linking and initialising classes (JVMS 5.4, 5.5). False means that an exception is pending."""

from pyjvm.runtime.model cimport Class, Thread

cdef extern bint link_class(Thread* thread, Class* cls) noexcept nogil
# Also true while this same thread is running the initialiser.
cdef extern bint initialize_class(Thread* thread, Class* cls) noexcept nogil
