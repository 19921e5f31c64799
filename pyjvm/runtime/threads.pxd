"""Threads, their states and safepoints.

A thread is in the VM state, where it may touch objects and must poll, or in the native state,
where it may block and collections go on without it. A platform thread has one Thread, and each
virtual thread another. runtime.java_threads ties them to java.lang.Thread.
"""

from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.locks cimport Lock

cdef enum:  # Thread.state
    STATE_VM
    STATE_NATIVE

ctypedef public void (*ThreadHook)(Thread* thread) noexcept nogil

cdef extern void threads_start(VM* vm) noexcept nogil
# `release` is called with each Thread, virtual ones too, just before it is freed. It must not
# collect, and may run on another thread.
cdef extern void add_thread_release(VM* vm, ThreadHook release) noexcept nogil
# Makes a Thread for the calling OS thread, in the VM state and with no java.lang.Thread yet.
# The native stack is scanned up to `stack_base`, an address in the caller's frame.
cdef extern Thread* thread_attach(VM* vm, void* stack_base) noexcept nogil
# From the VM state. Frees the Thread.
cdef extern void thread_detach(Thread* thread) noexcept nogil
# The Thread that the calling OS thread is running in that VM, or NULL.
cdef extern Thread* thread_current(VM* vm) noexcept nogil

# The caller's registers and stack stay roots until enter_vm, so a caller that holds references
# must not return before then. Pairs may nest either way round.
cdef extern void enter_native(Thread* thread) noexcept nogil
cdef extern void enter_vm(Thread* thread) noexcept nogil
# Call it when thread.poll is set. May collect, and may leave an exception pending.
cdef extern void poll_slow(Thread* thread) noexcept nogil
# Takes a lock, waiting for it in the native state. May collect.
cdef extern void lock_blocking(Thread* thread, Lock* lock) noexcept nogil
# Another thread may collect first. Until the world resumes, the caller must neither allocate
# Java objects nor run Java.
cdef extern void stop_the_world(Thread* thread) noexcept nogil
cdef extern void resume_the_world(Thread* thread) noexcept nogil

# The rest are for use while the world is stopped.
# The Thread of each platform thread, oldest first. Some may have no `object` yet.
cdef extern const Vector* platform_threads(VM* vm) noexcept nogil
# The virtual thread that a platform thread is carrying, or else that thread itself.
cdef extern Thread* mounted_on(Thread* platform) noexcept nogil
