"""The states of java.lang.VirtualThread that the VM sets."""

from pyjvm.heap.layout cimport field_address, load_reference
from pyjvm.runtime.continuations cimport continuation_thread
from pyjvm.runtime.hosting cimport SLEEPING, await_event
from pyjvm.runtime.members cimport offset_of
from pyjvm.runtime.model cimport class_of, store_reference
from pyjvm.runtime.thread_records cimport VirtualThreads, registry_of
from pyjvm.system.atomics cimport (
    compare_and_set, compare_and_set_pointer, load_pointer, store_volatile,
)
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket
from pyjvm.system.types cimport i32, u8, u32

cdef enum:  # VirtualThread.state
    BLOCKING = 12
    BLOCKED = 13
    WAITING = 15
    WAIT = 16
    TIMED_WAITING = 17
    TIMED_WAIT = 18


cdef inline VirtualThreads* shared_of(VM* vm) noexcept nogil:
    return &registry_of(vm).virtual_threads


cdef public void virtual_threads_start(VM* vm, Class* cls) noexcept nogil:
    cdef VirtualThreads* shared = shared_of(vm)
    shared.continuation = offset_of(cls, "cont")
    shared.state = offset_of(cls, "state")
    shared.notified = offset_of(cls, "notified")
    shared.timeout = offset_of(cls, "timeout")
    shared.is_listed = offset_of(cls, "onWaitingList")
    shared.next = offset_of(cls, "next")
    shared.cls = cls


cdef public Thread* virtual_thread_of(VM* vm, Object* java_thread) noexcept nogil:
    if class_of(java_thread) != shared_of(vm).cls:
        return NULL
    return continuation_thread(load_reference(java_thread, shared_of(vm).continuation))


cdef inline i32* state_of(Thread* thread) noexcept nogil:
    return <i32*>field_address(thread.object, shared_of(thread.vm).state)


cdef inline void set_notified(Thread* thread, bint is_notified) noexcept nogil:
    store_volatile(<u8*>field_address(thread.object, shared_of(thread.vm).notified), is_notified)


cdef public void prepare_to_enter(Thread* thread) noexcept nogil:
    store_volatile(state_of(thread), BLOCKING)


cdef public void prepare_to_wait(Thread* thread, i64 millis) noexcept nogil:
    (<i64*>field_address(thread.object, shared_of(thread.vm).timeout))[0] = millis
    set_notified(thread, False)
    store_volatile(state_of(thread), TIMED_WAITING if millis else WAITING)


cdef public void notify_virtual(Thread* waiter) noexcept nogil:
    """In any other state, whoever moves it on looks at the flag."""
    set_notified(waiter, True)
    if not compare_and_set(state_of(waiter), WAIT, BLOCKED):
        compare_and_set(state_of(waiter), TIMED_WAIT, BLOCKED)


cdef public void unblock_virtual(Thread* thread, Object* java_thread) noexcept nogil:
    cdef VirtualThreads* shared = shared_of(thread.vm)
    cdef Object* first
    if not compare_and_set(<u8*>field_address(java_thread, shared.is_listed), False, True):
        return
    while True:
        first = <Object*>load_pointer(&shared.unblocked)
        store_reference(thread, java_thread, shared.next, first)
        if compare_and_set_pointer(&shared.unblocked, first, java_thread):
            break
    event_signal(&shared.unblocked_added)


cdef public Object* take_unblocked(Thread* thread) noexcept nogil:
    cdef VirtualThreads* shared = shared_of(thread.vm)
    cdef Object* first
    cdef u32 ticket
    while True:
        ticket = event_ticket(&shared.unblocked_added)
        first = <Object*>load_pointer(&shared.unblocked)
        if first == NULL:
            if not await_event(thread, &shared.unblocked_added, ticket, NO_DEADLINE, SLEEPING):
                return NULL
        elif compare_and_set_pointer(&shared.unblocked, first, NULL):
            return first
