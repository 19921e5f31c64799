"""The heap's memory: chunks cut into blocks, and the side tables that describe them.

Each table is indexed by address alone. Between collections, two bits for each 8-byte granule say:
- live and start: an object that survived a collection, and so is old, begins here;
- live alone: such an object goes on here;
- start alone: a hole that was handed out begins here. It holds young objects end to end, then
  zeroes.
"""

from pyjvm.heap.layout cimport (
    CARD_SHIFT, REFERENCE_SHIFT, SHAPE_PRIMITIVE_ARRAY, SHAPE_REFERENCE_ARRAY, Object, Shape,
    array_length, array_size, shape_of,
)
from pyjvm.system.containers cimport Vector
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport u8, u16, u32, u64

cdef extern from * nogil:
    u32 lowest_bit "__builtin_ctzl"(u64 bits)
    u32 leading_zeroes "__builtin_clzl"(u64 bits)

cdef enum:
    BLOCK_SHIFT = 15
    BLOCK_SIZE = 1 << BLOCK_SHIFT
    CARD_SIZE = 1 << CARD_SHIFT
    CARD_GRANULES = 64
    BLOCK_CARDS = 64
    # Partly used blocks are sorted into lists: those with empty cards, then by the size of holes.
    GRADES = 4

cdef enum BlockState:
    BLOCK_OUTSIDE  # not this heap's
    BLOCK_FREE
    BLOCK_YOUNG  # it was free at the last collection
    BLOCK_OLD  # it holds old objects, and perhaps young ones between them

cdef struct Block:
    u32 large  # the object, compressed, that was given a run of blocks with this one in it
    u16 live_granules
    u8 state
    u8 is_zeroed
    # If these are most of its free space, the cards that hold no old object; else 0. Only they are
    # handed out then, so that stores to young objects make no collection look at old ones.
    u8 empty_cards

# The bits for the granules of one card.
cdef struct Marks:
    u64 starts
    u64 live

cdef struct Chunk:
    char* start
    char* end
    char* next_block  # where the searches for one free block and for a run of them go on
    char* next_run

cdef struct Heap:
    Marks* marks
    u8* cards
    Block* blocks
    size_t span  # the addresses that those tables cover
    bint has_run_out  # an object has been refused
    Lock lock  # for all that follows; never held across a safepoint
    Vector chunks
    Vector handed_out  # the blocks allocated from since the last collection
    Vector recyclable[GRADES]
    u64 maximum
    u64 used_bytes  # in blocks that are not free
    u64 peak_used_bytes  # since the last full collection
    u64 committed_bytes  # in blocks that are not known to be untouched
    u64 old_bytes
    u64 young_bytes  # handed out since the last collection
    u64 young_limit  # no more is handed out before the next
    u64 used_goal  # past this, small holes are filled before free blocks are taken

# NULL if the tables cannot be reserved.
cdef extern Heap* heap_create(u64 maximum) noexcept nogil
# The next two need the lock. `count` adjacent free blocks, or NULL if address space has run out.
cdef extern char* take_free_blocks(Heap* heap, size_t count) noexcept nogil
# A block with holes, or NULL if a free one is the better choice.
cdef extern char* take_recyclable_block(Heap* heap) noexcept nogil
# Gives the system back the memory of all but `spare` bytes of free blocks.
cdef extern void discard_free_blocks(Heap* heap, u64 spare) noexcept nogil
# Turns the small pages of what is wholly in memory into huge ones.
cdef extern void merge_small_pages(Heap* heap) noexcept nogil


cdef inline Block* block_at(Heap* heap, const void* address) noexcept nogil:
    return &heap.blocks[<size_t>address >> BLOCK_SHIFT]


cdef inline Marks* marks_at(Heap* heap, const void* address) noexcept nogil:
    return &heap.marks[<size_t>address >> CARD_SHIFT]


cdef inline u8* cards_at(Heap* heap, const void* address) noexcept nogil:
    return &heap.cards[<size_t>address >> CARD_SHIFT]


cdef inline u32 granule_in_card(const void* address) noexcept nogil:
    return (<size_t>address >> REFERENCE_SHIFT) % CARD_GRANULES


cdef inline u64 granule_bit(const void* address) noexcept nogil:
    return <u64>1 << granule_in_card(address)


cdef inline char* granule_address(Heap* heap, const Marks* marks, u32 granule) noexcept nogil:
    return <char*>((<size_t>(marks - heap.marks) << CARD_SHIFT) + (granule << REFERENCE_SHIFT))


cdef inline bint is_marked(Heap* heap, const void* address) noexcept nogil:
    return (marks_at(heap, address).live & granule_bit(address)) != 0


cdef inline void set_start(Heap* heap, const void* address) noexcept nogil:
    marks_at(heap, address).starts |= granule_bit(address)


cdef inline char* next_granule(Heap* heap, char* start, char* end, bint live) noexcept nogil:
    """The first granule from `start` that is live, or that is not; or else `end`, a card's edge."""
    cdef u64 flip = 0 if live else ~<u64>0
    cdef Marks* marks = marks_at(heap, start)
    cdef Marks* last = marks_at(heap, end - 1)
    if start == end:
        return end
    cdef u64 found = (marks.live ^ flip) & -granule_bit(start)
    while not found:
        if marks == last:
            return end
        marks += 1
        found = marks.live ^ flip
    return granule_address(heap, marks, lowest_bit(found))


cdef inline Chunk* chunk_at(Heap* heap, u32 index) noexcept nogil:
    return <Chunk*>heap.chunks.items[index]


cdef inline u64 object_size(const Object* obj) noexcept nogil:
    cdef Shape* shape = shape_of(obj)
    if shape.kind == SHAPE_PRIMITIVE_ARRAY or shape.kind == SHAPE_REFERENCE_ARRAY:
        return array_size(array_length(obj), shape.element_shift)
    return shape.size
