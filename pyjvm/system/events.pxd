"""Events: the cheapest way for a thread to sleep until another has changed something.

A waiter takes a ticket, tests its condition, and only then waits with that ticket. A signal given
after the ticket was taken is never missed. A wait may also end for no reason.
"""

from pyjvm.system.atomics cimport load_volatile
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i64, u32

cdef extern from "<stdint.h>" nogil:
    const i64 NO_DEADLINE "INT64_MAX"

cdef enum:
    NANOS_PER_MILLI = 1000000
    NANOS_PER_SECOND = 1000000000

# Ready to use when zeroed.
cdef struct Event:
    u32 signals
    u32 sleepers

# False once `deadline`, a value of monotonic_nanos, has passed.
cdef extern bint event_wait(Event* event, u32 ticket, i64 deadline) noexcept nogil
# Wakes all who wait.
cdef extern void event_signal(Event* event) noexcept nogil


cdef inline u32 event_ticket(Event* event) noexcept nogil:
    return load_volatile(&event.signals)


cdef inline i64 deadline_after(i64 count, i64 nanos_each) noexcept nogil:
    cdef i64 now = monotonic_nanos()
    return NO_DEADLINE if count > (NO_DEADLINE - now) // nanos_each else now + count * nanos_each
