"""The attributes that end a class file: nesting, records, sealing and bootstrap methods."""

from libc.string cimport memset

from pyjvm.classfile.attributes cimport (
    BOOTSTRAP_METHODS, ENCLOSING_METHOD, INNER_CLASSES, NEST_HOST, NEST_MEMBERS, OF_CLASS,
    OF_COMPONENT, PERMITTED_SUBCLASSES, RECORD, SOURCE_DEBUG_EXTENSION, SOURCE_FILE, SYNTHETIC,
    Attributes, attribute_name, has_seen, next_attribute, parse_common_attribute, require_single,
    start_attributes,
)
from pyjvm.classfile.format cimport (
    ACC_FINAL, ACC_SYNTHETIC, CONSTANT_CLASS, CONSTANT_DYNAMIC, CONSTANT_INTEGER,
    CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_TYPE, CONSTANT_NAME_AND_TYPE, CONSTANT_STRING,
    CONSTANT_UTF8, ComponentInfo, Span, class_name_at, text_at,
)
from pyjvm.classfile.modifiers cimport checked_class_access
from pyjvm.classfile.names cimport check_field_descriptor, check_field_name
from pyjvm.classfile.reader cimport (
    block_at, expect_bytes, next_bytes, next_index, next_optional_index, next_span, next_u16,
    parsed_name, reject_class, reject_format, require_tag, reserve_space, span_since, start_tally,
    tag_at, tally_key,
)
from pyjvm.classfile.versions cimport JAVA_5
from pyjvm.system.types cimport u8, u16, u32, u64

cdef enum:
    INNER_CLASS_SIZE = 8
    LEAST_BOOTSTRAP_SIZE = 4


cdef void require_length(
    Parser* parser, const Attributes* attributes, u32 length
) noexcept nogil:
    if attributes.length != length:
        reject_format(parser, "Wrong %s attribute length", attribute_name(attributes.kind))


cdef u64 check_inner_class(Parser* parser) noexcept nogil:
    """Returns a key that equal entries share."""
    cdef u64 inner = next_index(
        parser, CONSTANT_CLASS, "inner_class_info_index %u has bad constant type"
    )
    cdef u64 outer = next_optional_index(
        parser, CONSTANT_CLASS, "outer_class_info_index %u has bad constant type"
    )
    if outer and class_name_at(parser.file, outer)[0] == c'[':
        reject_format(parser, "Outer class is an array class")
    cdef u64 name = next_optional_index(
        parser, CONSTANT_UTF8, "inner_name_index %u has bad constant type"
    )
    if inner == outer:
        reject_format(parser, "Class is both outer and inner class")
    cdef u64 access = checked_class_access(parser, next_u16(parser), True)
    return inner << 48 | outer << 32 | name << 16 | access


cdef void parse_inner_classes(Parser* parser, const Attributes* attributes) noexcept nogil:
    """Before Java 5, neither duplicates nor a wrong length were errors."""
    cdef Span body = next_span(parser, attributes.length)
    parser.file.inner_classes = body
    if not parser.checks:
        return
    parser.position = body.offset
    cdef bint has_duplicate = False
    cdef u32 count = next_u16(parser)
    expect_bytes(parser, count * INNER_CLASS_SIZE)
    start_tally(parser, count)
    for _ in range(count):
        has_duplicate |= tally_key(parser, check_inner_class(parser)) > 0
    parser.file.inner_classes = span_since(parser, body.offset)
    if parser.file.major >= JAVA_5:
        if has_duplicate:
            reject_format(parser, "Duplicate entry in InnerClasses attribute")
        require_length(parser, attributes, parser.position - body.offset)
    parser.position = body.offset + body.length


cdef Span parse_enclosing_method(Parser* parser, u32 length) noexcept nogil:
    if length != 4:
        reject_format(parser, "Wrong EnclosingMethod attribute length %u", length)
    cdef u32 start = parser.position, owner = next_u16(parser)
    if owner == 0:
        reject_format(parser, "Invalid class index in EnclosingMethod attribute")
    require_tag(
        parser, owner, CONSTANT_CLASS,
        "Invalid or out-of-bounds class index in EnclosingMethod attribute",
    )
    next_optional_index(
        parser, CONSTANT_NAME_AND_TYPE,
        "Invalid or out-of-bounds method index in EnclosingMethod attribute",
    )
    return span_since(parser, start)


cdef Span parse_class_list(
    Parser* parser, const Attributes* attributes, const char* complaint
) noexcept nogil:
    cdef u32 start = parser.position, count = next_u16(parser)
    expect_bytes(parser, 2 * count)
    for _ in range(count):
        next_index(parser, CONSTANT_CLASS, complaint)
    require_length(parser, attributes, parser.position - start)
    return span_since(parser, start)


cdef void parse_nest(Parser* parser, const Attributes* attributes) noexcept nogil:
    if attributes.kind == NEST_MEMBERS:
        if has_seen(attributes, NEST_HOST):
            reject_format(parser, "Conflicting NestHost and NestMembers attributes")
        parser.file.nest_members = parse_class_list(
            parser, attributes, "Nest member class_info_index %u has bad constant type"
        )
        return
    if has_seen(attributes, NEST_MEMBERS):
        reject_format(parser, "Conflicting NestMembers and NestHost attributes")
    require_length(parser, attributes, 2)
    parser.file.nest_host = next_index(
        parser, CONSTANT_CLASS, "Nest-host class_info_index %u has bad constant type"
    )


cdef void parse_component(Parser* parser, ComponentInfo* component) noexcept nogil:
    component.name = next_index(
        parser, CONSTANT_UTF8, "Invalid constant pool index %u for name in Record attribute"
    )
    cdef const char* name = text_at(parser.file, component.name)
    check_field_name(parser, name)
    component.descriptor = next_index(
        parser, CONSTANT_UTF8, "Invalid constant pool index %u for descriptor in Record attribute"
    )
    check_field_descriptor(parser, name, text_at(parser.file, component.descriptor))
    cdef Attributes attributes = start_attributes(parser, OF_COMPONENT)
    while next_attribute(parser, &attributes):
        parse_common_attribute(parser, &attributes, &component.annotated)


cdef void parse_record(Parser* parser, u32 length) noexcept nogil:
    cdef u32 i, start = parser.position, count = next_u16(parser)
    cdef u32 table = reserve_space(parser, count * sizeof(ComponentInfo))
    cdef ComponentInfo* components = <ComponentInfo*>block_at(parser, table)
    memset(components, 0, count * sizeof(ComponentInfo))
    parser.file.is_record = True
    parser.file.components = table
    parser.file.component_count = count
    for i in range(count):
        parse_component(parser, &components[i])
    if length != parser.position - start:
        reject_format(parser, "Record attribute has wrong length")


cdef bint is_loadable(u8 tag) noexcept nogil:
    return CONSTANT_INTEGER <= tag <= CONSTANT_STRING or tag in (
        CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_TYPE, CONSTANT_DYNAMIC
    )


cdef void parse_bootstrap_method(Parser* parser, u32 end) noexcept nogil:
    expect_bytes(parser, LEAST_BOOTSTRAP_SIZE)
    next_index(parser, CONSTANT_METHOD_HANDLE, "bootstrap_method_index %u has bad constant type")
    cdef u16 argument, count = next_u16(parser)
    if parser.position + 2 * count > end:
        reject_class(
            parser,
            "Invalid BootstrapMethods num_bootstrap_methods. The total amount of space reserved "
            "for the BootstrapMethod attribute was not sufficient",
        )
    for _ in range(count):
        argument = next_u16(parser)
        if not is_loadable(tag_at(parser.file, argument)):
            reject_format(parser, "argument_index %u has bad constant type", argument)


cdef void parse_bootstrap_methods(Parser* parser, u32 length) noexcept nogil:
    if length < 2:
        reject_format(parser, "Invalid BootstrapMethods attribute length %u", length)
    expect_bytes(parser, length)
    cdef u32 i, end = parser.position + length, count = next_u16(parser)
    if count < parser.bootstraps_needed:
        reject_format(parser, "Short length on BootstrapMethods")
    cdef u32 table = reserve_space(parser, count * sizeof(u32))
    parser.file.bootstraps = table
    parser.file.bootstrap_count = count
    for i in range(count):
        (<u32*>block_at(parser, table))[i] = parser.position
        parse_bootstrap_method(parser, end)
    if parser.position != end:
        reject_format(parser, "Bad length on BootstrapMethods")


cdef void parse_class_attribute(Parser* parser, Attributes* attributes) noexcept nogil:
    if attributes.kind not in (
        SOURCE_FILE, SOURCE_DEBUG_EXTENSION, INNER_CLASSES, ENCLOSING_METHOD, NEST_HOST,
        NEST_MEMBERS, RECORD, PERMITTED_SUBCLASSES, BOOTSTRAP_METHODS,
    ):
        parse_common_attribute(parser, attributes, &parser.file.annotated)
        return
    require_single(parser, attributes)
    if attributes.kind == SOURCE_FILE:
        require_length(parser, attributes, 2)
        parser.file.source_file = next_index(
            parser, CONSTANT_UTF8, "Invalid SourceFile attribute at constant pool index %u"
        )
    elif attributes.kind == INNER_CLASSES:
        parse_inner_classes(parser, attributes)
    elif attributes.kind == ENCLOSING_METHOD:
        parser.file.enclosing_method = parse_enclosing_method(parser, attributes.length)
    elif attributes.kind in (NEST_HOST, NEST_MEMBERS):
        parse_nest(parser, attributes)
    elif attributes.kind == RECORD:
        parse_record(parser, attributes.length)
    elif attributes.kind == PERMITTED_SUBCLASSES:
        if parser.file.access & ACC_FINAL:
            reject_class(
                parser, "PermittedSubclasses attribute in final class file %s", parsed_name(parser)
            )
        parser.file.permitted_subclasses = parse_class_list(
            parser, attributes, "Permitted subclass class_info_index %u has bad constant type"
        )
    elif attributes.kind == BOOTSTRAP_METHODS:
        parse_bootstrap_methods(parser, attributes.length)
    else:
        next_bytes(parser, attributes.length)


cdef public void parse_class_attributes(Parser* parser) noexcept nogil:
    cdef Attributes attributes = start_attributes(parser, OF_CLASS)
    while next_attribute(parser, &attributes):
        parse_class_attribute(parser, &attributes)
    if parser.bootstraps_needed and not has_seen(&attributes, BOOTSTRAP_METHODS):
        reject_format(parser, "Missing BootstrapMethods attribute")
    if has_seen(&attributes, SYNTHETIC):
        parser.file.access |= ACC_SYNTHETIC
