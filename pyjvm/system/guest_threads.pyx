"""Guest threads. Each OS thread serves its guest from a small stack of its own."""

from libc.stdlib cimport free
from posix.mman cimport PROT_NONE, mprotect
from posix.time cimport CLOCK_MONOTONIC, timespec
from posix.unistd cimport usleep

from pyjvm.system.atomics cimport load_acquire, store_release
from pyjvm.system.containers cimport vector_append, vector_remove
from pyjvm.system.events cimport NANOS_PER_MILLI, NANOS_PER_SECOND
from pyjvm.system.ledger cimport current_ledger, ledger_slot
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.memory cimport align_up, allocate, fatal, getpagesize
from pyjvm.system.os_threads cimport pthread_detach, start_plain_thread
from pyjvm.system.pages cimport release_pages, reserve_pages
from pyjvm.system.stacks cimport prepare_stack, switch_stacks

cdef extern from "<pthread.h>" nogil:
    """
    static __thread void *served_guest;
    """
    void* served_guest
    int pthread_mutex_clocklock(void* mutex, int clock, const timespec* deadline)

cdef enum:
    HOME_STACK = 512 << 10  # with the thread-local storage of all libraries
    SETTLING_MICROS = 100
    LOCK_WAIT_NANOS = 2 * NANOS_PER_MILLI


cdef public GuestThread* current_guest() noexcept nogil:
    return <GuestThread*>served_guest


cdef void run_guest(GuestThread* guest) noexcept nogil:
    guest.body(guest.argument)
    guest.event = NULL
    switch_stacks(&guest.suspended_at, guest.home, NULL)


cdef public bint wait_as_guest(
    GuestThread* guest, Event* event, u32 ticket, i64 deadline
) noexcept nogil:
    guest.event = event
    guest.ticket = ticket
    guest.deadline = deadline
    switch_stacks(&guest.suspended_at, guest.home, NULL)
    return guest.is_in_time


cdef public void acquire_lock_as_guest(Lock* lock) noexcept nogil:
    cdef Event never = Event(0, 0)
    cdef timespec until
    cdef i64 deadline
    cdef GuestThread* guest = current_guest()
    if guest == NULL:
        lock_acquire(lock)
        return
    while True:
        deadline = monotonic_nanos() + LOCK_WAIT_NANOS
        until.tv_sec = deadline // NANOS_PER_SECOND
        until.tv_nsec = deadline % NANOS_PER_SECOND
        if pthread_mutex_clocklock(<void*>lock, CLOCK_MONOTONIC, &until) == 0:
            return
        wait_as_guest(guest, &never, 0, monotonic_nanos() + LOCK_WAIT_NANOS // 10)


cdef void dismiss(GuestThread* guest) noexcept nogil:
    """The caller holds the gate."""
    vector_remove(&guest.ledger.threads, guest)
    release_pages(guest.stack, guest.stack_size)
    free(guest)


cdef void* serve(void* argument) noexcept nogil:
    global served_guest
    cdef GuestThread* guest = <GuestThread*>argument
    cdef Ledger* ledger = guest.ledger
    served_guest = guest
    ledger_slot()[0] = ledger
    guest.is_in_time = True
    if guest.revived:
        guest.revived(guest.context)
    while True:
        lock_acquire(&ledger.gate)
        guest.is_waiting = False
        lock_release(&ledger.gate)
        switch_stacks(&guest.home, guest.suspended_at, guest)
        if guest.event == NULL:
            break
        store_release(&guest.is_waiting, True)
        guest.is_in_time = wait_in_kernel(guest.event, guest.ticket, guest.deadline)
    lock_acquire(&ledger.gate)
    dismiss(guest)
    lock_release(&ledger.gate)
    return NULL


cdef public bint start_guest_thread(
    pthread_t* started, size_t stack_size, GuestBody body, void* argument
) noexcept nogil:
    cdef Ledger* ledger = <Ledger*>current_ledger()
    cdef size_t size = align_up(stack_size, getpagesize()) + getpagesize()
    cdef char* stack = reserve_pages(size)
    if stack == NULL:
        return False
    mprotect(stack, getpagesize(), PROT_NONE)
    cdef GuestThread* guest = <GuestThread*>allocate(sizeof(GuestThread))
    guest.ledger = ledger
    guest.body = body
    guest.argument = argument
    guest.stack = stack
    guest.stack_size = size
    guest.suspended_at = prepare_stack(stack + size, <void*>run_guest)
    lock_acquire(&ledger.gate)
    vector_append(&ledger.threads, guest)
    cdef bint is_started = start_plain_thread(started, HOME_STACK, serve, guest)
    if not is_started:
        dismiss(guest)
    lock_release(&ledger.gate)
    return is_started


cdef inline bint is_running(const GuestThread* guest) noexcept nogil:
    return guest != served_guest and not load_acquire(&guest.is_waiting)


cdef bint is_any_running(Ledger* ledger) noexcept nogil:
    cdef u32 i
    for i in range(ledger.threads.count):
        if is_running(<GuestThread*>ledger.threads.items[i]):
            return True
    return False


cdef public void hold_guest_threads(Ledger* ledger, i64 deadline) noexcept nogil:
    lock_acquire(&ledger.gate)
    while is_any_running(ledger) and monotonic_nanos() < deadline:
        lock_release(&ledger.gate)
        usleep(SETTLING_MICROS)
        lock_acquire(&ledger.gate)


cdef public void revive_guest_threads(Ledger* ledger) noexcept nogil:
    cdef GuestThread* guest
    cdef pthread_t started
    cdef u32 i
    for i in reversed(range(ledger.threads.count)):
        guest = <GuestThread*>ledger.threads.items[i]
        if is_running(guest):
            dismiss(guest)
        elif guest != served_guest:
            if not start_plain_thread(&started, HOME_STACK, serve, guest):
                fatal("the system refuses the threads of a forked VM")
            pthread_detach(started)
