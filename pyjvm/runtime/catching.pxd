"""Telling which exception is pending, for VM code that handles some of them."""

from libc.string cimport strcmp

from pyjvm.runtime.model cimport Class, Thread, class_of


cdef inline bint pending_is(Thread* thread, const char* name) noexcept nogil:
    """Whether a handler for this class of java.lang would catch it. Loads nothing."""
    cdef Class* cls = class_of(thread.pending) if thread.pending and not thread.unwinding else NULL
    while cls and strcmp(cls.name, name) != 0:
        cls = cls.superclass
    return cls != NULL
