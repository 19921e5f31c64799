"""Allocation's slow paths. A hole is zeroed as it is handed out, which brings it into cache."""

from libc.stdlib cimport free
from libc.string cimport memset

from pyjvm.heap.layout cimport ARRAY_DATA, Object, compress
from pyjvm.heap.space cimport (
    BLOCK_SHIFT, BLOCK_SIZE, CARD_SIZE, Block, block_at, is_marked, marks_at, next_granule,
    set_start, take_free_blocks, take_recyclable_block,
)
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport align_up, allocate

cdef enum:
    LARGEST_SMALL = 2048  # a larger object would skip too many holes
    DATA_ALIGNMENT = 64  # of the elements of larger arrays, for vector instructions
    DATA_PADDING = DATA_ALIGNMENT - <int>ARRAY_DATA
    RECYCLING_TRIES = 2

cdef struct Allocator:
    char* buffer_start
    char* unsearched  # the rest of the block that the buffer is in
    char* block_end
    char* medium_top  # a block of its own for objects that are neither small nor large
    char* medium_limit
    u64 allocated  # but for those in the buffer


cdef public void mutator_start(Heap* heap, Mutator* mutator) noexcept nogil:
    mutator.cards = heap.cards
    mutator.allocator = allocate(sizeof(Allocator))


cdef public u64 mutator_stop(Mutator* mutator) noexcept nogil:
    cdef u64 allocated = allocated_bytes(mutator)
    free(mutator.allocator)
    return allocated


cdef public u64 allocated_bytes(const Mutator* mutator) noexcept nogil:
    cdef Allocator* allocator = <Allocator*>mutator.allocator
    return allocator.allocated + (mutator.top - allocator.buffer_start)


cdef inline void set_buffer(Mutator* mutator, char* start, char* end) noexcept nogil:
    cdef Allocator* allocator = <Allocator*>mutator.allocator
    allocator.allocated += mutator.top - allocator.buffer_start
    mutator.top = allocator.buffer_start = start
    mutator.limit = allocator.unsearched = end


cdef public void retire_buffers(Mutator* mutator) noexcept nogil:
    cdef Allocator* allocator = <Allocator*>mutator.allocator
    set_buffer(mutator, NULL, NULL)
    allocator.block_end = allocator.medium_top = allocator.medium_limit = NULL


cdef char* take_blocks(Heap* heap, size_t count, bint recycle, bint has_collected) noexcept nogil:
    cdef char* start = NULL
    lock_acquire(&heap.lock)
    if has_collected or heap.young_bytes + (count << BLOCK_SHIFT) <= heap.young_limit:
        if recycle:
            start = take_recyclable_block(heap)
        if start == NULL:
            start = take_free_blocks(heap, count)
    lock_release(&heap.lock)
    return start


cdef inline void zero_in_block(Heap* heap, char* start, size_t size) noexcept nogil:
    cdef Block* block = block_at(heap, start)
    if block.is_zeroed:
        block.is_zeroed = False
    else:
        memset(start, 0, size)


cdef inline char* next_card(Heap* heap, char* card, char* end, bint live) noexcept nogil:
    """The first from `card` that has a live granule, or that has none; or else `end`."""
    while card < end and (marks_at(heap, card).live != 0) != live:
        card += CARD_SIZE
    return card


cdef inline bint take_hole(Heap* heap, Mutator* mutator, u64 size) noexcept nogil:
    """Makes a buffer of the block's next hole that is large enough."""
    cdef Allocator* allocator = <Allocator*>mutator.allocator
    cdef char* start
    cdef char* end = allocator.unsearched
    while end < allocator.block_end:
        if block_at(heap, end).empty_cards:
            start = next_card(heap, end, allocator.block_end, False)
            end = next_card(heap, start, allocator.block_end, True)
        else:
            start = next_granule(heap, end, allocator.block_end, False)
            end = next_granule(heap, start, allocator.block_end, True)
        if <u64>(end - start) >= size:
            zero_in_block(heap, start, end - start)
            if end < allocator.block_end and not is_marked(heap, end):
                (<Object*>end).class_id = 0  # a walk through the hole must not go on into the dead
            set_start(heap, start)
            set_buffer(mutator, start, end)
            return True
    return False


cdef char* allocate_small(
    Heap* heap, Mutator* mutator, u64 size, bint has_collected
) noexcept nogil:
    cdef Allocator* allocator = <Allocator*>mutator.allocator
    cdef char* block
    cdef int tries = 0
    while not take_hole(heap, mutator, size):
        block = take_blocks(heap, 1, tries < RECYCLING_TRIES, has_collected)
        if block == NULL:
            return NULL
        allocator.unsearched = block
        allocator.block_end = block + BLOCK_SIZE
        tries += 1
    mutator.top += size
    return mutator.top - size


cdef char* allocate_medium(
    Heap* heap, Allocator* allocator, u64 size, bint has_collected
) noexcept nogil:
    cdef char* start = <char*>align_up(
        <size_t>allocator.medium_top + <size_t>ARRAY_DATA, DATA_ALIGNMENT) - <size_t>ARRAY_DATA
    if start + size > allocator.medium_limit:
        start = take_blocks(heap, 1, False, has_collected)
        if start == NULL:
            return NULL
        zero_in_block(heap, start, BLOCK_SIZE)
        allocator.medium_limit = start + BLOCK_SIZE
        start += DATA_PADDING
    allocator.medium_top = start + size
    return start


cdef char* allocate_large(Heap* heap, u64 size, bint has_collected) noexcept nogil:
    cdef size_t extent = DATA_PADDING + size, offset = 0
    cdef char* start = take_blocks(
        heap, align_up(extent, BLOCK_SIZE) >> BLOCK_SHIFT, False, has_collected)
    if start == NULL:
        return NULL
    while offset < extent:
        zero_in_block(heap, start + offset, min(extent - offset, BLOCK_SIZE))
        block_at(heap, start + offset).large = compress(start + DATA_PADDING)
        offset += BLOCK_SIZE
    return start + DATA_PADDING


cdef public void* allocate_slowly(
    Heap* heap, Mutator* mutator, u64 size, bint has_collected
) noexcept nogil:
    cdef Allocator* allocator = <Allocator*>mutator.allocator
    cdef char* start
    if size <= LARGEST_SMALL:
        return allocate_small(heap, mutator, size, has_collected)
    if DATA_PADDING + size <= BLOCK_SIZE:
        start = allocate_medium(heap, allocator, size, has_collected)
    else:
        start = allocate_large(heap, size, has_collected)
    if start:
        set_start(heap, start)
        allocator.allocated += size
    return start
