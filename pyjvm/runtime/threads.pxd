"""Threads, their states and safepoints.

A thread is in the VM state, where it may touch objects and must poll, or in the native state,
where it may block and collections go on without it.
"""

from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.locks cimport Lock

cdef extern void threads_start(VM* vm) noexcept nogil
# Makes a Thread for the calling OS thread, in the VM state and with no java.lang.Thread yet.
# The native stack is scanned up to `stack_base`, an address in the caller's frame.
cdef extern Thread* thread_attach(VM* vm, void* stack_base) noexcept nogil
cdef extern void thread_detach(Thread* thread) noexcept nogil
# The calling OS thread's Thread in that VM, or NULL.
cdef extern Thread* thread_current(VM* vm) noexcept nogil
# The caller's registers and stack stay roots until enter_vm. Pairs may nest either way round.
cdef extern void enter_native(Thread* thread) noexcept nogil
cdef extern void enter_vm(Thread* thread) noexcept nogil
# Call it when thread.poll is set. May collect, and may leave an exception pending.
cdef extern void poll_slow(Thread* thread) noexcept nogil
# Takes a lock, waiting for it in the native state. May collect.
cdef extern void lock_blocking(Thread* thread, Lock* lock) noexcept nogil
cdef extern void stop_the_world(Thread* thread) noexcept nogil
cdef extern void resume_the_world(Thread* thread) noexcept nogil
