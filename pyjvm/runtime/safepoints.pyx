"""Changes of state, and stopping the world.

A thread that enters the VM state says so and then looks for a stopper; a stopper names itself and
then looks at the states. So one of the two always sees the other.
"""

from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.hosting cimport RUNNING, attend_to_requests
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.thread_records cimport (
    SAVED_WORDS, Carrier, NativeCall, Registry, ThreadRecord, carrier_of, record_of, registry_of,
)
from pyjvm.runtime.threads cimport STATE_NATIVE, STATE_VM, enter_native
from pyjvm.runtime.transitions cimport must_stop, switch_to_native, switch_to_vm
from pyjvm.system.atomics cimport (
    exchange, full_fence, load_acquire, load_pointer, spin_pause, store_pointer, store_release,
)
from pyjvm.system.events cimport (
    NANOS_PER_MILLI, NO_DEADLINE, deadline_after, event_signal, event_ticket, event_wait,
)
from pyjvm.system.guest_threads cimport acquire_lock_as_guest
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release, lock_try
from pyjvm.system.lost_pages cimport uncover_lost_pages
from pyjvm.system.memory cimport reallocate
from pyjvm.system.types cimport UNLIKELY, u32

cdef extern from "registers.h" nogil:
    """
    DEFINE_SAVING_REGISTERS(enter_native, enter_native_with_registers);
    """
    char* caller_stack_pointer()
    void scrub_dead_stack()

cdef enum:
    STOPPER_SPINS = 200


cdef inline void end_native_calls(ThreadRecord* record, char* stack_pointer) noexcept nogil:
    """Forgets those made at or below this point. Outer ones are waiting for a call back to end."""
    while (
        record.native_call_count
        and record.native_calls[record.native_call_count - 1].stack_pointer <= stack_pointer
    ):
        record.native_call_count -= 1


cdef public void enter_native_with_registers(Thread* thread, void** registers) noexcept nogil:
    cdef ThreadRecord* record = record_of(thread)
    cdef char* stack_pointer = <char*>(registers + <size_t>SAVED_WORDS)
    cdef int i
    end_native_calls(record, stack_pointer)
    if UNLIKELY(record.native_call_count == record.native_call_capacity):
        record.native_call_capacity = 2 * record.native_call_capacity + 1
        record.native_calls = <NativeCall*>reallocate(
            record.native_calls, record.native_call_capacity * sizeof(NativeCall))
    cdef NativeCall* call = &record.native_calls[record.native_call_count]
    record.native_call_count += 1
    call.stack_pointer = stack_pointer
    for i in range(SAVED_WORDS):  # a wider load would have to wait for the pushes to finish
        call.registers[i] = load_pointer(&registers[i])
    switch_to_native(thread)


cdef public void switch_to_native_slow(Thread* thread) noexcept nogil:
    uncover_lost_pages()
    store_release(&thread.state, STATE_NATIVE)
    event_signal(&registry_of(thread.vm).thread_stopped)


cdef public void wait_for_resumption(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef u32 ticket
    while must_stop(thread):
        store_release(&thread.state, STATE_NATIVE)
        event_signal(&registry.thread_stopped)
        ticket = event_ticket(&registry.world_resumed)
        if must_stop(thread):
            event_wait(&registry.world_resumed, ticket, NO_DEADLINE)
        exchange(&thread.state, STATE_VM)


cdef public void enter_vm(Thread* thread) noexcept nogil:
    switch_to_vm(thread)
    end_native_calls(record_of(thread), caller_stack_pointer())


cdef void report_fault(Thread* thread) noexcept nogil:
    record_of(thread).has_faulted = False
    throw_new(
        thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation")


cdef public void poll_slow(Thread* thread) noexcept nogil:
    cdef Carrier* carrier = carrier_of(thread)
    uncover_lost_pages()
    lock_acquire(&carrier.poll_lock)
    thread.stack_limit = thread.real_stack_limit
    thread.poll = 0
    lock_release(&carrier.poll_lock)
    if must_stop(thread):
        enter_native(thread)
        enter_vm(thread)
    if record_of(thread).must_scrub:
        record_of(thread).must_scrub = False
        scrub_dead_stack()
    if not attend_to_requests(thread, RUNNING) and record_of(thread).has_faulted:
        report_fault(thread)


cdef public void lock_blocking(Thread* thread, Lock* lock) noexcept nogil:
    if not lock_try(lock):
        enter_native(thread)
        acquire_lock_as_guest(lock)
        enter_vm(thread)


cdef public void request_poll(Thread* thread) noexcept nogil:
    store_release(&thread.poll, 1)
    store_pointer(&thread.stack_limit, <char*>~<size_t>0)
    store_release(&thread.budget, 0)


cdef public void poke(Carrier* carrier) noexcept nogil:
    lock_acquire(&carrier.poll_lock)
    request_poll(carrier.running)
    lock_release(&carrier.poll_lock)


cdef public void request_scrub(Thread* thread) noexcept nogil:
    record_of(thread).must_scrub = True
    poke(carrier_of(thread))


cdef bint request_stop(Carrier* carrier) noexcept nogil:
    """True if it has stopped."""
    lock_acquire(&carrier.poll_lock)
    cdef Thread* thread = carrier.running
    cdef bint is_stopped = load_acquire(&thread.state) == STATE_NATIVE
    if not is_stopped and not thread.poll:
        request_poll(thread)
    lock_release(&carrier.poll_lock)
    return is_stopped


cdef bint request_all_stop(Registry* registry, Carrier* own) noexcept nogil:
    cdef bint are_stopped = True
    cdef Carrier* carrier
    cdef u32 i
    for i in range(registry.platform_threads.count):
        carrier = carrier_of(<Thread*>registry.platform_threads.items[i])
        if carrier != own and not request_stop(carrier):
            are_stopped = False
    return are_stopped


cdef public void stop_the_world(Thread* thread) noexcept nogil:
    announce_stop(thread)
    complete_stop(thread)


cdef public void announce_stop(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    lock_blocking(thread, &registry.lock)
    store_pointer(&registry.stopper, thread)
    full_fence()


cdef public void complete_stop(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef u32 ticket, spins
    while True:
        ticket = event_ticket(&registry.thread_stopped)
        if request_all_stop(registry, carrier_of(thread)):
            return
        spins = 0
        while spins < STOPPER_SPINS and event_ticket(&registry.thread_stopped) == ticket:
            spin_pause()
            spins += 1
        if spins == STOPPER_SPINS:
            event_wait(&registry.thread_stopped, ticket, deadline_after(1, NANOS_PER_MILLI))


cdef public void resume_the_world(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    store_pointer(&registry.stopper, <Thread*>NULL)
    event_signal(&registry.world_resumed)
    lock_release(&registry.lock)
