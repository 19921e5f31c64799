"""Sweeping, from the mark bits alone."""

from libc.string cimport memset

from pyjvm.heap.layout cimport CARD_SHIFT, REFERENCE_SHIFT, expand
from pyjvm.heap.space cimport (
    BLOCK_CARDS, BLOCK_FREE, BLOCK_OLD, BLOCK_SIZE, CARD_GRANULES, GRADES, Block, Chunk, Marks,
    block_at, chunk_at, is_marked, marks_at, next_granule,
)
from pyjvm.system.containers cimport vector_append
from pyjvm.system.types cimport u32, u64

cdef extern from * nogil:
    """
    /* The least mean size of the holes in a block of each grade. */
    static const unsigned GRADE_HOLES[] = {1024, 256, 96, 32};
    """
    const u32* GRADE_HOLES

cdef extern from "semantics.h" nogil:
    u32 count_bits(u64 bits)

cdef enum:
    LEAST_RECYCLED = BLOCK_SIZE // 16  # free bytes that make a block worth a visit
    POISON = 0xFD  # as a class or a reference, it names the top of the low range, seldom mapped


cdef void poison_holes(Heap* heap, char* start) noexcept nogil:
    cdef char* block_end = start + BLOCK_SIZE
    cdef char* end = start
    while end < block_end:
        start = next_granule(heap, end, block_end, False)
        end = next_granule(heap, start, block_end, True)
        memset(start, POISON, end - start)


cdef void offer_for_recycling(Heap* heap, char* start, u32 free_bytes, u32 holes) noexcept nogil:
    cdef int grade
    if free_bytes >= LEAST_RECYCLED:
        for grade in range(GRADES):
            if free_bytes >= holes * GRADE_HOLES[grade]:
                vector_append(&heap.recyclable[grade], start)
                return


cdef inline bint is_empty(const Marks* marks) noexcept nogil:
    cdef u64 live = 0
    cdef size_t i
    for i in range(0, BLOCK_CARDS, 4):
        live |= marks[i].live | marks[i + 1].live | marks[i + 2].live | marks[i + 3].live
    return live == 0


cdef u32 settle_marks(Marks* marks, u32* holes) noexcept nogil:
    """Leaves only the start bits of live objects. Counts the live granules, and the holes."""
    cdef u32 granules = 0, i
    cdef u64 live, follows_live = 1
    if is_empty(marks):
        memset(marks, 0, BLOCK_CARDS * sizeof(Marks))
        return 0
    for i in range(BLOCK_CARDS):
        live = marks[i].live
        marks[i].starts &= live
        if ~live == 0:
            granules += CARD_GRANULES
        else:
            granules += count_bits(live)
            holes[0] += count_bits(~live & (live << 1 | follows_live))
        follows_live = live >> (CARD_GRANULES - 1)
    return granules


cdef void sweep_block(Heap* heap, char* start, bint poison) noexcept nogil:
    cdef Block* block = block_at(heap, start)
    cdef u32 holes = 0, granules = settle_marks(marks_at(heap, start), &holes)
    memset(heap.cards + (<size_t>start >> CARD_SHIFT), 0, BLOCK_CARDS)
    heap.old_bytes += (<u64>granules - block.live_granules) << REFERENCE_SHIFT
    block.live_granules = granules
    if not is_marked(heap, expand(block.large)):
        block.large = 0
    if poison:
        poison_holes(heap, start)
    if granules:
        block.state = BLOCK_OLD
        offer_for_recycling(heap, start, BLOCK_SIZE - (granules << REFERENCE_SHIFT), holes)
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
