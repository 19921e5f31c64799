"""Object layout, for the runtime and for generated code alike.

Objects never move, are aligned to 8 bytes and lie below 32 GB. In the heap a reference is
its address shifted right by 3; everywhere else it is a plain pointer. A class is named in the
same way. Every store of a reference into the heap marks the card of the place stored to.
"""

from pyjvm.system.types cimport i32, i64, u8, u32, u64

cdef extern from "layout.gen.h" nogil:
    enum:
        REFERENCE_SHIFT = 3
        CARD_SHIFT = 9
        ARRAY_DATA = 16  # the offset of element 0
        SHAPE_SLOW = 0x40000000  # as Shape.fast_size: no buffer is ever this large

    # The low two bits of Object.word say what the rest of it is.
    enum:
        WORD_STATE = 3
        WORD_UNLOCKED = 0  # the identity hash, or 0 if it has none yet
        WORD_THIN = 1  # 6 bits that count re-entries, then the owner's number
        WORD_INFLATED = 2  # the compressed address of a Monitor
        WORD_SHIFT = 2
        WORD_OWNER_SHIFT = 8
        ONE_REENTRY = 1 << WORD_SHIFT
        REENTRIES = (1 << WORD_OWNER_SHIFT) - ONE_REENTRY

    ctypedef enum ShapeKind:
        SHAPE_INSTANCE
        SHAPE_PRIMITIVE_ARRAY
        SHAPE_REFERENCE_ARRAY
        SHAPE_SOFT  # this and the rest: instances of java.lang.ref.Reference
        SHAPE_WEAK
        SHAPE_FINAL
        SHAPE_PHANTOM

    ctypedef struct Object:
        u32 class_id
        u32 word

    ctypedef struct Array:
        u32 class_id
        u32 word
        i32 length
        u32 unused

    # An argument, a result or a frame slot. Java's small integers are widened to `i`.
    ctypedef union Value:
        u64 bits
        i32 i
        i64 l
        float f
        double d
        Object* p

    # What the heap knows of a class. Each Class starts with one.
    ctypedef struct Shape:
        u32 size  # of an instance, a multiple of 8
        u32 fast_size  # the same, or SHAPE_SLOW where allocation needs the runtime
        u8 kind
        u8 element_shift  # log2 of an element's size
        u32 reference_count
        u32* reference_offsets  # of all reference fields, inherited ones too, but no referent
        Object* mirror  # its java.lang.Class, which instances keep alive

    # A thread's side of the heap. Each Thread starts with one. Its buffer is zeroed.
    ctypedef struct Mutator:
        char* top
        char* limit
        void* cards  # one byte for each card, indexed by address >> CARD_SHIFT
        void* allocator  # the heap's own state for this thread

cdef extern from "objects.h" nogil:
    void* expand(u32 compressed)
    u32 compress(const void* address)
    void mark_card(Mutator* mutator, const void* address)
    u64 array_size(u64 length, u32 element_shift)
    Object* bump_allocate(Mutator* mutator, u32 class_id, u64 size)


cdef inline Shape* shape_of(const Object* obj) noexcept nogil:
    return <Shape*>expand(obj.class_id)


cdef inline i32 array_length(const Object* array) noexcept nogil:
    return (<const Array*>array).length


cdef inline void* array_data(const Object* array) noexcept nogil:
    return <char*>array + <size_t>ARRAY_DATA


cdef inline void* field_address(const Object* obj, size_t offset) noexcept nogil:
    return <char*>obj + offset


cdef inline Object* load_reference(const Object* obj, size_t offset) noexcept nogil:
    return <Object*>expand((<u32*>field_address(obj, offset))[0])


cdef inline Object* load_element(const Object* array, size_t index) noexcept nogil:
    return load_reference(array, <size_t>ARRAY_DATA + 4 * index)
