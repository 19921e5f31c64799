"""Reads the constant pool, then checks its indexes, then the names that they lead to."""

from libc.string cimport memmove, memset, strcmp, strlen

from pyjvm.classfile.format cimport (
    CONSTANT_CLASS, CONSTANT_DOUBLE, CONSTANT_DYNAMIC, CONSTANT_FIELD, CONSTANT_FLOAT,
    CONSTANT_INTEGER, CONSTANT_INTERFACE_METHOD, CONSTANT_INVOKE_DYNAMIC, CONSTANT_LONG,
    CONSTANT_METHOD, CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_TYPE, CONSTANT_MODULE,
    CONSTANT_NAME_AND_TYPE, CONSTANT_PACKAGE, CONSTANT_STRING, CONSTANT_UTF8, Constant,
    constant_at, member_name_at, text_at,
)
from pyjvm.classfile.names cimport (
    check_class_name, check_field_descriptor, check_field_name, check_method_descriptor,
    check_method_name, check_text, reject_descriptor,
)
from pyjvm.classfile.reader cimport (
    block_at, next_bytes, next_span, next_u8, next_u16, parsed_name, reject_class, reject_format,
    require_tag, reserve_space, tag_at,
)
from pyjvm.classfile.versions cimport JAVA_7, JAVA_8, JAVA_9, JAVA_11
from pyjvm.system.containers cimport text_hash
from pyjvm.system.types cimport u8, u16, u32, u64

cdef enum:  # JVMS 5.4.3.5
    REF_GET_FIELD = 1
    REF_PUT_STATIC = 4
    REF_INVOKE_STATIC = 6
    REF_INVOKE_SPECIAL = 7
    REF_NEW_INVOKE_SPECIAL = 8
    REF_INVOKE_INTERFACE = 9


cdef inline void read_text(Parser* parser, Constant* constant) noexcept nogil:
    """Moves the text back over half of its length, which makes room for a NUL."""
    cdef u32 length = next_u16(parser), offset = parser.position - 1
    cdef const u8* text = next_bytes(parser, length)
    if parser.checks:
        check_text(parser, text, length)
    cdef u32 hash = text_hash(<const char*>text, length)
    constant.hash_top, constant.first, constant.second = <u8>(hash >> 16), <u16>hash, offset
    (<char*>memmove(block_at(parser, offset), text, length))[length] = 0


cdef void require_version(Parser* parser, u8 tag, u32 major) noexcept nogil:
    if parser.file.major < major:
        reject_format(parser, "Class file version does not support constant tag %u", tag)


cdef void read_rare_constant(Parser* parser, Constant* constant) noexcept nogil:
    cdef u8 tag = constant.tag
    if tag == CONSTANT_INTEGER or tag == CONSTANT_FLOAT:
        constant.second = next_span(parser, sizeof(u32)).offset
    elif tag == CONSTANT_METHOD_HANDLE:
        require_version(parser, tag, JAVA_7)
        constant.first = next_u8(parser)
        constant.second = next_u16(parser)
    elif tag == CONSTANT_METHOD_TYPE:
        require_version(parser, tag, JAVA_7)
        constant.first = next_u16(parser)
    elif tag == CONSTANT_DYNAMIC or tag == CONSTANT_INVOKE_DYNAMIC:
        require_version(parser, tag, JAVA_11 if tag == CONSTANT_DYNAMIC else JAVA_7)
        constant.first = next_u16(parser)
        constant.second = next_u16(parser)
        parser.bootstraps_needed = max(parser.bootstraps_needed, <u32>constant.first + 1)
    elif (tag == CONSTANT_MODULE or tag == CONSTANT_PACKAGE) and parser.file.major >= JAVA_9:
        constant.first = next_u16(parser)
        parser.module_tag = parser.module_tag or tag
    else:
        reject_format(parser, "Unknown constant tag %u", tag)


cdef void read_constants(Parser* parser, u32 count) noexcept nogil:
    cdef u32 table = reserve_space(parser, count * sizeof(Constant))
    cdef Constant* constants = <Constant*>memset(
        block_at(parser, table), 0, count * sizeof(Constant))
    cdef Constant* constant
    cdef u32 index = 1
    cdef u8 tag
    parser.file.constants = table
    parser.file.constant_count = count
    while index < count:
        constant = &constants[index]
        tag = next_u8(parser)
        constant.tag = tag
        if tag == CONSTANT_UTF8:
            read_text(parser, constant)
        elif CONSTANT_FIELD <= tag <= CONSTANT_NAME_AND_TYPE:
            constant.first = next_u16(parser)
            constant.second = next_u16(parser)
        elif tag == CONSTANT_CLASS or tag == CONSTANT_STRING:
            constant.first = next_u16(parser)
        elif tag == CONSTANT_LONG or tag == CONSTANT_DOUBLE:
            if index + 1 == count:
                reject_format(parser, "Invalid constant pool entry %u", index)
            constant.second = next_span(parser, sizeof(u64)).offset
            index += 1
        else:
            read_rare_constant(parser, constant)
        index += 1
        if tag != CONSTANT_UTF8:
            parser.file.resolvable_count = index


cdef void check_index(Parser* parser, u32 index, u8 tag) noexcept nogil:
    require_tag(parser, index, tag, "Invalid constant pool index %u")


cdef void check_handle_index(Parser* parser, u32 index) noexcept nogil:
    cdef const Constant* handle = constant_at(parser.file, index)
    cdef u32 kind = handle.first
    cdef u8 tag = tag_at(parser.file, handle.second)
    cdef const char* wanted = NULL
    if not 0 < handle.second < parser.file.constant_count:
        reject_format(parser, "Invalid constant pool index %u", handle.second)
    if not REF_GET_FIELD <= kind <= REF_INVOKE_INTERFACE:
        reject_format(parser, "Bad method handle kind at constant pool index %u", index)
    if kind <= REF_PUT_STATIC:
        if tag != CONSTANT_FIELD:
            wanted = "a field"
    elif kind == REF_INVOKE_INTERFACE:
        if tag != CONSTANT_INTERFACE_METHOD:
            wanted = "an interface method"
    elif tag != CONSTANT_METHOD and not (
        tag == CONSTANT_INTERFACE_METHOD and parser.file.major >= JAVA_8
        and kind in (REF_INVOKE_STATIC, REF_INVOKE_SPECIAL)
    ):
        wanted = "a method"
    if wanted:
        reject_class(
            parser, "Invalid constant pool index %u in class file %s (not %s)",
            handle.second, parsed_name(parser), wanted,
        )


cdef void check_indexes(Parser* parser, u32 index) noexcept nogil:
    cdef const Constant* constant = constant_at(parser.file, index)
    if constant.tag in (CONSTANT_CLASS, CONSTANT_STRING, CONSTANT_METHOD_TYPE):
        check_index(parser, constant.first, CONSTANT_UTF8)
    elif constant.tag in (CONSTANT_FIELD, CONSTANT_METHOD, CONSTANT_INTERFACE_METHOD):
        check_index(parser, constant.first, CONSTANT_CLASS)
        check_index(parser, constant.second, CONSTANT_NAME_AND_TYPE)
    elif constant.tag == CONSTANT_NAME_AND_TYPE:
        check_index(parser, constant.first, CONSTANT_UTF8)
        check_index(parser, constant.second, CONSTANT_UTF8)
    elif constant.tag in (CONSTANT_DYNAMIC, CONSTANT_INVOKE_DYNAMIC):
        check_index(parser, constant.second, CONSTANT_NAME_AND_TYPE)
    elif constant.tag == CONSTANT_METHOD_HANDLE:
        check_handle_index(parser, index)


cdef void check_name_and_type(Parser* parser, const Constant* constant) noexcept nogil:
    cdef const char* name = text_at(parser.file, constant.first)
    cdef const char* descriptor = text_at(parser.file, constant.second)
    if name[0] == 0 or descriptor[0] == 0:
        reject_class(
            parser, "Illegal zero length constant pool entry at %d in class %s",
            constant.first if descriptor[0] else constant.second, parsed_name(parser),
        )
    if descriptor[0] == c'(':
        check_method_name(parser, name)
        check_method_descriptor(parser, name, descriptor)
    else:
        check_field_name(parser, name)
        check_field_descriptor(parser, name, descriptor)


cdef void reject_member_name(Parser* parser, u32 member, const char* kind) noexcept nogil:
    cdef u32 name = constant_at(parser.file, constant_at(parser.file, member).second).first
    reject_format(parser, "Bad %s name at constant pool index %u", kind, name)


cdef void check_member(Parser* parser, u32 index, u8 tag) noexcept nogil:
    """The descriptor's grammar may not have been checked yet."""
    cdef const char* name = member_name_at(parser.file, index)
    cdef const Constant* pair = constant_at(parser.file, constant_at(parser.file, index).second)
    cdef const char* descriptor = text_at(parser.file, pair.second)
    if tag == CONSTANT_FIELD or tag == CONSTANT_DYNAMIC:
        if descriptor[0] == c'(':
            if tag == CONSTANT_FIELD:
                reject_descriptor(parser, "Field", name, descriptor)
            reject_descriptor(parser, "CONSTANT_Dynamic", name, descriptor)
    elif descriptor[0] != c'(':
        reject_descriptor(parser, "Method", name, descriptor)
    elif tag == CONSTANT_METHOD and name[0] == c'<':
        if strcmp(name, "<init>"):
            reject_member_name(parser, index, "method")
        if descriptor[strlen(descriptor) - 1] != c'V':
            reject_descriptor(parser, "Method", name, descriptor)


cdef void check_handle_name(Parser* parser, const Constant* handle) noexcept nogil:
    cdef bint constructs = strcmp(member_name_at(parser.file, handle.second), "<init>") == 0
    if handle.first == REF_NEW_INVOKE_SPECIAL:
        if not constructs:
            reject_member_name(parser, handle.second, "constructor")
    elif constructs and REF_PUT_STATIC < handle.first < REF_INVOKE_INTERFACE:
        reject_member_name(parser, handle.second, "method")


cdef void check_names(Parser* parser, u32 index) noexcept nogil:
    cdef const Constant* constant = constant_at(parser.file, index)
    if constant.tag == CONSTANT_CLASS:
        check_class_name(parser, text_at(parser.file, constant.first))
    elif constant.tag == CONSTANT_NAME_AND_TYPE:
        check_name_and_type(parser, constant)
    elif constant.tag in (
        CONSTANT_FIELD, CONSTANT_METHOD, CONSTANT_INTERFACE_METHOD, CONSTANT_DYNAMIC,
        CONSTANT_INVOKE_DYNAMIC,
    ):
        check_member(parser, index, constant.tag)
    elif constant.tag == CONSTANT_METHOD_HANDLE:
        check_handle_name(parser, constant)
    elif constant.tag == CONSTANT_METHOD_TYPE:
        check_method_descriptor(parser, "type", text_at(parser.file, constant.first))


cdef public void parse_constant_pool(Parser* parser) noexcept nogil:
    cdef u32 index, count = next_u16(parser)
    if count == 0:
        reject_format(parser, "Illegal constant pool size %u", count)
    read_constants(parser, count)
    if parser.checks and not parser.module_tag:
        for index in range(1, count):
            check_indexes(parser, index)
        for index in range(1, count):
            check_names(parser, index)
