"""Checks of modified UTF-8, names and descriptors."""

from libc.string cimport memcpy, strchr, strcmp

from pyjvm.classfile.descriptors cimport type_slots
from pyjvm.classfile.reader cimport parsed_name, reject_class, reject_format
from pyjvm.classfile.versions cimport JAVA_1_4, JAVA_5
from pyjvm.system.types cimport u64

cdef enum NameKind:
    CLASS_NAME
    FIELD_NAME
    METHOD_NAME


cdef inline bint is_plain_ascii(const u8* eight_bytes) noexcept nogil:
    """Subtracting one sets the top bit of a zero byte."""
    cdef u64 word = 0
    memcpy(&word, eight_bytes, 8)
    return (word | (word - 0x0101010101010101UL)) & 0x8080808080808080UL == 0


cdef u32 sequence_length(const u8* text, u32 available, bint allows_overlong) noexcept nogil:
    """The bytes in the first character, or 0 if it is malformed."""
    if text[0] < 0x80:
        return text[0] != 0
    if available < 2 or text[1] >> 6 != 0b10:
        return 0
    cdef u32 unit = (text[0] & 0x1F) << 6 | text[1] & 0x3F
    if text[0] >> 5 == 0b110:
        return 2 if allows_overlong or unit == 0 or unit >= 0x80 else 0
    if text[0] >> 4 == 0b1110 and available >= 3 and text[2] >> 6 == 0b10:
        return 3 if allows_overlong or unit << 6 >= 0x800 else 0
    return 0


cdef public void check_text(Parser* parser, const u8* text, u32 length) noexcept nogil:
    cdef u32 i = 0, step
    while i + 8 <= length and is_plain_ascii(text + i):
        i += 8
    while i < length:
        step = sequence_length(text + i, length - i, parser.file.major < JAVA_1_4)
        if step == 0:
            reject_format(parser, "Illegal UTF8 string in constant pool")
        i += step


cdef inline bint is_identifier_start(u8 c) noexcept nogil:
    """All that is not ASCII passes, since the parser has no Unicode tables."""
    return c'a' <= (c | 0x20) <= c'z' or c == c'_' or c == c'$' or c >= 0x80


cdef const char* skip_identifier(const char* name, NameKind kind) noexcept nogil:
    """Before Java 5, names were Java identifiers."""
    cdef const char* end = name
    while (
        is_identifier_start(end[0])
        or (c'0' <= end[0] <= c'9' and end != name)
        or (end[0] == c'/' and kind == CLASS_NAME and end[1] != c'/')
    ):
        end += 1
    return end


cdef const char* skip_name(Parser* parser, const char* name, NameKind kind) noexcept nogil:
    """The first character that cannot be part of the name."""
    if parser.file.major < JAVA_5:
        return skip_identifier(name, kind)
    cdef const char* end = name
    while True:
        if end[0] in (0, c'.', c';', c'['):
            return end
        if end[0] == c'/':
            if kind != CLASS_NAME or end == name or end[1] in (0, c';', c'/'):
                return end
        elif end[0] in (c'<', c'>') and kind == METHOD_NAME:
            return end
        end += 1


cdef bint is_name(Parser* parser, const char* name, NameKind kind) noexcept nogil:
    return name[0] != 0 and skip_name(parser, name, kind)[0] == 0


cdef const char* skip_field_type(Parser* parser, const char* descriptor) noexcept nogil:
    """What follows the first type, or NULL if that is malformed."""
    cdef const char* element = descriptor
    while element[0] == c'[':
        element += 1
    if element - descriptor > MAX_DIMENSIONS:
        reject_format(parser, "Array type descriptor has more than 255 dimensions")
    if element[0] in (c'Z', c'B', c'C', c'S', c'I', c'J', c'F', c'D'):
        return element + 1
    if element[0] != c'L':
        return NULL
    cdef const char* end = skip_name(parser, element + 1, CLASS_NAME)
    if end[0] == c';' and end != element + 1:
        return end + 1
    if parser.file.major >= JAVA_5 and strchr(end, c';'):
        reject_format(parser, "Class name is empty or contains illegal character in descriptor")
    return NULL


cdef bint is_field_type(Parser* parser, const char* descriptor) noexcept nogil:
    cdef const char* end = skip_field_type(parser, descriptor)
    return end != NULL and end[0] == 0


cdef public void check_class_name(Parser* parser, const char* name) noexcept nogil:
    if not (is_field_type(parser, name) if name[0] == c'[' else is_name(parser, name, CLASS_NAME)):
        reject_format(parser, 'Illegal class name "%s"', name)


cdef public void check_field_name(Parser* parser, const char* name) noexcept nogil:
    if not is_name(parser, name, FIELD_NAME):
        reject_class(parser, 'Illegal field name "%s" in class %s', name, parsed_name(parser))


cdef public void check_method_name(Parser* parser, const char* name) noexcept nogil:
    if not is_name(parser, name, METHOD_NAME) and strcmp(name, "<init>") and strcmp(
        name, "<clinit>"
    ):
        reject_class(parser, 'Illegal method name "%s" in class %s', name, parsed_name(parser))


cdef public void reject_descriptor(
    Parser* parser, const char* kind, const char* name, const char* descriptor
) noexcept nogil:
    reject_class(
        parser, '%s "%s" in class %s has illegal signature "%s"',
        kind, name, parsed_name(parser), descriptor,
    )


cdef public void check_field_descriptor(
    Parser* parser, const char* name, const char* descriptor
) noexcept nogil:
    if not is_field_type(parser, descriptor):
        reject_descriptor(parser, "Field", name, descriptor)


cdef public u32 check_method_descriptor(
    Parser* parser, const char* name, const char* descriptor
) noexcept nogil:
    cdef const char* rest = descriptor + 1 if descriptor[0] == c'(' else NULL
    cdef u32 slots = 0
    while rest and rest[0] != c')':
        slots += type_slots(rest[0])
        rest = skip_field_type(parser, rest)
    if rest == NULL or not (strcmp(rest, ")V") == 0 or is_field_type(parser, rest + 1)):
        reject_descriptor(parser, "Method", name, descriptor)
    return slots
