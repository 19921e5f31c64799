"""Chunks of address space, and finding blocks in them."""

from libc.stdlib cimport free
from posix.mman cimport madvise

from pyjvm.system.address_space cimport address_space_limit, can_spare_address_space
from pyjvm.system.containers cimport vector_append, vector_remove
from pyjvm.system.memory cimport (
    align_up, allocate, low_end, map_low, populate_huge_page, unmap_low,
)
from pyjvm.system.pages cimport HUGE_PAGE, discard_pages, prefer_huge_pages, reserve_pages

cdef enum:
    SMALLEST_CHUNK = 64 << 20
    COLLAPSE = 25  # advice that Linux has had since 6.1, and not every libc names
    ROOM_TO_START = 256 << 20  # for a chunk and the JDK's image, whose reader checks for no failure


cdef public Heap* heap_create(u64 maximum) noexcept nogil:
    cdef size_t span = low_end()
    cdef size_t cards = span >> CARD_SHIFT, blocks = span >> BLOCK_SHIFT
    cdef char* tables = reserve_pages(cards * sizeof(Marks) + cards + blocks * sizeof(Block))
    if tables == NULL or not can_spare_address_space(ROOM_TO_START):
        return NULL
    cdef Heap* heap = <Heap*>allocate(sizeof(Heap))
    heap.marks = <Marks*>tables
    heap.cards = <u8*>(heap.marks + cards)
    heap.blocks = <Block*>(heap.cards + cards)
    heap.span = span
    heap.maximum = min(maximum, span, address_space_limit() // 2)
    heap.marks[0] = Marks(granule_bit(NULL), granule_bit(NULL))  # null counts as marked
    return heap


cdef bint are_free(Heap* heap, char* start, char* end) noexcept nogil:
    while start < end and block_at(heap, start).state == BLOCK_FREE:
        start += BLOCK_SIZE
    return start == end


cdef void set_untouched(Heap* heap, char* start, char* end, BlockState state) noexcept nogil:
    cdef Block* block
    while start < end:
        block = block_at(heap, start)
        if block.state == BLOCK_FREE and not block.is_zeroed:
            heap.committed_bytes -= BLOCK_SIZE
        block.state = state
        block.is_zeroed = True
        start += BLOCK_SIZE


cdef void drop_empty_chunks(Heap* heap) noexcept nogil:
    cdef Chunk* chunk
    cdef u32 i
    for i in reversed(range(heap.chunks.count)):
        chunk = chunk_at(heap, i)
        if are_free(heap, chunk.start, chunk.end):
            set_untouched(heap, chunk.start, chunk.end, BLOCK_OUTSIDE)
            unmap_low(chunk.start, chunk.end - chunk.start)
            vector_remove(&heap.chunks, chunk)
            free(chunk)


cdef char* add_chunk(Heap* heap, size_t needed) noexcept nogil:
    """Chunks grow with the heap, so that they stay few."""
    drop_empty_chunks(heap)  # they have just proved too small
    cdef size_t size = align_up(max(needed, heap.used_bytes // 4, SMALLEST_CHUNK), HUGE_PAGE)
    if not can_spare_address_space(size):
        size = align_up(needed, HUGE_PAGE)
    cdef char* start = map_low(size, HUGE_PAGE) if can_spare_address_space(size) else NULL
    if start == NULL:
        return NULL
    prefer_huge_pages(start, size)
    if heap.chunks.count:  # marking a large heap visits the bits all over
        prefer_huge_pages(heap.marks, <char*>heap.cards - <char*>heap.marks)
    set_untouched(heap, start, start + size, BLOCK_FREE)
    cdef Chunk* chunk = <Chunk*>allocate(sizeof(Chunk))
    chunk[0] = Chunk(start, start + size, start, start)
    vector_append(&heap.chunks, chunk)
    return start


cdef char* find_run(Heap* heap, char* start, char* end, size_t size) noexcept nogil:
    cdef char* address = start
    while address < end:
        address += BLOCK_SIZE
        if block_at(heap, address - 1).state != BLOCK_FREE:
            start = address
        elif <size_t>(address - start) == size:
            return start
    return NULL


cdef char* find_free_blocks(Heap* heap, size_t size, bint from_start) noexcept nogil:
    """Each collection restarts the search, so the same cached memory is used over and over."""
    cdef Chunk* chunk
    cdef char** cursor
    cdef char* found
    cdef u32 i
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        cursor = &chunk.next_block if size == BLOCK_SIZE else &chunk.next_run
        found = find_run(heap, chunk.next_block if from_start else cursor[0], chunk.end, size)
        cursor[0] = found + size if found else chunk.end
        if found:
            return found
    return NULL


cdef inline void commit_block(Heap* heap, char* block) noexcept nogil:
    """Past its start, the heap leaves it to faults to bring in the pages that are used."""
    if <size_t>block % HUGE_PAGE == 0 and heap.committed_bytes < SMALLEST_CHUNK:
        populate_huge_page(block)
    heap.committed_bytes += BLOCK_SIZE


cdef public char* take_free_blocks(Heap* heap, size_t count) noexcept nogil:
    cdef size_t size = count << BLOCK_SHIFT, i
    cdef char* start = find_free_blocks(heap, size, False)
    if start == NULL:
        start = find_free_blocks(heap, size, True)
    if start == NULL:
        start = add_chunk(heap, size)
    if start == NULL:
        return NULL
    cdef Block* blocks = block_at(heap, start)
    for i in range(count):
        blocks[i].state = BLOCK_YOUNG
        if blocks[i].is_zeroed:
            commit_block(heap, start + (i << BLOCK_SHIFT))
        vector_append(&heap.handed_out, start + (i << BLOCK_SHIFT))
    heap.used_bytes += size
    heap.peak_used_bytes = max(heap.peak_used_bytes, heap.used_bytes)
    heap.young_bytes += size
    return start


cdef inline u32 usable_bytes(const Block* block) noexcept nogil:
    if block.empty_cards:
        return block.empty_cards << CARD_SHIFT
    return BLOCK_SIZE - (block.live_granules << REFERENCE_SHIFT)


cdef public char* take_recyclable_block(Heap* heap) noexcept nogil:
    """Small holes make allocation slow, so they are filled only as memory gets tight."""
    cdef int grade, grades = GRADES
    if heap.used_bytes < heap.maximum:
        grades = 1 if heap.used_bytes < heap.used_goal else GRADES - 1
    cdef Vector* blocks
    cdef char* start
    for grade in range(grades):
        blocks = &heap.recyclable[grade]
        if blocks.count:
            blocks.count -= 1
            start = <char*>blocks.items[blocks.count]
            vector_append(&heap.handed_out, start)
            heap.young_bytes += usable_bytes(block_at(heap, start))
            return start
    return NULL


cdef public void discard_free_blocks(Heap* heap, u64 spare) noexcept nogil:
    """Whole huge pages go, the last that would be used again first."""
    cdef Chunk* chunk
    cdef char* page
    cdef u64 committed
    cdef u32 i
    for i in reversed(range(heap.chunks.count)):
        chunk = chunk_at(heap, i)
        page = chunk.end
        while page > chunk.start and heap.committed_bytes > heap.used_bytes + spare:
            page -= HUGE_PAGE
            if are_free(heap, page, page + HUGE_PAGE):
                committed = heap.committed_bytes
                set_untouched(heap, page, page + HUGE_PAGE, BLOCK_FREE)
                if heap.committed_bytes != committed:
                    discard_pages(page, HUGE_PAGE)


cdef public void merge_small_pages(Heap* heap) noexcept nogil:
    cdef Chunk* chunk
    cdef char* page
    cdef u32 i
    for i in range(heap.chunks.count):
        chunk = chunk_at(heap, i)
        page = chunk.start
        while page < chunk.end:
            if not block_at(heap, page + HUGE_PAGE - 1).is_zeroed:
                madvise(page, HUGE_PAGE, COLLAPSE)
            page += HUGE_PAGE
