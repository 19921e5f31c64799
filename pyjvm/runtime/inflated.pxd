"""Inflated monitors: for objects that are contended, waited on, or both locked and hashed.

One is turned back into a header word by the first collection that finds it idle. So a thread may
use a Monitor freely until its next safepoint, and past that while it owns it or is among `users`.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Thread
from pyjvm.system.atomics cimport compare_and_set, exchange, load_pointer
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport i64, u32, u64

cdef struct Waiter

cdef struct WaiterQueue:
    Waiter* first
    Waiter* last

# On the stack of a thread that is entering a monitor or waiting on it.
cdef struct Waiter:
    Waiter* previous
    Waiter* next
    WaiterQueue* queue  # the one that it is in, or NULL
    Thread* thread
    Object* object  # keeps the monitor's object alive
    u32 is_woken

cdef struct Monitor:
    u32 owner  # its Thread.thin_lock, or 0
    u32 hash
    u64 reentries
    Object* object
    Waiter* successor  # woken to take the monitor; until it has tried, no other need be
    WaiterQueue entering
    WaiterQueue waiting
    u64 users
    Lock lock  # for the last four; never held across a safepoint

cdef extern void enter_contended(Thread* thread, Monitor* monitor) noexcept nogil
cdef extern void wake_successor(Monitor* monitor) noexcept nogil
# These two are for the owner. False if the wait ended without a notification.
cdef extern bint wait_inflated(Thread* thread, Monitor* monitor, i64 millis) noexcept nogil
cdef extern void notify_inflated(Monitor* monitor, bint everyone) noexcept nogil


cdef inline bint try_own(Thread* thread, Monitor* monitor) noexcept nogil:
    return compare_and_set(&monitor.owner, 0, thread.thin_lock)


cdef inline void disown(Monitor* monitor) noexcept nogil:
    exchange(&monitor.owner, 0)
    if load_pointer(&monitor.entering.first) and not load_pointer(&monitor.successor):
        wake_successor(monitor)
