"""Finding objects from the start bits."""

from pyjvm.heap.layout cimport compress, expand
from pyjvm.heap.space cimport (
    BLOCK_CARDS, BLOCK_FREE, BLOCK_SIZE, CARD_GRANULES, Chunk, Marks, block_at, chunk_at,
    granule_address, granule_bit, is_marked, leading_zeroes, lowest_bit, marks_at, object_size,
    set_start,
)
from pyjvm.system.types cimport u32, u64


cdef public Object* start_before(Heap* heap, const void* address) noexcept nogil:
    cdef Marks* marks = marks_at(heap, address)
    cdef u64 starts = marks.starts & (2 * granule_bit(address) - 1)
    while not starts:
        if (marks - heap.marks) % BLOCK_CARDS == 0:
            return <Object*>expand(block_at(heap, address).large)
        marks -= 1
        starts = marks.starts
    return <Object*>granule_address(heap, marks, CARD_GRANULES - 1 - leading_zeroes(starts))


cdef public Object* find_object(Heap* heap, const void* word) noexcept nogil:
    if <size_t>word >= heap.span or block_at(heap, word).state <= BLOCK_FREE:
        return NULL
    cdef Object* obj = start_before(heap, word)
    if is_marked(heap, word):
        return obj
    if is_marked(heap, obj) or word < <void*>obj:
        return NULL
    cdef char* end
    while obj.class_id:
        end = <char*>obj + object_size(obj)
        if <char*>word < end:
            return obj
        if compress(obj) == block_at(heap, word).large:
            break
        obj = <Object*>end
        set_start(heap, obj)  # spares later searches the walk
    return NULL


cdef void walk_from(Heap* heap, Object* obj, ObjectVisitor visit, void* context) noexcept nogil:
    """Up to the next start bit. Only in a hole do more objects follow the first."""
    cdef bint is_alone = is_marked(heap, obj) or compress(obj) == block_at(heap, obj).large
    while obj.class_id:
        visit(obj, context)
        obj = <Object*>(<char*>obj + object_size(obj))
        if is_alone or <size_t>obj % BLOCK_SIZE == 0:
            return
        if marks_at(heap, obj).starts & granule_bit(obj):
            return


cdef void walk_block(Heap* heap, char* block, ObjectVisitor visit, void* context) noexcept nogil:
    cdef Marks* marks = marks_at(heap, block)
    cdef u64 starts
    cdef u32 i
    for i in range(BLOCK_CARDS):
        starts = marks[i].starts
        while starts:
            walk_from(
                heap, <Object*>granule_address(heap, &marks[i], lowest_bit(starts)), visit, context)
            starts &= starts - 1


cdef public void walk_heap(Heap* heap, ObjectVisitor visit, void* context) noexcept nogil:
    cdef Chunk* chunk
    cdef char* block
    cdef u32 i
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        block = chunk.start
        while block < chunk.end:
            if block_at(heap, block).state != BLOCK_FREE:
                walk_block(heap, block, visit, context)
            block += BLOCK_SIZE
