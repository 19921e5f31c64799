"""The parser's memory, and its ways out."""

from libc.setjmp cimport longjmp
from libc.stdio cimport snprintf
from libc.string cimport memset, strlen

from pyjvm.classfile.format cimport class_name_at
from pyjvm.system.memory cimport align_up, reallocate
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from "<stdio.h>" nogil:
    int vsnprintf(char* buffer, size_t size, const char* format, va_list arguments)


cdef public u32 reserve_space(Parser* parser, size_t size) noexcept nogil:
    cdef u32 offset = parser.file.size
    cdef size_t needed = offset + align_up(size, 8)
    if needed > parser.capacity:
        parser.capacity = needed + needed // 4
        parser.file = <ClassFile*>reallocate(parser.file, parser.capacity)
    # The padding is cleared so that equal class files give equal blocks.
    memset(block_at(parser, offset + size), 0, needed - offset - size)
    parser.file.size = needed
    return offset


cdef public const char* parsed_name(const Parser* parser) noexcept nogil:
    if parser.is_named:
        return class_name_at(parser.file, parser.file.this_class)
    return parser.given_name if parser.given_name else <const char*>"<Unknown>"


cdef void record(
    Parser* parser, const char* error, const char* format, va_list arguments
) noexcept nogil:
    parser.rejection.error = error
    vsnprintf(parser.rejection.message, sizeof(parser.rejection.message), format, arguments)


cdef public void reject_with(
    Parser* parser, const char* error, const char* format, ...
) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    record(parser, error, format, arguments)
    va_end(arguments)
    longjmp(parser.escape, 1)


cdef public void reject_class(Parser* parser, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    record(parser, "java/lang/ClassFormatError", format, arguments)
    va_end(arguments)
    longjmp(parser.escape, 1)


cdef public void reject_format(Parser* parser, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    record(parser, "java/lang/ClassFormatError", format, arguments)
    va_end(arguments)
    cdef char* message = parser.rejection.message
    cdef size_t used = strlen(message), room = sizeof(parser.rejection.message) - used
    snprintf(message + used, room, " in class file %s", parsed_name(parser))
    longjmp(parser.escape, 1)


cdef public void start_tally(Parser* parser, u32 limit) noexcept nogil:
    cdef size_t capacity = 4
    while capacity < 2 * <size_t>limit:
        capacity *= 2
    parser.tallies = <Tally*>reallocate(parser.tallies, capacity * sizeof(Tally))
    memset(parser.tallies, 0, capacity * sizeof(Tally))
    parser.tally_mask = capacity - 1


cdef public u32 tally_key(Parser* parser, u64 key) noexcept nogil:
    cdef u32 i = (key ^ key >> 32) * 0x9E3779B97F4A7C15UL >> 32
    cdef Tally* tally = &parser.tallies[i & parser.tally_mask]
    while tally.count and tally.key != key:
        i += 1
        tally = &parser.tallies[i & parser.tally_mask]
    tally.key = key
    tally.count += 1
    return tally.count - 1
