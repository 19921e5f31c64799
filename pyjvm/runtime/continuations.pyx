"""Mounting and unmounting. Both happen in the VM state, so no collection sees one half done."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.calls cimport call_method, call_virtual
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.continuation_stacks cimport (
    Continuation, note_recent, release_continuation, take_continuation,
)
from pyjvm.runtime.exceptions cimport take_pending, throw_out_of_memory
from pyjvm.runtime.members cimport declared_method, field_named, offset_of
from pyjvm.runtime.model cimport Class, hidden_word, set_hidden_word, store_reference
from pyjvm.runtime.thread_records cimport (
    Carrier, Continuations, carrier_of, record_of, registry_of, request_poll,
)
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.stacks cimport prepare_stack, switch_stacks
from pyjvm.system.types cimport i32, u8


cdef public void continuations_start(Thread* thread, Class* cls) noexcept nogil:
    cdef Continuations* shared = &registry_of(thread.vm).continuations
    cdef Class* chunk_class = boot_class(thread, "jdk/internal/vm/StackChunk")
    shared.enter = declared_method(cls, "enter", NULL)
    shared.tail_offset = offset_of(cls, "tail")
    shared.occupied_chunk = new_instance(thread, chunk_class) if chunk_class else NULL
    if shared.occupied_chunk:
        keep_forever(thread.vm, shared.occupied_chunk)
        (<i32*>field_named(shared.occupied_chunk, "bottom"))[0] = 1


cdef void switch_to(Thread* thread, Thread* target) noexcept nogil:
    """Hands over the OS thread, with its allocation buffer and any request to poll."""
    cdef Carrier* carrier = carrier_of(thread)
    cdef void* resume = record_of(target).suspended_at
    target.mutator = thread.mutator
    target.scoped_value_cache = thread.scoped_value_cache
    record_of(target).suspended_at = NULL
    lock_acquire(&carrier.poll_lock)
    carrier.running = target
    if thread.poll:
        request_poll(target)
    lock_release(&carrier.poll_lock)
    switch_stacks(&record_of(thread).suspended_at, resume, target)


cdef void run_from_start(Continuation* continuation) noexcept nogil:
    """The first function on a continuation's stack. It never returns."""
    cdef Thread* thread = &continuation.record.thread
    cdef Value arguments[2]
    arguments[0].p = continuation.object
    arguments[1].bits = 0
    call_method(thread, registry_of(thread.vm).continuations.enter, arguments)
    continuation.is_done = True
    yield_continuation(thread)


cdef Continuation* new_continuation(Thread* thread, Object* obj, bint is_virtual) noexcept nogil:
    cdef Continuation* continuation = take_continuation(thread.vm)
    if continuation == NULL:
        throw_out_of_memory(thread, "unable to create a stack for a virtual thread")
        return NULL
    continuation.record.suspended_at = prepare_stack(
        continuation.record.stack_base, <void*>run_from_start)
    continuation.object = obj
    continuation.is_virtual = is_virtual
    set_hidden_word(obj, continuation)
    return continuation


cdef void abandon_virtual(Thread* thread, Object* obj) noexcept nogil:
    """Its scheduler would swallow the error, and those who join the thread would wait for ever."""
    if thread.unwinding:
        return
    (<u8*>field_named(obj, "done"))[0] = True
    call_virtual(
        thread, thread.object, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V",
        take_pending(thread))


cdef void mount(Thread* parent, Continuation* continuation) noexcept nogil:
    cdef Thread* thread = &continuation.record.thread
    continuation.record.parent = parent
    continuation.record.carrier = carrier_of(parent)
    thread.object = parent.object
    thread.carrier = parent.carrier
    if not continuation.is_virtual:
        thread.thin_lock = parent.thin_lock
    switch_to(parent, thread)
    continuation.record.carrier = NULL
    parent.pending = thread.pending
    parent.unwinding = thread.unwinding


cdef public void run_continuation(Thread* thread, Object* obj, bint is_virtual) noexcept nogil:
    """Java takes a continuation for suspended while its `tail` is a chunk that is not empty."""
    cdef Continuations* shared = &registry_of(thread.vm).continuations
    cdef Continuation* continuation = <Continuation*>hidden_word(obj)
    if continuation == NULL:
        continuation = new_continuation(thread, obj, is_virtual)
        if continuation == NULL:
            if is_virtual:
                abandon_virtual(thread, obj)
            return
    store_reference(thread, obj, shared.tail_offset, NULL)
    mount(thread, continuation)
    if continuation.is_done:
        set_hidden_word(obj, NULL)
        release_continuation(continuation)
    else:
        store_reference(thread, obj, shared.tail_offset, shared.occupied_chunk)
        note_recent(continuation)


cdef public void yield_continuation(Thread* thread) noexcept nogil:
    switch_to(thread, record_of(thread).parent)


cdef public int pinned_reason(Thread* thread) noexcept nogil:
    """Native code that has called back may rely on staying on its OS thread."""
    if record_of(thread).pins:
        return PINNED_BY_CRITICAL_SECTION
    return PINNED_BY_NATIVE_FRAME if record_of(thread).native_call_count else NOT_PINNED


cdef public bint can_unmount(Thread* thread) noexcept nogil:
    return (
        record_of(thread).parent != NULL and (<Continuation*>thread).is_virtual
        and pinned_reason(thread) == NOT_PINNED)


cdef public void pin_continuation(Thread* thread) noexcept nogil:
    if record_of(thread).parent:
        record_of(thread).pins += 1


cdef public bint unpin_continuation(Thread* thread) noexcept nogil:
    if record_of(thread).pins == 0:
        return record_of(thread).parent == NULL
    record_of(thread).pins -= 1
    return True


cdef public Thread* continuation_thread(Object* obj) noexcept nogil:
    return <Thread*>hidden_word(obj)
