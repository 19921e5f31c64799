"""Sweeping, from the mark bits alone."""

from libc.string cimport memset

from pyjvm.heap.layout cimport CARD_SHIFT, REFERENCE_SHIFT, expand
from pyjvm.heap.space cimport (
    BLOCK_CARDS, BLOCK_FREE, BLOCK_OLD, BLOCK_SIZE, CARD_GRANULES, GRADES, Block, Chunk, Marks,
    block_at, cards_at, chunk_at, is_marked, marks_at, next_granule,
)
from pyjvm.system.containers cimport vector_append
from pyjvm.system.types cimport u32, u64

cdef extern from * nogil:
    """
    /* The least mean size of the holes in a block of each grade but the first. */
    static const unsigned GRADE_HOLES[] = {256, 96, 32};
    """
    const u32* GRADE_HOLES

cdef extern from "semantics.h" nogil:
    u32 count_bits(u64 bits)

cdef enum:
    LEAST_RECYCLED = BLOCK_SIZE // 16  # free bytes that make a block worth a visit
    POISON = 0xFD  # as a class or a reference, it names the top of the low range, seldom mapped

cdef struct Census:
    u32 live_granules
    u32 holes
    u32 empty_cards


cdef void poison_holes(Heap* heap, char* start) noexcept nogil:
    cdef char* block_end = start + BLOCK_SIZE
    cdef char* end = start
    while end < block_end:
        start = next_granule(heap, end, block_end, False)
        end = next_granule(heap, start, block_end, True)
        memset(start, POISON, end - start)


cdef void offer_for_recycling(Heap* heap, char* start, const Census* census) noexcept nogil:
    cdef u32 free_bytes = BLOCK_SIZE - (census.live_granules << REFERENCE_SHIFT)
    cdef int grade
    if free_bytes < LEAST_RECYCLED:
        return
    if census.empty_cards << CARD_SHIFT >= free_bytes // 2:
        block_at(heap, start).empty_cards = census.empty_cards
        vector_append(&heap.recyclable[0], start)
        return
    for grade in range(1, GRADES):
        if free_bytes >= census.holes * GRADE_HOLES[grade - 1]:
            vector_append(&heap.recyclable[grade], start)
            return


cdef inline bint is_empty(const Marks* marks) noexcept nogil:
    cdef u64 live = 0
    cdef size_t i
    for i in range(0, BLOCK_CARDS, 4):
        live |= marks[i].live | marks[i + 1].live | marks[i + 2].live | marks[i + 3].live
    return live == 0


cdef Census take_census(const Marks* marks) noexcept nogil:
    cdef Census census = Census(0, 0, 0)
    cdef u64 live, follows_live = 1
    cdef size_t i
    if is_empty(marks):
        return census
    for i in range(BLOCK_CARDS):
        live = marks[i].live
        if ~live == 0:
            census.live_granules += CARD_GRANULES
        else:
            census.live_granules += count_bits(live)
            census.holes += count_bits(~live & (live << 1 | follows_live))
            census.empty_cards += live == 0
        follows_live = live >> (CARD_GRANULES - 1)
    return census


cdef void sweep_block(Heap* heap, char* start, bint poison) noexcept nogil:
    cdef Block* block = block_at(heap, start)
    cdef Census census = take_census(marks_at(heap, start))
    memset(cards_at(heap, start), 0, BLOCK_CARDS)
    heap.old_bytes += (<u64>census.live_granules - block.live_granules) << REFERENCE_SHIFT
    block.live_granules = census.live_granules
    block.empty_cards = 0
    if not is_marked(heap, expand(block.large)):
        block.large = 0
    if poison:
        poison_holes(heap, start)
    if census.live_granules:
        block.state = BLOCK_OLD
        offer_for_recycling(heap, start, &census)
    else:
        block.state = BLOCK_FREE
        heap.used_bytes -= BLOCK_SIZE


cdef void sweep_chunk(Heap* heap, Chunk* chunk, bint poison) noexcept nogil:
    cdef char* block = chunk.end
    while block > chunk.start:
        block -= BLOCK_SIZE
        if block_at(heap, block).state != BLOCK_FREE:
            sweep_block(heap, block, poison)


cdef public void sweep_heap(Heap* heap, bint is_full, bint poison) noexcept nogil:
    """Goes backwards, since the block offered last is recycled first."""
    cdef Chunk* chunk
    cdef u32 i
    if is_full:
        for i in range(GRADES):
            heap.recyclable[i].count = 0
    else:
        for i in reversed(range(heap.handed_out.count)):
            sweep_block(heap, <char*>heap.handed_out.items[i], poison)
    for i in reversed(range(heap.chunks.count)):
        chunk = chunk_at(heap, i)
        chunk.next_block = chunk.next_run = chunk.start
        if is_full:
            sweep_chunk(heap, chunk, poison)
    heap.handed_out.count = 0
    heap.young_bytes = 0
