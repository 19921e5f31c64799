"""The pulse, and waiting in a way that lets a thread notice its host's wishes."""

from pyjvm.runtime.thread_records cimport Carrier, Hosting, carrier_of, poke, registry_of
from pyjvm.runtime.threads cimport enter_native, enter_vm
from pyjvm.runtime.unwinding cimport (
    has_ended, is_unwinding_requested, request_unwinding, unwind_if_due,
)
from pyjvm.system.atomics cimport exchange, load_acquire, store_release
from pyjvm.system.containers cimport vector_append, vector_remove
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket, event_wait
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.os_threads cimport (
    allow_interrupting_system_calls, interrupt_system_call, name_os_thread, start_service_thread,
)

cdef enum:
    WATCH_NANOS = 10 * NANOS_PER_MILLI


cdef inline Hosting* hosting_of(VM* vm) noexcept nogil:
    return &registry_of(vm).hosting


cdef i64 poke_host(Carrier* carrier, i64 now) noexcept nogil:
    """Gives the time at which to look again even if it does not answer."""
    cdef Host* host = carrier.host
    poke(carrier)
    if now < host.deadline and (host.lock == LOCK_NOT_OURS or not host.is_watchful):
        return host.deadline
    if load_acquire(&carrier.is_in_system_call) and now - host.last_interrupt >= WATCH_NANOS:
        host.last_interrupt = now
        interrupt_system_call(carrier.os_thread)
    return now + WATCH_NANOS


cdef void* beat(void* argument) noexcept nogil:
    cdef VM* vm = <VM*>argument
    cdef Hosting* hosting = hosting_of(vm)
    cdef Event never = Event(0, 0)
    cdef i64 next_look
    cdef u32 i, ticket
    name_os_thread("pyjvm pulse")
    while True:
        ticket = event_ticket(&hosting.answered)
        if has_ended(vm):
            return NULL
        next_look = NO_DEADLINE
        lock_acquire(&hosting.lock)
        for i in range(hosting.carriers.count):
            next_look = min(
                next_look, poke_host(<Carrier*>hosting.carriers.items[i], monotonic_nanos()))
        lock_release(&hosting.lock)
        event_wait(&never, 0, monotonic_nanos() + PULSE_NANOS)
        event_wait(&hosting.answered, ticket, next_look)


cdef public bint start_pulse(VM* vm) noexcept nogil:
    allow_interrupting_system_calls()
    return start_service_thread(beat, vm)


cdef public void add_host(Thread* thread, Host* host) noexcept nogil:
    cdef Hosting* hosting = hosting_of(thread.vm)
    lock_acquire(&hosting.lock)
    carrier_of(thread).host = host
    vector_append(&hosting.carriers, carrier_of(thread))
    lock_release(&hosting.lock)
    poke(carrier_of(thread))


cdef public void remove_host(Thread* thread) noexcept nogil:
    cdef Hosting* hosting = hosting_of(thread.vm)
    lock_acquire(&hosting.lock)
    vector_remove(&hosting.carriers, carrier_of(thread))
    carrier_of(thread).host = NULL
    lock_release(&hosting.lock)


cdef public void set_host_deadline(Thread* thread, i64 deadline) noexcept nogil:
    store_release(&carrier_of(thread).host.deadline, deadline)
    poke(carrier_of(thread))
    event_signal(&hosting_of(thread.vm).answered)


cdef void attend_to_host(Thread* thread, Host* host) noexcept nogil:
    event_signal(&hosting_of(thread.vm).answered)
    if host.lock == LOCK_NOT_OURS:
        return
    if host.lock == LOCK_HELD:
        host.lock = LOCK_HELD_LONG
    else:
        release_host_lock(host)
    if is_unwinding_requested(thread):
        return
    if monotonic_nanos() >= host.deadline:
        request_unwinding(thread)
    elif host.is_watchful and host.lock == LOCK_RELEASED:
        host.attend(host, thread)


cdef public bint attend_to_requests(Thread* thread, Activity activity) noexcept nogil:
    if carrier_of(thread).host:
        attend_to_host(thread, carrier_of(thread).host)
    return is_unwinding_requested(thread) and unwind_if_due(thread, activity)


cdef i64 next_attention(Thread* thread) noexcept nogil:
    cdef Host* host = carrier_of(thread).host
    if is_unwinding_requested(thread):
        return 0 if has_ended(thread.vm) else monotonic_nanos() + PULSE_NANOS
    if host == NULL or host.lock == LOCK_NOT_OURS:
        return NO_DEADLINE
    return min(host.deadline, monotonic_nanos() + WATCH_NANOS if host.is_watchful else NO_DEADLINE)


cdef public bint await_event(
    Thread* thread, Event* event, u32 ticket, i64 deadline, Activity activity
) noexcept nogil:
    cdef Carrier* carrier = carrier_of(thread)
    exchange(<size_t*>&carrier.awaited, <size_t>event)
    cdef i64 attention = next_attention(thread)
    enter_native(thread)
    cdef bint is_early = event_wait(event, ticket, min(deadline, attention))
    enter_vm(thread)
    carrier.awaited = NULL
    if (not is_early and attention < deadline) or is_unwinding_requested(thread):
        return not attend_to_requests(thread, activity) and monotonic_nanos() < deadline
    return is_early
