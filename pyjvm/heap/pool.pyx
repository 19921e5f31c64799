"""The latest work is taken first, and objects before the rest, which keeps the pool small."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from pyjvm.system.atomics cimport spin_pause
from pyjvm.system.buffer cimport buffer_append, empty_buffer
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket
from pyjvm.system.guest_threads cimport wait_in_kernel
from pyjvm.system.locks cimport lock_acquire, lock_release

cdef enum:
    SPINS = 2000
    KEPT_CAPACITY = 256 << 10

cdef struct Elements:
    const u32* next
    size_t count


cdef void add(Pool* pool, Buffer* stack, const void* data, size_t size) noexcept nogil:
    lock_acquire(&pool.lock)
    buffer_append(stack, data, size)
    cdef bint is_awaited = pool.waiting
    lock_release(&pool.lock)
    if is_awaited:
        event_signal(&pool.changed)


cdef public void add_objects(Pool* pool, const u32* objects, size_t count) noexcept nogil:
    add(pool, &pool.objects, objects, count * sizeof(u32))


cdef public void add_elements(Pool* pool, const u32* elements, size_t count) noexcept nogil:
    cdef Elements array = Elements(elements, count)
    add(pool, &pool.arrays, &array, sizeof(array))


cdef void take_latest(Buffer* stack, Portion* portion, WorkKind kind, u32 takers) noexcept nogil:
    portion.kind = kind
    portion.count = min((stack.length // sizeof(u32) + takers - 1) // takers, PORTION_SIZE)
    stack.length -= portion.count * sizeof(u32)
    memcpy(portion.items, stack.data + stack.length, portion.count * sizeof(u32))


cdef void take_elements(Buffer* arrays, Portion* portion) noexcept nogil:
    cdef Elements* array = <Elements*>(arrays.data + arrays.length) - 1
    portion.kind = WORK_ELEMENTS
    portion.count = min(array.count, PORTION_SIZE)
    memcpy(portion.items, array.next, portion.count * sizeof(u32))
    array.next += portion.count
    array.count -= portion.count
    if array.count == 0:
        arrays.length -= sizeof(Elements)


cdef void wait_for_change(Pool* pool) noexcept nogil:
    """Gives up the lock meanwhile."""
    cdef u32 ticket = event_ticket(&pool.changed), spins = 0
    pool.waiting += 1
    lock_release(&pool.lock)
    while spins < SPINS and event_ticket(&pool.changed) == ticket:
        spin_pause()
        spins += 1
    if spins == SPINS:
        wait_in_kernel(&pool.changed, ticket, NO_DEADLINE)
    lock_acquire(&pool.lock)
    pool.waiting -= 1


cdef public bint take_portion(Pool* pool, Portion* portion, bint was_busy) noexcept nogil:
    lock_acquire(&pool.lock)
    pool.busy -= was_busy
    while pool.busy and not has_work(pool):
        wait_for_change(pool)
    cdef bint is_taken = has_work(pool)
    pool.busy += is_taken
    if pool.objects.length:
        take_latest(&pool.objects, portion, WORK_OBJECTS, 1 + pool.waiting)
    elif pool.arrays.length:
        take_elements(&pool.arrays, portion)
    elif pool.cards.length:
        take_latest(&pool.cards, portion, WORK_CARDS, 1 + pool.waiting)
    elif pool.waiting:
        event_signal(&pool.changed)
    lock_release(&pool.lock)
    return is_taken


cdef public bint dismiss_idle_markers(Pool* pool) noexcept nogil:
    lock_acquire(&pool.lock)
    cdef bint is_alone = pool.busy == 1 and not has_work(pool)
    if is_alone:
        pool.busy = 0
        event_signal(&pool.changed)
    lock_release(&pool.lock)
    return is_alone


cdef void trim(Buffer* stack) noexcept nogil:
    if stack.capacity > KEPT_CAPACITY:
        free(stack.data)
        stack[0] = empty_buffer()


cdef public void trim_pool(Pool* pool) noexcept nogil:
    trim(&pool.objects)
    trim(&pool.arrays)
    trim(&pool.cards)
