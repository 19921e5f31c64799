"""Marking. Two threads may both find an object and scan it, which does no harm."""

from libc.stdlib cimport free
from libc.string cimport memmove

from pyjvm.heap.layout cimport (
    CARD_SHIFT, REFERENCE_SHIFT, SHAPE_INSTANCE, SHAPE_PRIMITIVE_ARRAY, SHAPE_REFERENCE_ARRAY,
    Shape, array_data, array_length, compress, expand, field_address, load_reference, shape_of,
)
from pyjvm.heap.pool cimport (
    PORTION_SIZE, WORK_ELEMENTS, WORK_OBJECTS, Portion, add_elements, add_objects,
    dismiss_idle_markers, has_work, take_portion,
)
from pyjvm.heap.space cimport (
    CARD_GRANULES, CARD_SIZE, Marks, granule_address, is_marked, lowest_bit, marks_at, object_size,
)
from pyjvm.heap.walking cimport start_before
from pyjvm.system.atomics cimport load_acquire
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.os_threads cimport pthread_join, start_plain_thread
from pyjvm.system.types cimport UNLIKELY

cdef extern from * nogil:
    """
    #define set_atomically(word, bits) __atomic_fetch_or(word, bits, __ATOMIC_RELEASE)
    """
    void set_atomically(u64* word, u64 bits)
    void prefetch "__builtin_prefetch"(const void* address)

cdef enum:
    CACHE_LINE = 64
    OBJECTS_AHEAD = 16  # how early memory is fetched; a power of two
    CARDS_AHEAD = 4
    CARD_EFFORT = 16
    SHARING_PERIOD = 2048  # objects scanned between looks at whether others need work
    SOLO_EFFORT = 400000  # what is less lies in the caches, where sharing costs as much as it gains
    MOST_THREADS = 64
    HELPER_STACK = 512 << 10  # with the thread-local storage of all libraries

# What the inner loops keep in registers.
cdef struct Cursor:
    Marker* marker
    Marks* table
    u32* top
    bint is_shared


cdef Marker* marker_on(Heap* heap, Pool* pool) noexcept nogil:
    cdef Marker* marker = <Marker*>allocate(sizeof(Marker))
    marker.heap = heap
    marker.pool = pool
    marker.top = marker.stack
    return marker


cdef public Marker* new_marker(Heap* heap, u64 threads) noexcept nogil:
    cdef Marker* marker = marker_on(heap, <Pool*>allocate(sizeof(Pool)))
    marker.spare_threads = min(threads, MOST_THREADS) - 1
    marker.pool.busy = 1
    return marker


# ---- Scanning

cdef inline Cursor cursor_of(Marker* marker) noexcept nogil:
    return Cursor(marker, marker.heap.marks, marker.top, marker.is_shared)


cdef u32* give_away_half(Marker* marker, u32* top) noexcept nogil:
    """The older half, which is likely to lead to the most."""
    cdef size_t count = top - marker.stack, given = count // 2
    add_objects(marker.pool, marker.stack, given)
    memmove(marker.stack, marker.stack + given, (count - given) * sizeof(u32))
    return top - given


cdef inline void push(Cursor* cursor, u32 reference) noexcept nogil:
    if UNLIKELY(cursor.top == &cursor.marker.stack[<size_t>STACK_SIZE]):
        cursor.top = give_away_half(cursor.marker, cursor.top)
    cursor.top[0] = reference
    cursor.top += 1


cdef inline void set_bits(const Cursor* cursor, u64* word, u64 bits) noexcept nogil:
    if cursor.is_shared:
        set_atomically(word, bits)
    else:
        word[0] |= bits


cdef inline bint is_newly_found(const Cursor* cursor, u32 reference) noexcept nogil:
    cdef u64* starts = &cursor.table[reference // CARD_GRANULES].starts
    cdef u64 bit = <u64>1 << (reference % CARD_GRANULES)
    if starts[0] & bit:
        return False
    set_bits(cursor, starts, bit)
    return True


cdef inline void mark(Cursor* cursor, u32 reference) noexcept nogil:
    if is_newly_found(cursor, reference):
        push(cursor, reference)


cdef inline void mark_extent(const Cursor* cursor, u32 reference, u64 size) noexcept nogil:
    cdef Marks* marks = &cursor.table[reference // CARD_GRANULES]
    cdef u64 first = reference % CARD_GRANULES, end = first + (size >> REFERENCE_SHIFT)
    cdef u64 bits = ~<u64>0 << first
    if UNLIKELY(end > CARD_GRANULES):
        set_bits(cursor, &marks.live, bits)
        bits = ~<u64>0
        marks += 1
        end -= CARD_GRANULES
        while end > CARD_GRANULES:
            marks.live = bits
            marks += 1
            end -= CARD_GRANULES
    set_bits(cursor, &marks.live, bits & (~<u64>0 >> (CARD_GRANULES - end)))


cdef inline void mark_slots(Cursor* cursor, const u32* slot, const u32* end) noexcept nogil:
    while slot < end:
        mark(cursor, slot[0])
        slot += 1


cdef inline void mark_fields(Cursor* cursor, Object* obj, Shape* shape) noexcept nogil:
    """The first field is pushed last: objects are mostly laid out in that order."""
    cdef u32* offsets = shape.reference_offsets
    cdef size_t count = shape.reference_count
    while count:
        count -= 1
        mark(cursor, (<u32*>field_address(obj, offsets[count]))[0])


cdef void discover(Marker* marker, Object* reference) noexcept nogil:
    if not is_marked(marker.heap, load_reference(reference, marker.referent_offset)):
        vector_append(&marker.discovered, reference)


cdef inline void scan(Cursor* cursor, u32 reference) noexcept nogil:
    cdef Object* obj = <Object*>expand(reference)
    cdef Shape* shape = shape_of(obj)
    cdef u32* elements = <u32*>array_data(obj)
    mark(cursor, compress(shape.mirror))
    mark_extent(cursor, reference, object_size(obj))
    if shape.kind == SHAPE_REFERENCE_ARRAY:
        if array_length(obj) > PORTION_SIZE:
            add_elements(cursor.marker.pool, elements, array_length(obj))
        else:
            mark_slots(cursor, elements, elements + array_length(obj))
    elif shape.kind != SHAPE_PRIMITIVE_ARRAY:
        mark_fields(cursor, obj, shape)
        if UNLIKELY(shape.kind != SHAPE_INSTANCE):
            discover(cursor.marker, obj)


cdef public void mark_object(Marker* marker, const Object* obj) noexcept nogil:
    cdef Cursor cursor = cursor_of(marker)
    if not is_marked(marker.heap, obj):
        mark(&cursor, compress(obj))
        mark_extent(&cursor, compress(obj), object_size(obj))
        marker.top = cursor.top


cdef void scan_some(Marker* marker) noexcept nogil:
    """Objects wait in a short queue between the stack and their scan, while they are fetched."""
    cdef Cursor cursor = cursor_of(marker)
    cdef u32 queue[OBJECTS_AHEAD]
    cdef size_t entered = 0, left = 0, most
    while True:
        most = min(left + OBJECTS_AHEAD, SHARING_PERIOD)
        while cursor.top > marker.stack and entered < most:
            cursor.top -= 1
            prefetch(expand(cursor.top[0]))
            queue[entered % OBJECTS_AHEAD] = cursor.top[0]
            entered += 1
        if entered == left:
            break
        scan(&cursor, queue[left % OBJECTS_AHEAD])
        left += 1
    marker.top = cursor.top
    marker.effort += left


cdef inline void scan_in_card(Cursor* cursor, Object* obj, char* card) noexcept nogil:
    cdef Shape* shape = shape_of(obj)
    cdef u32* elements = <u32*>array_data(obj)
    if shape.kind == SHAPE_REFERENCE_ARRAY:
        mark_slots(
            cursor, max(elements, <u32*>card),
            min(elements + array_length(obj), <u32*>(card + CARD_SIZE)))
    elif shape.kind != SHAPE_PRIMITIVE_ARRAY:
        mark_fields(cursor, obj, shape)
        if UNLIKELY(shape.kind != SHAPE_INSTANCE):
            discover(cursor.marker, obj)


cdef inline void scan_card(Cursor* cursor, char* card) noexcept nogil:
    cdef Heap* heap = cursor.marker.heap
    cdef Marks* marks = marks_at(heap, card)
    cdef u64 live = load_acquire(&marks.live), starts = marks.starts & live
    cdef Object* obj = start_before(heap, card) if live & ~starts & 1 else NULL
    while obj or starts:
        if obj == NULL:
            obj = <Object*>granule_address(heap, marks, lowest_bit(starts))
            starts &= starts - 1
        scan_in_card(cursor, obj, card)
        obj = NULL


cdef inline char* card_numbered(u32 number) noexcept nogil:
    return <char*>(<size_t>number << CARD_SHIFT)


cdef void scan_cards(Marker* marker, const u32* numbers, size_t count) noexcept nogil:
    cdef Cursor cursor = cursor_of(marker)
    cdef size_t i, line
    for i in range(count):
        if i + CARDS_AHEAD < count:
            prefetch(&cursor.table[numbers[i + CARDS_AHEAD]])
            for line in range(CARD_SIZE // CACHE_LINE):
                prefetch(card_numbered(numbers[i + CARDS_AHEAD]) + line * CACHE_LINE)
        scan_card(&cursor, card_numbered(numbers[i]))
    marker.top = cursor.top
    marker.effort += count * CARD_EFFORT


cdef void take_up(Marker* marker, const Portion* portion) noexcept nogil:
    cdef Cursor cursor = cursor_of(marker)
    cdef u32 i
    if portion.kind == WORK_OBJECTS:
        for i in range(portion.count):
            push(&cursor, portion.items[i])
        marker.top = cursor.top
    elif portion.kind == WORK_ELEMENTS:
        mark_slots(&cursor, portion.items, portion.items + portion.count)
        marker.top = cursor.top
    else:
        scan_cards(marker, portion.items, portion.count)


# ---- Sharing the work

cdef void mark_to_the_end(Marker* marker, bint is_busy) noexcept nogil:
    cdef Portion portion
    while True:
        if marker.top > marker.stack:
            scan_some(marker)
        elif take_portion(marker.pool, &portion, is_busy):
            is_busy = True
            take_up(marker, &portion)
        else:
            return
        share_work(marker)


cdef void* help_marking(void* helper) noexcept nogil:
    mark_to_the_end(<Marker*>helper, False)
    return NULL


cdef void start_helpers(Marker* marker) noexcept nogil:
    """They last for one spell of marking, so neither a fork nor a VM's end ever meets one."""
    cdef Marker* helper
    marker.is_shared = True
    while marker.helpers.count < marker.spare_threads:
        helper = marker_on(marker.heap, marker.pool)
        helper.referent_offset = marker.referent_offset
        helper.is_shared = True
        if not start_plain_thread(&helper.thread, HELPER_STACK, help_marking, helper):
            free(helper)
            return
        vector_append(&marker.helpers, helper)


cdef void go_on_alone(Marker* marker) noexcept nogil:
    """Waits for the helpers to end."""
    cdef Marker* helper
    cdef u32 i, j
    for i in range(marker.helpers.count):
        helper = <Marker*>marker.helpers.items[i]
        pthread_join(helper.thread, NULL)
        for j in range(helper.discovered.count):
            vector_append(&marker.discovered, helper.discovered.items[j])
        vector_release(&helper.discovered)
        free(helper)
    marker.helpers.count = 0
    marker.is_shared = False
    marker.effort = 0
    marker.pool.busy = 1


cdef inline void share_work(Marker* marker) noexcept nogil:
    cdef bint has_spare = marker.top - marker.stack > 1
    if marker.is_shared:
        if not load_acquire(&marker.pool.waiting):
            return
        if has_spare:
            marker.top = give_away_half(marker, marker.top)
        elif marker.helpers.count and dismiss_idle_markers(marker.pool):
            go_on_alone(marker)  # as along a linked list
    elif marker.effort > SOLO_EFFORT and marker.spare_threads:
        if has_spare or has_work(marker.pool):
            start_helpers(marker)


cdef public void finish_marking(Marker* marker) noexcept nogil:
    mark_to_the_end(marker, True)
    go_on_alone(marker)
