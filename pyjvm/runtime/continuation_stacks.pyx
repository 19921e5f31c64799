"""Cutting stacks from slabs, and keeping track of those that collections must scan."""

from libc.string cimport memset

from pyjvm.runtime.model cimport Tracer
from pyjvm.runtime.roots cimport trace_thread
from pyjvm.runtime.thread_records cimport (
    NATIVE_RESERVE, Continuations, registry_of, release_record, start_record,
)
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport align_up, getpagesize
from pyjvm.system.pages cimport discard_pages, reserve_pages

cdef enum:
    SLAB_STACKS = 64
    SMALLEST_STACK = 256 << 10
    LARGEST_STACK = 8 << 20
    SHARED_PAGE_FRAMES = 2816  # bytes of the page that both stacks start in
    WARM_SPARES = 256  # so many keep their memory through a full collection


cdef size_t frames_size(VM* vm) noexcept nogil:
    """Half as much again as -Xss lets calls go as deep as on HotSpot."""
    cdef size_t size = min(max(registry_of(vm).stack_size, SMALLEST_STACK), LARGEST_STACK)
    return align_up(size + size // 2, getpagesize()) + SHARED_PAGE_FRAMES


cdef size_t slot_size(VM* vm) noexcept nogil:
    return align_up(frames_size(vm) + frames_size(vm) // 2 + NATIVE_RESERVE, getpagesize())


cdef char* take_slot(VM* vm, Continuations* pool) noexcept nogil:
    cdef size_t size = slot_size(vm), i
    cdef char* slab
    if pool.spare.count == 0:
        slab = reserve_pages(SLAB_STACKS * size)
        if slab == NULL:
            return NULL
        for i in range(SLAB_STACKS):
            vector_append(&pool.spare, slab + i * size)
        pool.untouched_spares = SLAB_STACKS
    pool.spare.count -= 1
    pool.untouched_spares = min(pool.untouched_spares, pool.spare.count)
    return <char*>pool.spare.items[pool.spare.count]


cdef public Continuation* take_continuation(VM* vm) noexcept nogil:
    cdef Continuations* pool = &registry_of(vm).continuations
    lock_acquire(&pool.lock)
    cdef char* slot = take_slot(vm, pool)
    lock_release(&pool.lock)
    if slot == NULL:
        return NULL
    cdef Continuation* continuation = <Continuation*>(slot + slot_size(vm) - frames_size(vm))
    cdef ThreadRecord* record = &continuation.record
    memset(continuation, 0, sizeof(Continuation))
    cdef bint is_started = start_record(
        vm, record, <char*>(continuation + 1), frames_size(vm) - sizeof(Continuation))
    record.stack_base = <char*>continuation
    record.thread.stack_limit = record.thread.real_stack_limit = slot + <size_t>NATIVE_RESERVE
    continuation.own_lock = record.thread.thin_lock
    lock_acquire(&pool.lock)
    continuation.index = pool.live.count
    if is_started:
        vector_append(&pool.live, continuation)
    else:
        vector_append(&pool.spare, slot)
    lock_release(&pool.lock)
    return continuation if is_started else NULL


cdef public void release_continuation(Continuation* continuation) noexcept nogil:
    cdef ThreadRecord* record = &continuation.record
    cdef Continuations* pool = &registry_of(record.thread.vm).continuations
    record.thread.thin_lock = continuation.own_lock
    release_record(record)
    lock_acquire(&pool.lock)
    pool.live.count -= 1
    cdef Continuation* last = <Continuation*>pool.live.items[pool.live.count]
    last.index = continuation.index
    pool.live.items[last.index] = last
    vector_append(&pool.spare, record.thread.real_stack_limit - <size_t>NATIVE_RESERVE)
    lock_release(&pool.lock)


cdef public void note_recent(Continuation* continuation) noexcept nogil:
    cdef Continuations* pool = &registry_of(continuation.record.thread.vm).continuations
    if not continuation.is_recent:
        continuation.is_recent = True
        lock_acquire(&pool.lock)
        vector_append(&pool.recent, continuation)
        lock_release(&pool.lock)


cdef void discard_cold_spares(VM* vm, Continuations* pool) noexcept nogil:
    while pool.untouched_spares + WARM_SPARES < pool.spare.count:
        discard_pages(pool.spare.items[pool.untouched_spares], slot_size(vm))
        pool.untouched_spares += 1


cdef public void trace_suspended(Tracer* tracer) noexcept nogil:
    """What a stack refers to is old after one collection, and stays so until the stack runs."""
    cdef Continuations* pool = &registry_of(tracer.vm).continuations
    cdef Vector* listed = &pool.live if tracer.is_full else &pool.recent
    cdef Continuation* continuation
    cdef u32 i
    for i in range(listed.count):
        continuation = <Continuation*>listed.items[i]
        if tracer.is_full or continuation.is_recent:
            continuation.is_recent = False
            if continuation.record.carrier == NULL and not continuation.is_done:
                trace_thread(&continuation.record.thread, tracer)
    pool.recent.count = 0
    if tracer.is_full:
        discard_cold_spares(tracer.vm, pool)
