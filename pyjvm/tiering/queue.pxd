"""The queue of methods to compile, and the threads that serve it."""

from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.system.types cimport u32

cdef extern void queue_start(VM* vm) noexcept nogil
# Once Tiering.is_stopping is set. Ends the workers; what was queued stays marked so.
cdef extern void queue_stop(VM* vm) noexcept nogil
# The workers are the parent's. What was queued will be asked for again.
cdef extern void queue_after_fork(VM* vm) noexcept nogil
# False, and nothing more, if the method is already waiting for a compilation. Never collects.
cdef extern bint enqueue_method(VM* vm, Method* method, u32 osr_step) noexcept nogil
# Waits for the compiler. May collect.
cdef extern void compile_now(Thread* thread, Method* method, u32 osr_step) noexcept nogil
# Whether compiled code goes there, since the cache cannot be written.
cdef extern bint has_temporary_folder(VM* vm) noexcept nogil
# For an UnloadHook.
cdef extern void forget_unloaded_requests(VM* vm) noexcept nogil
