"""Threads that belong to the program around the VM, and call Java.

A host may come in holding a lock of its own, Python's GIL. It is released for it as soon as the
thread enters the native state, or when a pulse finds it in the same call for the second time.
The pulse is a request to poll. It costs a call nothing, and stops when no host answers it.
"""

from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.events cimport NANOS_PER_MILLI, Event
from pyjvm.system.types cimport i64, u32

cdef enum:
    PULSE_NANOS = 2 * NANOS_PER_MILLI

cdef enum HostLock:
    LOCK_NOT_OURS  # no call is running: the VM leaves it alone
    LOCK_HELD
    LOCK_HELD_LONG  # a pulse has seen it
    LOCK_RELEASED

cdef struct Host:
    HostLock lock
    void (*release_lock)(Host* host) noexcept nogil
    # Called in the VM state at each pulse, and while it waits if it is watchful. It may collect.
    void (*attend)(Host* host, Thread* thread) noexcept nogil
    bint is_watchful
    i64 deadline  # after which it is asked to unwind
    i64 last_interrupt

# What a thread is doing as it attends to its host and to requests that it unwind.
cdef public enum Activity:
    RUNNING
    SLEEPING  # or any other wait from which the class library expects an exception
    PARKED
    BLOCKED

# False if the system refuses a thread.
cdef extern bint start_pulse(VM* vm) noexcept nogil
cdef extern void add_host(Thread* thread, Host* host) noexcept nogil
cdef extern void remove_host(Thread* thread) noexcept nogil
cdef extern void set_host_deadline(Thread* thread, i64 deadline) noexcept nogil
# The part of a poll that is not for safepoints. True if it has thrown.
cdef extern bint attend_to_requests(Thread* thread, Activity activity) noexcept nogil
# As event_wait, from the VM state. Also false if it has begun to unwind. May collect.
cdef extern bint await_event(
    Thread* thread, Event* event, u32 ticket, i64 deadline, Activity activity
) noexcept nogil


cdef inline void release_host_lock(Host* host) noexcept nogil:
    if host and (host.lock == LOCK_HELD or host.lock == LOCK_HELD_LONG):
        host.lock = LOCK_RELEASED
        host.release_lock(host)
