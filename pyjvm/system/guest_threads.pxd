"""The threads that are started under a ledger: they are counted, and can live on after a fork.

Such a thread runs on a stack that the C library does not know, and leaves it whenever it waits
for an event. In a forked child a new OS thread takes that stack up, and the wait ends.
"""

from pyjvm.system.events cimport Event
from pyjvm.system.ledger cimport Ledger
from pyjvm.system.locks cimport Lock
from pyjvm.system.os_threads cimport pthread_t
from pyjvm.system.types cimport i64, u32

ctypedef public void* (*GuestBody)(void* argument) noexcept nogil
ctypedef void (*RevivalHook)(void* context) noexcept nogil

cdef struct GuestThread:
    Ledger* ledger
    GuestBody body
    void* argument
    char* stack
    size_t stack_size
    void* suspended_at
    void* home  # where the OS thread left its own stack
    Event* event  # this and the next three describe its wait; NULL once it has ended
    u32 ticket
    i64 deadline
    bint is_in_time
    u32 is_waiting
    RevivalHook revived  # called first on a new OS thread; may be NULL
    void* context

cdef extern bint start_guest_thread(
    pthread_t* started, size_t stack_size, GuestBody body, void* argument
) noexcept nogil
# NULL unless the caller is one.
cdef extern GuestThread* current_guest() noexcept nogil
cdef extern bint wait_as_guest(
    GuestThread* guest, Event* event, u32 ticket, i64 deadline
) noexcept nogil
# As lock_acquire, but a guest leaves its stack now and then, so that a fork can find it waiting.
cdef extern void acquire_lock_as_guest(Lock* lock) noexcept nogil
# As event_wait, but even a guest stays on its stack.
cdef extern bint wait_in_kernel(Event* event, u32 ticket, i64 deadline) noexcept nogil

# Takes the gate once all others wait, or the deadline has passed.
cdef extern void hold_guest_threads(Ledger* ledger, i64 deadline) noexcept nogil
# In the child, with the gate: gives those that wait new OS threads, and forgets the others.
cdef extern void revive_guest_threads(Ledger* ledger) noexcept nogil
