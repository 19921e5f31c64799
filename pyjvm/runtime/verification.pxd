"""Verifying a class's bytecode (JVMS 5.4.1)."""

from pyjvm.runtime.model cimport Class, Thread

# May load classes, and so run Java code. False with an exception pending.
cdef extern bint verify_class(Thread* thread, Class* cls) noexcept nogil
