"""Verification by type inference (JVMS 4.10.2), for class files that have no stack maps."""

from pyjvm.runtime.model cimport Class, Thread

# False with an exception pending.
cdef extern bint verify_by_inference(Thread* thread, Class* cls) noexcept nogil
