"""Marking. An object's first granule is marked when it is found, the rest when it is scanned."""

from libc.string cimport memcpy, memset

from pyjvm.heap.layout cimport (
    CARD_SHIFT, REFERENCE_SHIFT, SHAPE_INSTANCE, SHAPE_PRIMITIVE_ARRAY, SHAPE_REFERENCE_ARRAY,
    Shape, array_data, array_length, compress, expand, field_address, load_reference, shape_of,
)
from pyjvm.heap.space cimport (
    ADDRESS_BITS, BLOCK_CARDS, BLOCK_FREE, BLOCK_OLD, BLOCK_SIZE, CARD_GRANULES, Chunk, Marks,
    block_at, chunk_at, granule_address, granule_bit, is_marked, leading_zeroes, lowest_bit,
    marks_at, object_size, set_start,
)
from pyjvm.system.containers cimport vector_append
from pyjvm.system.types cimport LIKELY, u8, u64

cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* address)

cdef enum:
    PREFETCH_DISTANCE = 8  # a power of two


cdef Object* start_before(Heap* heap, const void* address) noexcept nogil:
    """The nearest start at or below the address in its block, or else the block's large object."""
    cdef Marks* marks = marks_at(heap, address)
    cdef u64 starts = marks.starts & (2 * granule_bit(address) - 1)
    while not starts:
        if (marks - heap.marks) % BLOCK_CARDS == 0:
            return <Object*>expand(block_at(heap, address).large)
        marks -= 1
        starts = marks.starts
    return <Object*>granule_address(heap, marks, CARD_GRANULES - 1 - leading_zeroes(starts))


cdef public Object* find_object(Heap* heap, const void* word) noexcept nogil:
    if <size_t>word >> ADDRESS_BITS or block_at(heap, word).state <= BLOCK_FREE:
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


cdef inline u32* mark(Marks* table, u32* top, u32 reference) noexcept nogil:
    cdef Marks* marks = &table[reference // CARD_GRANULES]
    cdef u64 bit = <u64>1 << (reference % CARD_GRANULES)
    if marks.live & bit:
        return top
    marks.live |= bit
    marks.starts |= bit
    top[0] = reference
    return top + 1


cdef inline void mark_extent(Marks* table, u32 reference, u64 size) noexcept nogil:
    cdef Marks* marks = &table[reference // CARD_GRANULES]
    cdef u64 first = reference % CARD_GRANULES, end = first + (size >> REFERENCE_SHIFT)
    cdef u64 bits = ~<u64>0 << first
    while not LIKELY(end <= CARD_GRANULES):
        marks.live |= bits
        marks += 1
        bits = ~<u64>0
        end -= CARD_GRANULES
    marks.live |= bits & (~<u64>0 >> (CARD_GRANULES - end))


cdef inline u32* mark_slots(Marks* table, u32* top, u32* slot, u32* end) noexcept nogil:
    while slot < end:
        top = mark(table, top, slot[0])
        slot += 1
    return top


cdef inline u32* mark_fields(Marks* table, u32* top, Object* obj, Shape* shape) noexcept nogil:
    """The first field is pushed last: objects are mostly laid out in that order."""
    cdef u32* offsets = shape.reference_offsets
    cdef size_t count = shape.reference_count
    while count:
        count -= 1
        top = mark(table, top, (<u32*>field_address(obj, offsets[count]))[0])
    return top


cdef void discover(Marker* marker, Object* reference) noexcept nogil:
    if not is_marked(marker.heap, load_reference(reference, marker.referent_offset)):
        vector_append(&marker.discovered, reference)


cdef inline u32* scan(Marker* marker, Marks* table, u32* top, u32 reference) noexcept nogil:
    cdef Object* obj = <Object*>expand(reference)
    cdef Shape* shape = shape_of(obj)
    cdef u32* elements = <u32*>array_data(obj)
    top = mark(table, top, compress(shape.mirror))
    if LIKELY(shape.kind == SHAPE_INSTANCE):
        mark_extent(table, reference, shape.size)
        return mark_fields(table, top, obj, shape)
    mark_extent(table, reference, object_size(obj))
    if shape.kind == SHAPE_PRIMITIVE_ARRAY:
        return top
    if shape.kind == SHAPE_REFERENCE_ARRAY:
        return mark_slots(table, top, elements, elements + array_length(obj))
    discover(marker, obj)
    return mark_fields(table, top, obj, shape)


cdef public void mark_object(Marker* marker, const Object* obj) noexcept nogil:
    marker.top = mark(marker.heap.marks, marker.top, compress(obj))


cdef public void finish_marking(Marker* marker) noexcept nogil:
    """Objects wait in a short queue between the stack and their scan, while they are fetched."""
    cdef Marks* table = marker.heap.marks
    cdef u32* bottom = marker.heap.mark_stack
    cdef u32* top = marker.top
    cdef u32 queue[PREFETCH_DISTANCE]
    cdef size_t entered = 0, left = 0
    while True:
        while top > bottom and entered - left < PREFETCH_DISTANCE:
            top -= 1
            prefetch(expand(top[0]))
            queue[entered % PREFETCH_DISTANCE] = top[0]
            entered += 1
        if entered == left:
            break
        top = scan(marker, table, top, queue[left % PREFETCH_DISTANCE])
        left += 1
    marker.top = top


cdef inline void scan_in_card(Marker* marker, Object* obj, char* card) noexcept nogil:
    cdef Shape* shape = shape_of(obj)
    cdef u32* elements = <u32*>array_data(obj)
    if shape.kind == SHAPE_REFERENCE_ARRAY:
        marker.top = mark_slots(
            marker.heap.marks, marker.top, max(elements, <u32*>card),
            min(elements + array_length(obj), <u32*>(card + (1 << CARD_SHIFT))))
    elif shape.kind != SHAPE_PRIMITIVE_ARRAY:
        marker.top = mark_fields(marker.heap.marks, marker.top, obj, shape)
        if shape.kind != SHAPE_INSTANCE:
            discover(marker, obj)


cdef void scan_card(Marker* marker, char* card) noexcept nogil:
    cdef Heap* heap = marker.heap
    cdef Marks* marks = marks_at(heap, card)
    cdef u64 starts = marks.starts & marks.live
    if marks.live & ~starts & 1:
        scan_in_card(marker, start_before(heap, card), card)
    while starts:
        scan_in_card(marker, <Object*>granule_address(heap, marks, lowest_bit(starts)), card)
        starts &= starts - 1


cdef inline u8* cards_of(Heap* heap, char* block) noexcept nogil:
    return heap.cards + (<size_t>block >> CARD_SHIFT)


cdef inline void scan_dirty_cards(Marker* marker, char* block) noexcept nogil:
    cdef u8* cards = cards_of(marker.heap, block)
    cdef u64 group
    cdef size_t first, i
    for first in range(0, BLOCK_CARDS, 8):
        memcpy(&group, cards + first, sizeof(group))
        if group:
            for i in range(first, first + sizeof(group)):
                if cards[i]:
                    cards[i] = 0
                    scan_card(marker, block + (i << CARD_SHIFT))


cdef public void mark_from_cards(Marker* marker) noexcept nogil:
    cdef Heap* heap = marker.heap
    cdef Chunk* chunk
    cdef char* block
    cdef u32 i
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        block = chunk.start
        while block < chunk.end:
            if block_at(heap, block).state == BLOCK_OLD:
                scan_dirty_cards(marker, block)
            block += BLOCK_SIZE


cdef public void clear_marks(Heap* heap) noexcept nogil:
    cdef Chunk* chunk
    cdef char* block
    cdef u32 i
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        block = chunk.start
        while block < chunk.end:
            if block_at(heap, block).state == BLOCK_OLD:
                memset(marks_at(heap, block), 0, BLOCK_CARDS * sizeof(Marks))
            block += BLOCK_SIZE
