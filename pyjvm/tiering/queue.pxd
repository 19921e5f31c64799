"""The queue of methods to compile, and the thread that serves it."""

from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.system.types cimport u32

cdef extern void queue_start(VM* vm) noexcept nogil
# Leaves what is still queued to the worker.
cdef extern void queue_stop(VM* vm) noexcept nogil
# Does nothing if the method is already waiting for a compilation. Never collects.
cdef extern void enqueue_method(VM* vm, Method* method, u32 osr_step) noexcept nogil
# Waits for the compiler. May collect.
cdef extern void compile_now(Thread* thread, Method* method, u32 osr_step) noexcept nogil
# For an UnloadHook.
cdef extern void forget_unloaded_requests(VM* vm) noexcept nogil
