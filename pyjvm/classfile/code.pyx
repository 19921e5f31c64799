"""The Code attribute and the tables in it. The instructions are the verifier's to check."""

from pyjvm.classfile.attributes cimport (
    LINE_NUMBER_TABLE, LOCAL_VARIABLE_TABLE, LOCAL_VARIABLE_TYPE_TABLE, OF_CODE, STACK_MAP_TABLE,
    AttributeKind, Attributes, attribute_name, next_attribute, require_single, start_attributes,
)
from pyjvm.classfile.debug_tables cimport (
    LINE_ENTRY_SIZE, VARIABLE_ENTRY_SIZE, Entries, LocalVariable, entries_of, next_entry,
    read_variable,
)
from pyjvm.classfile.descriptors cimport type_slots
from pyjvm.classfile.format cimport CONSTANT_CLASS, CONSTANT_UTF8, HandlerInfo, read_u16, text_at
from pyjvm.classfile.names cimport check_field_descriptor, check_field_name
from pyjvm.classfile.reader cimport (
    block_at, expect_bytes, next_bytes, next_optional_index, next_span, next_u16, next_u32,
    parsed_name, reject_class, reject_format, reserve_space, span_since, start_tally, tag_at,
    tally_key,
)
from pyjvm.classfile.versions cimport JAVA_5
from pyjvm.system.types cimport u64


cdef void parse_handlers(Parser* parser, MethodInfo* method) noexcept nogil:
    method.handler_count = next_u16(parser)
    if method.handler_count == 0:
        return
    expect_bytes(parser, method.handler_count * sizeof(HandlerInfo))
    method.handlers = reserve_space(parser, method.handler_count * sizeof(HandlerInfo))
    cdef HandlerInfo* handler = <HandlerInfo*>block_at(parser, method.handlers)
    for _ in range(method.handler_count):
        handler.start = next_u16(parser)
        handler.end = next_u16(parser)
        handler.target = next_u16(parser)
        if not handler.start < handler.end <= method.code.length:
            reject_format(parser, "Illegal exception table range")
        if handler.target >= method.code.length:
            reject_format(parser, "Illegal exception table handler")
        handler.catch_type = next_optional_index(
            parser, CONSTANT_CLASS, "Catch type in exception table has bad constant type"
        )
        handler += 1


cdef void check_line_numbers(Parser* parser, const MethodInfo* method, u32 length) noexcept nogil:
    cdef u32 count = next_u16(parser)
    if length != 2 + count * LINE_ENTRY_SIZE:
        reject_format(parser, "LineNumberTable attribute has wrong length")
    expect_bytes(parser, count * LINE_ENTRY_SIZE)
    for _ in range(count):
        if read_u16(next_bytes(parser, LINE_ENTRY_SIZE)) >= method.code.length:
            reject_format(parser, "Invalid pc in LineNumberTable")


cdef void check_variable(
    Parser* parser, const MethodInfo* method, LocalVariable variable, AttributeKind kind
) noexcept nogil:
    cdef const char* table = attribute_name(kind)
    if variable.start >= method.code.length:
        reject_format(parser, "Invalid start_pc %u in %s", variable.start, table)
    if <u32>variable.start + variable.length > method.code.length:
        reject_format(parser, "Invalid length %u in %s", variable.length, table)
    if tag_at(parser.file, variable.name) != CONSTANT_UTF8:
        reject_format(parser, "Name index %u in %s has bad constant type", variable.name, table)
    if tag_at(parser.file, variable.descriptor) != CONSTANT_UTF8:
        reject_format(
            parser, "Signature index %u in %s has bad constant type", variable.descriptor, table
        )
    cdef const char* name = text_at(parser.file, variable.name)
    cdef const char* descriptor = text_at(parser.file, variable.descriptor)
    cdef u32 last_slot = variable.slot
    check_field_name(parser, name)
    if kind == LOCAL_VARIABLE_TABLE:
        check_field_descriptor(parser, name, descriptor)
        last_slot += type_slots(descriptor[0]) - 1
    if last_slot >= method.max_locals:
        reject_format(parser, "Invalid index %u in %s", variable.slot, table)


cdef u32 check_variables(
    Parser* parser, const MethodInfo* method, const Attributes* attributes
) noexcept nogil:
    """Returns how many there are."""
    cdef u32 count = next_u16(parser)
    if attributes.length != 2 + count * VARIABLE_ENTRY_SIZE:
        reject_format(parser, "%s has wrong length", attribute_name(attributes.kind))
    expect_bytes(parser, count * VARIABLE_ENTRY_SIZE)
    for _ in range(count):
        check_variable(
            parser, method, read_variable(next_bytes(parser, VARIABLE_ENTRY_SIZE)), attributes.kind
        )
    return count


cdef u32 tally_variable(Parser* parser, LocalVariable variable) noexcept nogil:
    cdef u64 scope = <u64>variable.start << 16 | variable.length
    return tally_key(parser, (scope << 16 | variable.name) << 16 | variable.slot)


cdef void match_variables(Parser* parser, const MethodInfo* method, u32 count) noexcept nogil:
    """Each variable is listed once, and has at most one generic type."""
    cdef LocalVariable variable
    cdef Entries entries = entries_of(parser.file, method, LOCAL_VARIABLE_TABLE)
    cdef u32 listed
    start_tally(parser, count + 1)
    while next_entry(&entries):
        variable = read_variable(entries.entry)
        if tally_variable(parser, variable):
            reject_format(
                parser, "Duplicated LocalVariableTable attribute entry for '%s'",
                text_at(parser.file, variable.name),
            )
    entries = entries_of(parser.file, method, LOCAL_VARIABLE_TYPE_TABLE)
    while next_entry(&entries):
        variable = read_variable(entries.entry)
        listed = tally_variable(parser, variable)
        if listed == 0:
            reject_class(
                parser, "LVTT entry for '%s' in class file %s does not match any LVT entry",
                text_at(parser.file, variable.name), parsed_name(parser),
            )
        if listed > 1:
            reject_format(
                parser, "Duplicated LocalVariableTypeTable attribute entry for '%s'",
                text_at(parser.file, variable.name),
            )


cdef u32 parse_code_attributes(Parser* parser, MethodInfo* method) noexcept nogil:
    """Returns the number of local variables that were checked."""
    cdef u32 start = parser.position, variables = 0
    cdef Attributes attributes = start_attributes(parser, OF_CODE)
    while next_attribute(parser, &attributes):
        if attributes.kind == STACK_MAP_TABLE:
            require_single(parser, &attributes)
            method.stack_map = next_span(parser, attributes.length)
        elif parser.checks and attributes.kind == LINE_NUMBER_TABLE:
            check_line_numbers(parser, method, attributes.length)
        elif parser.checks and attributes.kind == LOCAL_VARIABLE_TABLE:
            variables += check_variables(parser, method, &attributes)
        elif parser.checks and attributes.kind == LOCAL_VARIABLE_TYPE_TABLE:
            check_variables(parser, method, &attributes)
        else:
            next_bytes(parser, attributes.length)
    method.code_attributes = span_since(parser, start)
    return variables


cdef public void parse_code(
    Parser* parser, MethodInfo* method, u32 length, u32 argument_slots
) noexcept nogil:
    cdef u32 start = parser.position
    method.max_stack = next_u16(parser)
    method.max_locals = next_u16(parser)
    cdef u32 code_length = next_u32(parser)
    if argument_slots > method.max_locals:
        reject_format(parser, "Arguments can't fit into locals")
    if not 0 < code_length <= MAX_CODE_LENGTH:
        reject_format(parser, "Invalid method Code length %u", code_length)
    method.code = next_span(parser, code_length)
    parse_handlers(parser, method)
    cdef u32 variables = parse_code_attributes(parser, method)
    if parser.position - start != length:
        reject_format(parser, "Code segment has wrong length")
    if variables and parser.file.major >= JAVA_5:
        match_variables(parser, method, variables)
