"""Parking and sleeping, each on the event of the thread's Carrier."""

from pyjvm.heap.layout cimport field_address, load_reference
from pyjvm.runtime.hosting cimport PARKED, SLEEPING, await_event
from pyjvm.runtime.java_threads cimport (
    STATUS_PARKED, STATUS_RUNNABLE, STATUS_SLEEPING, STATUS_TIMED_PARKED,
)
from pyjvm.runtime.thread_records cimport Delays, carrier_of, registry_of
from pyjvm.runtime.unwinding cimport is_unwinding_requested, unwind_if_due
from pyjvm.system.atomics cimport exchange, load_pointer, load_volatile, store_release
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket
from pyjvm.system.locks cimport monotonic_nanos


cdef public u8* interrupt_flag(VM* vm, Object* java_thread) noexcept nogil:
    return <u8*>field_address(java_thread, registry_of(vm).fields.interrupted)


cdef public Carrier* carrier_behind(VM* vm, Object* java_thread) noexcept nogil:
    return <Carrier*>load_pointer(
        <void**>field_address(java_thread, registry_of(vm).fields.carrier))


cdef public Object* holder_of(VM* vm, Object* java_thread) noexcept nogil:
    return load_reference(java_thread, registry_of(vm).fields.holder) if java_thread else NULL


cdef public void set_thread_status(VM* vm, Object* java_thread, ThreadStatus status) noexcept nogil:
    cdef Object* holder = holder_of(vm, java_thread)
    if holder:
        store_release(<u32*>field_address(holder, registry_of(vm).fields.status), status)


cdef public void block_until(
    Thread* thread, const u32* flag, i64 deadline, Object* interruptible, Activity activity
) noexcept nogil:
    cdef Carrier* carrier = carrier_of(thread)
    cdef Delays* delays = &carrier.waited if interruptible else &carrier.blocked
    cdef u8* interrupted = interrupt_flag(thread.vm, interruptible) if interruptible else NULL
    cdef u32 ticket
    delays.since = monotonic_nanos()
    delays.count += 1
    while True:
        ticket = event_ticket(&carrier.wake_up)
        if load_volatile(flag) or (interrupted and load_volatile(interrupted)):
            break
        if not await_event(thread, &carrier.wake_up, ticket, deadline, activity):
            break
    delays.nanos += monotonic_nanos() - delays.since
    delays.since = 0


cdef void pause(Thread* thread, const u32* flag, i64 deadline, ThreadStatus status) noexcept nogil:
    set_thread_status(thread.vm, thread.carrier, status)
    block_until(
        thread, flag, deadline, thread.carrier, SLEEPING if status == STATUS_SLEEPING else PARKED)
    set_thread_status(thread.vm, thread.carrier, STATUS_RUNNABLE)


cdef public void park_thread(Thread* thread, i64 deadline) noexcept nogil:
    """An interrupted thread does not block, so it might never wait long enough to unwind."""
    cdef u32* permit = &carrier_of(thread).permit
    if is_unwinding_requested(thread) and unwind_if_due(thread, PARKED):
        return
    if not exchange(permit, 0):
        pause(
            thread, permit, deadline,
            STATUS_PARKED if deadline == NO_DEADLINE else STATUS_TIMED_PARKED)
        exchange(permit, 0)


cdef public void unpark_thread(VM* vm, Object* java_thread) noexcept nogil:
    cdef Carrier* carrier = carrier_behind(vm, java_thread)
    if carrier:
        exchange(&carrier.permit, 1)
        event_signal(&carrier.wake_up)


cdef public bint sleep_thread(Thread* thread, i64 deadline) noexcept nogil:
    cdef u32 never = 0
    pause(thread, &never, deadline, STATUS_SLEEPING)
    return not exchange(interrupt_flag(thread.vm, thread.carrier), 0)
