"""Interfaces, fields (JVMS 4.5) and methods (JVMS 4.6)."""

from libc.string cimport memcpy, memset, strcmp

from pyjvm.classfile.attributes cimport (
    ANNOTATION_DEFAULT, CODE, CONSTANT_VALUE, EXCEPTIONS, INVISIBLE_PARAMETER_ANNOTATIONS,
    METHOD_PARAMETERS, OF_FIELD, OF_METHOD, PARAMETER_ANNOTATIONS, SYNTHETIC, Attributes, has_seen,
    next_attribute, parse_common_attribute, require_single, start_attributes,
)
from pyjvm.classfile.code cimport parse_code
from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_INTERFACE, ACC_NATIVE, ACC_STATIC, ACC_SYNTHETIC, CONSTANT_CLASS,
    CONSTANT_DOUBLE, CONSTANT_FLOAT, CONSTANT_INTEGER, CONSTANT_LONG, CONSTANT_STRING,
    CONSTANT_UTF8, ClassFile, FieldInfo, MethodInfo, Span, constant_at, file_at, result_type,
    text_at, text_hash_at,
)
from pyjvm.classfile.marks cimport annotation_marks
from pyjvm.classfile.modifiers cimport checked_field_access, checked_method_access
from pyjvm.classfile.names cimport (
    MAX_ARGUMENT_SLOTS, check_field_descriptor, check_field_name, check_method_descriptor,
    check_method_name, reject_descriptor,
)
from pyjvm.classfile.reader cimport (
    block_at, expect_bytes, next_bytes, next_index, next_span, next_u8, next_u16, parsed_name,
    reject_class, reject_format, reserve_space, span_since, start_tally, tag_at, tally_key,
)
from pyjvm.classfile.versions cimport JAVA_7
from pyjvm.system.types cimport u8, u16, u32, u64

cdef enum:
    MEMBER_HEADER_SIZE = 8

# How a FieldInfo and a MethodInfo both start.
cdef struct Member:
    u16 access
    u16 marks
    u16 name
    u16 descriptor


cdef inline bint same_text(const ClassFile* file, u32 one, u32 other) noexcept nogil:
    return strcmp(text_at(file, one), text_at(file, other)) == 0


cdef void check_unique_interfaces(Parser* parser) noexcept nogil:
    cdef const ClassFile* file = parser.file
    cdef const u16* interfaces = <const u16*>file_at(file, file.interfaces)
    cdef u32 i, earlier, name
    start_tally(parser, file.interface_count)
    for i in range(file.interface_count):
        name = constant_at(file, interfaces[i]).first
        if tally_key(parser, text_hash_at(file, name)):
            for earlier in range(i):
                if same_text(file, name, constant_at(file, interfaces[earlier]).first):
                    reject_format(parser, 'Duplicate interface name "%s"', text_at(file, name))


cdef public void parse_interfaces(Parser* parser) noexcept nogil:
    cdef u32 i, count = next_u16(parser)
    cdef u32 table = reserve_space(parser, count * sizeof(u16))
    cdef u16* interfaces = <u16*>block_at(parser, table)
    parser.file.interfaces = table
    parser.file.interface_count = count
    for i in range(count):
        interfaces[i] = next_index(
            parser, CONSTANT_CLASS, "Interface name has bad constant pool index %u"
        )
        if text_at(parser.file, constant_at(parser.file, interfaces[i]).first)[0] == c'[':
            reject_format(parser, "Bad interface name")
    if parser.checks and count > 1:
        check_unique_interfaces(parser)


cdef void check_unique_members(
    Parser* parser, const char* kind, u32 table, u32 count, u32 size
) noexcept nogil:
    cdef const ClassFile* file = parser.file
    cdef const Member* member
    cdef const Member* other
    cdef u32 i, earlier
    cdef u64 key
    start_tally(parser, count)
    for i in range(count):
        member = <const Member*>file_at(file, table + i * size)
        key = <u64>text_hash_at(file, member.name) << 32 | text_hash_at(file, member.descriptor)
        if not tally_key(parser, key):
            continue
        for earlier in range(i):
            other = <const Member*>file_at(file, table + earlier * size)
            if same_text(file, member.name, other.name) and same_text(
                file, member.descriptor, other.descriptor
            ):
                reject_format(
                    parser, 'Duplicate %s name "%s" with signature "%s"',
                    kind, text_at(file, member.name), text_at(file, member.descriptor),
                )


cdef u8 number_tag(char code) noexcept nogil:
    if code == c'J':
        return CONSTANT_LONG
    if code == c'F':
        return CONSTANT_FLOAT
    return CONSTANT_DOUBLE if code == c'D' else CONSTANT_INTEGER


cdef u16 parse_constant_value(Parser* parser, u32 length, const char* descriptor) noexcept nogil:
    if length != 2:
        reject_format(parser, "Invalid ConstantValue field attribute length %u", length)
    cdef u16 index = next_u16(parser)
    if not 0 < index < parser.file.constant_count:
        reject_format(parser, "Bad initial value index %u in ConstantValue attribute", index)
    if descriptor[0] == c'[':
        reject_format(parser, "Unable to set initial value %u", index)
    if descriptor[0] == c'L':
        if tag_at(parser.file, index) != CONSTANT_STRING or strcmp(
            descriptor, "Ljava/lang/String;"
        ):
            reject_format(parser, "Bad string initial value")
    elif tag_at(parser.file, index) != number_tag(descriptor[0]):
        reject_format(parser, "Inconsistent constant value type")
    return index


cdef void parse_field(Parser* parser, FieldInfo* field) noexcept nogil:
    expect_bytes(parser, MEMBER_HEADER_SIZE)
    field.access = checked_field_access(parser, next_u16(parser))
    field.name = next_index(parser, CONSTANT_UTF8, "Invalid constant pool index %u for field name")
    cdef const char* name = text_at(parser.file, field.name)
    if parser.checks:
        check_field_name(parser, name)
    field.descriptor = next_index(
        parser, CONSTANT_UTF8, "Invalid constant pool index %u for field signature"
    )
    cdef const char* descriptor = text_at(parser.file, field.descriptor)
    if parser.checks:
        check_field_descriptor(parser, name, descriptor)
    cdef Attributes attributes = start_attributes(parser, OF_FIELD)
    while next_attribute(parser, &attributes):
        if attributes.kind == CONSTANT_VALUE and field.access & ACC_STATIC:
            require_single(parser, &attributes)
            field.constant_value = parse_constant_value(parser, attributes.length, descriptor)
        else:
            parse_common_attribute(parser, &attributes, &field.annotated)
    if has_seen(&attributes, SYNTHETIC):
        field.access |= ACC_SYNTHETIC
    if field.annotated.annotations.offset:
        field.marks = annotation_marks(parser.file, field.annotated.annotations)


cdef public void parse_fields(Parser* parser) noexcept nogil:
    cdef u32 i, count = next_u16(parser)
    cdef u32 table = reserve_space(parser, count * sizeof(FieldInfo))
    cdef FieldInfo* fields = <FieldInfo*>block_at(parser, table)
    memset(fields, 0, count * sizeof(FieldInfo))
    parser.file.fields = table
    parser.file.field_count = count
    for i in range(count):
        parse_field(parser, &fields[i])
    if parser.checks and count > 1:
        check_unique_members(parser, "field", table, count, sizeof(FieldInfo))


cdef u32 check_signature(Parser* parser, const MethodInfo* method) noexcept nogil:
    """Returns the number of local variables that the arguments take."""
    cdef const char* name = text_at(parser.file, method.name)
    cdef const char* descriptor = text_at(parser.file, method.descriptor)
    cdef bint is_constructor = strcmp(name, "<init>") == 0
    if is_constructor and parser.file.access & ACC_INTERFACE:
        reject_class(
            parser, "Interface cannot have a method named <init>, class file %s",
            parsed_name(parser),
        )
    cdef u32 slots = check_method_descriptor(parser, name, descriptor)
    if name[0] == c'<' and (
        result_type(descriptor)[0] != c'V'
        or (slots and not is_constructor and parser.file.major >= JAVA_7)
    ):
        reject_descriptor(parser, "Method", name, descriptor)
    slots += not method.access & ACC_STATIC
    if slots > MAX_ARGUMENT_SLOTS:
        reject_format(parser, "Too many arguments in method signature")
    return slots


cdef Span parse_exceptions(Parser* parser, u32 length) noexcept nogil:
    cdef u32 start = parser.position, count = next_u16(parser)
    expect_bytes(parser, 2 * count)
    for _ in range(count):
        next_index(parser, CONSTANT_CLASS, "Exception name has bad type at constant pool %u")
    if length != parser.position - start:
        reject_format(parser, "Exceptions attribute has wrong length")
    return span_since(parser, start)


cdef Span parse_parameters(Parser* parser, u32 length) noexcept nogil:
    cdef u32 start = parser.position, count = next_u8(parser)
    if length != 1 + 4 * count:
        reject_class(
            parser, "Invalid MethodParameters method attribute length %u in class file", length
        )
    next_bytes(parser, 4 * count)
    return span_since(parser, start)


cdef void parse_method_attribute(
    Parser* parser, Attributes* attributes, MethodInfo* method, u32 argument_slots
) noexcept nogil:
    if attributes.kind not in (
        CODE, EXCEPTIONS, METHOD_PARAMETERS, PARAMETER_ANNOTATIONS,
        INVISIBLE_PARAMETER_ANNOTATIONS, ANNOTATION_DEFAULT,
    ):
        parse_common_attribute(parser, attributes, &method.annotated)
        return
    require_single(parser, attributes)
    if attributes.kind == CODE:
        if method.access & (ACC_NATIVE | ACC_ABSTRACT):
            reject_format(parser, "Code attribute in native or abstract methods")
        parse_code(parser, method, attributes.length, argument_slots)
    elif attributes.kind == EXCEPTIONS:
        method.exceptions = parse_exceptions(parser, attributes.length)
    elif attributes.kind == METHOD_PARAMETERS:
        method.parameters = parse_parameters(parser, attributes.length)
    elif attributes.kind == PARAMETER_ANNOTATIONS:
        method.parameter_annotations = next_span(parser, attributes.length)
    elif attributes.kind == ANNOTATION_DEFAULT:
        method.annotation_default = next_span(parser, attributes.length)
    else:
        next_bytes(parser, attributes.length)


cdef void parse_method(Parser* parser, MethodInfo* method) noexcept nogil:
    expect_bytes(parser, MEMBER_HEADER_SIZE)
    cdef u16 access = next_u16(parser)
    method.name = next_index(
        parser, CONSTANT_UTF8, "Illegal constant pool index %u for method name"
    )
    if parser.checks:
        check_method_name(parser, text_at(parser.file, method.name))
    method.descriptor = next_index(
        parser, CONSTANT_UTF8, "Illegal constant pool index %u for method signature"
    )
    method.access = checked_method_access(parser, access, text_at(parser.file, method.name))
    cdef u32 argument_slots = check_signature(parser, method) if parser.checks else 0
    cdef Attributes attributes = start_attributes(parser, OF_METHOD)
    while next_attribute(parser, &attributes):
        parse_method_attribute(parser, &attributes, method, argument_slots)
    if not method.code.offset and not method.access & (ACC_NATIVE | ACC_ABSTRACT):
        reject_format(parser, "Absent Code attribute in method that is not native or abstract")
    if has_seen(&attributes, SYNTHETIC):
        method.access |= ACC_SYNTHETIC
    if method.annotated.annotations.offset:
        method.marks = annotation_marks(parser.file, method.annotated.annotations)


cdef public void parse_methods(Parser* parser) noexcept nogil:
    cdef u32 i, count = next_u16(parser)
    cdef u32 table = reserve_space(parser, count * sizeof(MethodInfo))
    cdef MethodInfo method  # not in the block, which a table of handlers may move
    parser.file.methods = table
    parser.file.method_count = count
    for i in range(count):
        memset(&method, 0, sizeof(method))
        parse_method(parser, &method)
        memcpy(block_at(parser, table + i * sizeof(method)), &method, sizeof(method))
    if parser.checks and count > 1:
        check_unique_members(parser, "method", table, count, sizeof(MethodInfo))
