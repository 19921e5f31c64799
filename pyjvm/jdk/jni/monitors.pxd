"""The monitors that native code holds."""

from pyjvm.runtime.model cimport Thread

# For a thread that detaches.
cdef extern void exit_native_monitors(Thread* thread) noexcept nogil
