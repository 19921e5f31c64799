"""Events on Linux's futexes."""

from libc.errno cimport ETIMEDOUT, errno
from libc.limits cimport INT_MAX
from posix.time cimport timespec

from pyjvm.system.atomics cimport fetch_add
from pyjvm.system.guest_threads cimport GuestThread, current_guest, wait_as_guest

cdef extern from "<linux/futex.h>" nogil:
    enum: FUTEX_WAIT_BITSET_PRIVATE, FUTEX_WAKE_PRIVATE
    const u32 FUTEX_BITSET_MATCH_ANY

cdef extern from "<sys/syscall.h>" nogil:
    enum: SYS_futex

cdef extern from "<unistd.h>" nogil:
    long syscall(long number, ...)


cdef public bint wait_in_kernel(Event* event, u32 ticket, i64 deadline) noexcept nogil:
    cdef timespec until
    until.tv_sec = deadline // NANOS_PER_SECOND
    until.tv_nsec = deadline % NANOS_PER_SECOND
    fetch_add(&event.sleepers, 1)
    cdef bint timed_out = syscall(
        SYS_futex, &event.signals, FUTEX_WAIT_BITSET_PRIVATE, ticket,
        <timespec*>NULL if deadline == NO_DEADLINE else &until, NULL, FUTEX_BITSET_MATCH_ANY,
    ) < 0 and errno == ETIMEDOUT
    fetch_add(&event.sleepers, <u32>-1)
    return not timed_out


cdef public bint event_wait(Event* event, u32 ticket, i64 deadline) noexcept nogil:
    cdef GuestThread* guest = current_guest()
    if guest:
        return wait_as_guest(guest, event, ticket, deadline)
    return wait_in_kernel(event, ticket, deadline)


cdef public void event_signal(Event* event) noexcept nogil:
    fetch_add(&event.signals, 1)
    if load_volatile(&event.sleepers):
        syscall(SYS_futex, &event.signals, FUTEX_WAKE_PRIVATE, INT_MAX)
