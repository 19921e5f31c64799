"""The parser's state: a cursor over the class file, and the block that is being built.

The cursor reads the block's own copy of the bytes, so its position is also a Span's offset.
Rejecting a class jumps back to parse_class, which frees all that the Parser owns.
"""

from libc.setjmp cimport jmp_buf

from pyjvm.classfile.format cimport (
    ClassFile, Span, constant_at, file_at, read_u16, read_u32,
)
from pyjvm.classfile.parser cimport Rejection
from pyjvm.system.types cimport UNLIKELY, u8, u16, u32, u64

cdef struct Tally:
    u64 key
    u32 count

cdef struct Parser:
    ClassFile* file  # reserve_space may move it
    u32 capacity
    u32 position
    u32 end
    bint checks  # false for trusted input
    bint is_named  # file.this_class has been checked
    const char* given_name
    u32 bootstraps_needed
    u8 module_tag  # a tag that only module-info may have, if there was one
    Tally* tallies
    u32 tally_mask
    Rejection* rejection
    jmp_buf escape

# The offset of that many more bytes in the block, which are not zeroed.
cdef extern u32 reserve_space(Parser* parser, size_t size) noexcept nogil
cdef extern const char* parsed_name(const Parser* parser) noexcept nogil
# These three do not return. The first adds "in class file" and the name to its message.
cdef extern void reject_format(Parser* parser, const char* format, ...) noexcept nogil
cdef extern void reject_class(Parser* parser, const char* format, ...) noexcept nogil
cdef extern void reject_with(
    Parser* parser, const char* error, const char* format, ...
) noexcept nogil
# For finding duplicates: forgets all keys, and makes room for `limit` of them.
cdef extern void start_tally(Parser* parser, u32 limit) noexcept nogil
# How often the key has been tallied before.
cdef extern u32 tally_key(Parser* parser, u64 key) noexcept nogil


cdef inline void* block_at(Parser* parser, u32 offset) noexcept nogil:
    return <char*>parser.file + offset


cdef inline void expect_bytes(Parser* parser, u32 length) noexcept nogil:
    if UNLIKELY(length > parser.end - parser.position):
        reject_class(parser, "Truncated class file")


cdef inline const u8* next_bytes(Parser* parser, u32 length) noexcept nogil:
    expect_bytes(parser, length)
    parser.position += length
    return file_at(parser.file, parser.position - length)


cdef inline u8 next_u8(Parser* parser) noexcept nogil:
    return next_bytes(parser, 1)[0]


cdef inline u16 next_u16(Parser* parser) noexcept nogil:
    return read_u16(next_bytes(parser, 2))


cdef inline u32 next_u32(Parser* parser) noexcept nogil:
    return read_u32(next_bytes(parser, 4))


cdef inline Span next_span(Parser* parser, u32 length) noexcept nogil:
    cdef Span span
    span.offset = parser.position
    span.length = length
    next_bytes(parser, length)
    return span


cdef inline Span span_since(const Parser* parser, u32 start) noexcept nogil:
    cdef Span span
    span.offset = start
    span.length = parser.position - start
    return span


cdef inline u8 tag_at(const ClassFile* file, u32 index) noexcept nogil:
    """0 for an index that is out of range."""
    return constant_at(file, index).tag if index < file.constant_count else 0


cdef inline void require_tag(
    Parser* parser, u32 index, u8 tag, const char* complaint
) noexcept nogil:
    """The complaint is a format that may print the index."""
    if UNLIKELY(tag_at(parser.file, index) != tag):
        reject_format(parser, complaint, index)


cdef inline u16 next_index(Parser* parser, u8 tag, const char* complaint) noexcept nogil:
    cdef u16 index = next_u16(parser)
    require_tag(parser, index, tag, complaint)
    return index


cdef inline u16 next_optional_index(Parser* parser, u8 tag, const char* complaint) noexcept nogil:
    cdef u16 index = next_u16(parser)
    if index:
        require_tag(parser, index, tag, complaint)
    return index
