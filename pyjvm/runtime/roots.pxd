"""The roots that threads hold. The world is stopped."""

from pyjvm.runtime.model cimport Thread, Tracer

cdef extern void trace_thread(Thread* thread, Tracer* tracer) noexcept nogil
# It, what it has mounted, and so on.
cdef extern void trace_mounted(Thread* platform, Tracer* tracer) noexcept nogil
