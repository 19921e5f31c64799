"""Afterwards a start bit is set only for an object that is marked."""

from libc.string cimport memcpy, memset

from pyjvm.heap.layout cimport CARD_SHIFT
from pyjvm.heap.space cimport (
    BLOCK_CARDS, BLOCK_FREE, BLOCK_OLD, BLOCK_SIZE, BLOCK_YOUNG, Chunk, Marks, block_at, cards_at,
    chunk_at, marks_at,
)
from pyjvm.system.buffer cimport buffer_append
from pyjvm.system.types cimport u8, u32, u64


cdef inline void clear_marks(Heap* heap, char* block) noexcept nogil:
    memset(marks_at(heap, block), 0, BLOCK_CARDS * sizeof(Marks))


cdef void forget_holes(Heap* heap, char* block) noexcept nogil:
    cdef Marks* marks = marks_at(heap, block)
    cdef size_t i
    if block_at(heap, block).state == BLOCK_YOUNG:
        clear_marks(heap, block)
    else:
        for i in range(BLOCK_CARDS):
            marks[i].starts &= marks[i].live


cdef inline bint are_clean(const u8* cards) noexcept nogil:
    cdef u64 dirty = 0, group
    cdef size_t i
    for i in range(BLOCK_CARDS // sizeof(group)):
        memcpy(&group, cards + i * sizeof(group), sizeof(group))
        dirty |= group
    return dirty == 0


cdef void pool_dirty_cards(Heap* heap, Pool* pool, char* block) noexcept nogil:
    cdef u8* cards = cards_at(heap, block)
    cdef const Marks* marks = marks_at(heap, block)
    cdef u32 numbers[BLOCK_CARDS]
    cdef u32 count = 0, i
    for i in range(BLOCK_CARDS):
        numbers[count] = (<size_t>block >> CARD_SHIFT) + i
        count += cards[i] & (marks[i].live != 0)
    memset(cards, 0, BLOCK_CARDS)
    buffer_append(&pool.cards, numbers, count * sizeof(u32))


cdef public void prepare_young_marking(Heap* heap, Pool* pool) noexcept nogil:
    cdef Chunk* chunk
    cdef char* block
    cdef u32 i
    for i in range(heap.handed_out.count):
        forget_holes(heap, <char*>heap.handed_out.items[i])
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        block = chunk.start
        while block < chunk.end:
            if block_at(heap, block).state == BLOCK_OLD and not are_clean(cards_at(heap, block)):
                pool_dirty_cards(heap, pool, block)
            block += BLOCK_SIZE


cdef public void prepare_full_marking(Heap* heap) noexcept nogil:
    cdef Chunk* chunk
    cdef char* block
    cdef u32 i
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        block = chunk.start
        while block < chunk.end:
            if block_at(heap, block).state != BLOCK_FREE:
                clear_marks(heap, block)
            block += BLOCK_SIZE
