"""Inflated monitors: for objects that are contended, waited on, or both locked and hashed.

One is turned back into a header word by the first collection that finds it idle. So a thread may
use a Monitor freely until its next safepoint, and past that while it owns it or is among `users`.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Thread
from pyjvm.system.atomics cimport compare_and_set, exchange, load_pointer, spin_pause
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport i64, u32, u64

cdef enum:
    FIRST_PAUSES = 16

cdef struct Waiter

cdef struct WaiterQueue:
    Waiter* first
    Waiter* last
    Waiter* successor  # woken to take the monitor; until it has tried, no other need be

# On the stack of a thread that is entering a monitor or waiting on it.
cdef struct Waiter:
    Waiter* previous
    Waiter* next
    WaiterQueue* queue  # the one that it is in, or NULL
    Thread* thread
    void* monitor
    Object* object  # keeps the monitor's object alive
    u32 is_woken
    bint unmounts

cdef struct Monitor:
    u32 owner  # its Thread.thin_lock, or 0
    u32 hash
    u64 reentries
    Object* object
    # Those that block an OS thread, then those that unmount. One of each is woken, since the
    # second kind may be waiting for the carriers that the first kind holds.
    WaiterQueue entering[2]
    WaiterQueue waiting
    u64 users
    Lock lock  # for the last three; never held across a safepoint

# It gives up if the thread begins to unwind.
cdef extern void enter_contended(Thread* thread, Monitor* monitor) noexcept nogil
cdef extern void wake_successor(Thread* thread, Monitor* monitor, bint unmounts) noexcept nogil
# For the Waiter of a thread that will never own the monitor.
cdef extern void leave_queues(void* waiter) noexcept nogil
# These two are for the owner. False if the wait ended without a notification.
cdef extern bint wait_inflated(Thread* thread, Monitor* monitor, i64 millis) noexcept nogil
cdef extern void notify_inflated(Monitor* monitor, bint everyone) noexcept nogil


cdef inline void back_off(int attempt) noexcept nogil:
    """Each look at a busy lock takes its cache line from the owner, so looks get ever rarer."""
    cdef int _pause
    for _pause in range(FIRST_PAUSES << attempt):
        spin_pause()


cdef inline bint try_own(Thread* thread, Monitor* monitor) noexcept nogil:
    return compare_and_set(&monitor.owner, 0, thread.thin_lock)


cdef inline void disown(Thread* thread, Monitor* monitor) noexcept nogil:
    cdef WaiterQueue* queue
    cdef int unmounts
    exchange(&monitor.owner, 0)
    for unmounts in range(2):
        queue = &monitor.entering[unmounts]
        if load_pointer(&queue.first) and not load_pointer(&queue.successor):
            wake_successor(thread, monitor, unmounts)
