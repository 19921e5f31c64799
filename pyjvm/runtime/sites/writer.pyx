"""Writes small class files (JVMS 4), and defines them as hidden classes."""

from bytecodes cimport (
    BC_ILOAD,
    BC_INVOKEDYNAMIC,
    BC_INVOKEINTERFACE,
    BC_IRETURN,
    BC_LDC_W,
    BC_RETURN,
    BC_TABLESWITCH,
)
from libc.stdint cimport UINT16_MAX
from libc.stdlib cimport free
from libc.string cimport memset, strchr, strlen

from pyjvm.classfile.format cimport (
    ACC_FINAL,
    ACC_NATIVE,
    ACC_SUPER,
    ACC_SYNTHETIC,
    CONSTANT_CLASS,
    CONSTANT_INTEGER,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_METHOD,
    CONSTANT_METHOD_HANDLE,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_STRING,
    CONSTANT_UTF8,
    skip_type,
)
from pyjvm.runtime.bootstraps cimport REF_INVOKE_STATIC
from pyjvm.runtime.classes cimport Definition, define_class
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.sites.linkers cimport (
    CONCATENATION_BOOTSTRAP,
    CONCATENATION_DESCRIPTOR,
    CONCATENATION_FACTORY,
)
from pyjvm.system.buffer cimport buffer_append, buffer_u8, buffer_u16, buffer_u32, empty_buffer
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.memory cimport fatal
from pyjvm.system.types cimport u8
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from "<stdio.h>" nogil:
    int vasprintf(char** text, const char* format, va_list arguments)

cdef enum:
    MAJOR_VERSION = 69
    CODE_OVERHEAD = 12  # the length of a Code attribute, less its bytecode
    SWITCH_HEADER_WORDS = 3  # the default, the lowest value and the highest


cdef public const char* written(ClassWriter* writer, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    cdef char* text
    va_start(arguments, format)
    if vasprintf(&text, format, arguments) < 0:
        fatal("out of C memory")
    va_end(arguments)
    vector_append(&writer.texts, text)
    return text


cdef public const char* first_type(ClassWriter* writer, const char* descriptor) noexcept nogil:
    return written(writer, "%.*s", <int>(skip_type(descriptor) - descriptor), descriptor)


cdef public u32 slots_of_parameters(const char* descriptor) noexcept nogil:
    cdef u32 slots = 0
    descriptor += 1
    while descriptor[0] != c')':
        slots += 2 if descriptor[0] in b"JD" else 1
        descriptor = skip_type(descriptor)
    return slots


# ---- The constant pool. Each function gives the index of a new constant.

cdef u32 start_constant(ClassWriter* writer, int tag) noexcept nogil:
    buffer_u8(&writer.constants.bytes, tag)
    writer.constants.count += 1
    return writer.constants.count - 1


cdef u32 text_constant(ClassWriter* writer, const char* text) noexcept nogil:
    cdef u32 index = start_constant(writer, CONSTANT_UTF8)
    writer.overflowed |= strlen(text) > UINT16_MAX
    buffer_u16(&writer.constants.bytes, strlen(text))
    buffer_append(&writer.constants.bytes, text, strlen(text))
    return index


cdef u32 named_constant(ClassWriter* writer, int tag, const char* text) noexcept nogil:
    cdef u32 name = text_constant(writer, text), index = start_constant(writer, tag)
    buffer_u16(&writer.constants.bytes, name)
    return index


cdef u32 class_constant(ClassWriter* writer, const char* name) noexcept nogil:
    if name == writer.name:
        return writer.this_class
    return named_constant(writer, CONSTANT_CLASS, name)


cdef u32 pair_constant(ClassWriter* writer, int tag, u32 first, u32 second) noexcept nogil:
    cdef u32 index = start_constant(writer, tag)
    buffer_u32(&writer.constants.bytes, first << 16 | second)
    return index


cdef u32 member_constant(
    ClassWriter* writer, int tag, u32 owner, const char* name, const char* descriptor
) noexcept nogil:
    cdef u32 first = text_constant(writer, name), second = text_constant(writer, descriptor)
    cdef u32 name_and_type = pair_constant(writer, CONSTANT_NAME_AND_TYPE, first, second)
    return pair_constant(writer, tag, owner, name_and_type)


# ---- The class and its members

cdef public void start_class(ClassWriter* writer, Class* host, const char* suffix) noexcept nogil:
    memset(writer, 0, sizeof(ClassWriter))
    writer.host = host
    writer.constants.count = 1
    writer.name = written(writer, "%s%s", host.name, suffix)
    writer.this_class = named_constant(writer, CONSTANT_CLASS, writer.name)


cdef public void add_interface(ClassWriter* writer, const char* name) noexcept nogil:
    writer.interfaces.count += 1
    buffer_u16(&writer.interfaces.bytes, class_constant(writer, name))


cdef void add_member(
    ClassWriter* writer, Table* table, u32 access, const char* name, const char* descriptor,
    u32 attribute_count,
) noexcept nogil:
    table.count += 1
    buffer_u16(&table.bytes, access)
    buffer_u16(&table.bytes, text_constant(writer, name))
    buffer_u16(&table.bytes, text_constant(writer, descriptor))
    buffer_u16(&table.bytes, attribute_count)


cdef public void add_field(
    ClassWriter* writer, u32 access, const char* name, const char* descriptor
) noexcept nogil:
    add_member(writer, &writer.fields, access, name, descriptor, 0)


cdef public void add_method(
    ClassWriter* writer, u32 access, const char* name, const char* descriptor, u32 max_stack
) noexcept nogil:
    cdef Buffer* out = &writer.methods.bytes
    add_member(writer, &writer.methods, access, name, descriptor, not access & ACC_NATIVE)
    if access & ACC_NATIVE:
        return
    buffer_u16(out, text_constant(writer, "Code"))
    buffer_u32(out, CODE_OVERHEAD + writer.code.length)
    buffer_u16(out, max_stack)
    buffer_u16(out, 1 + slots_of_parameters(descriptor))
    buffer_u32(out, writer.code.length)
    buffer_append(out, writer.code.data, writer.code.length)
    buffer_u32(out, 0)  # no handlers and no attributes
    writer.code.length = 0


cdef void take_table(Buffer* out, Table* table) noexcept nogil:
    buffer_u16(out, table.count)
    buffer_append(out, table.bytes.data, table.bytes.length)
    free(table.bytes.data)


cdef Buffer take_class_file(ClassWriter* writer) noexcept nogil:
    cdef Buffer out = empty_buffer()
    cdef u32 superclass = class_constant(writer, "java/lang/Object")
    cdef u32 attribute = text_constant(writer, "BootstrapMethods")
    buffer_u32(&out, 0xCAFEBABEU)
    buffer_u32(&out, MAJOR_VERSION)
    take_table(&out, &writer.constants)
    buffer_u16(&out, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC)
    buffer_u16(&out, writer.this_class)
    buffer_u16(&out, superclass)
    take_table(&out, &writer.interfaces)
    take_table(&out, &writer.fields)
    take_table(&out, &writer.methods)
    buffer_u16(&out, 1)
    buffer_u16(&out, attribute)
    buffer_u32(&out, 2 + writer.bootstraps.bytes.length)
    take_table(&out, &writer.bootstraps)
    return out


cdef public Class* finish_class(Thread* thread, ClassWriter* writer) noexcept nogil:
    cdef Buffer file = take_class_file(writer)
    cdef Definition definition
    memset(&definition, 0, sizeof(Definition))
    definition.name = writer.name
    definition.data = <u8*>file.data
    definition.size = file.length
    definition.lookup = writer.host
    definition.protection_domain = get_reference(writer.host.shape.mirror, "protectionDomain")
    definition.is_hidden = definition.is_nestmate = True
    definition.is_strong = definition.is_trusted = True
    cdef Class* cls = NULL
    cdef u32 i
    if not writer.overflowed:
        cls = define_class(thread, writer.host.loader, &definition)
    if cls:
        cls.needs_verification = False  # even where the boot classes are verified
    for i in range(writer.texts.count):
        free(writer.texts.items[i])
    vector_release(&writer.texts)
    free(writer.code.data)
    free(file.data)
    return cls


# ---- Bytecode

cdef public void emit(ClassWriter* writer, int bytecode) noexcept nogil:
    buffer_u8(&writer.code, bytecode)


cdef void emit_with_index(ClassWriter* writer, int bytecode, u32 index) noexcept nogil:
    emit(writer, bytecode)
    buffer_u16(&writer.code, index)


cdef public void emit_int(ClassWriter* writer, i32 value) noexcept nogil:
    emit_with_index(writer, BC_LDC_W, start_constant(writer, CONSTANT_INTEGER))
    buffer_u32(&writer.constants.bytes, value)


cdef public void emit_string(ClassWriter* writer, const char* text) noexcept nogil:
    emit_with_index(writer, BC_LDC_W, named_constant(writer, CONSTANT_STRING, text))


cdef public void emit_class(ClassWriter* writer, int bytecode, const char* name) noexcept nogil:
    emit_with_index(writer, bytecode, class_constant(writer, name))


cdef int family_member(int for_int, char type) noexcept nogil:
    """Loads and returns are numbered in the same order of types."""
    cdef const char* order = "IJFDL"
    return for_int + (strchr(order, type) - order if strchr(order, type) else 0)


cdef public u32 emit_load(ClassWriter* writer, char type, u32 slot) noexcept nogil:
    emit(writer, family_member(BC_ILOAD, type))
    buffer_u8(&writer.code, slot)
    return slot + (2 if type in b"JD" else 1)


cdef public void emit_return(ClassWriter* writer, char type) noexcept nogil:
    emit(writer, BC_RETURN if type == c'V' else family_member(BC_IRETURN, type))


cdef public void emit_member(
    ClassWriter* writer, int bytecode, int tag, const char* owner, const char* name,
    const char* descriptor,
) noexcept nogil:
    cdef u32 index = member_constant(writer, tag, class_constant(writer, owner), name, descriptor)
    emit_with_index(writer, bytecode, index)
    if bytecode == BC_INVOKEINTERFACE:
        buffer_u8(&writer.code, 1 + slots_of_parameters(descriptor))
        buffer_u8(&writer.code, 0)


cdef public void emit_call(
    ClassWriter* writer, int bytecode, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    emit_member(writer, bytecode, CONSTANT_METHOD, owner, name, descriptor)


cdef public void emit_concatenation(
    ClassWriter* writer, const char* recipe, const char* descriptor
) noexcept nogil:
    cdef u32 method = member_constant(
        writer, CONSTANT_METHOD, class_constant(writer, CONCATENATION_FACTORY),
        CONCATENATION_BOOTSTRAP, CONCATENATION_DESCRIPTOR,
    )
    buffer_u16(&writer.bootstraps.bytes, start_constant(writer, CONSTANT_METHOD_HANDLE))
    buffer_u8(&writer.constants.bytes, REF_INVOKE_STATIC)
    buffer_u16(&writer.constants.bytes, method)
    buffer_u16(&writer.bootstraps.bytes, 1)
    buffer_u16(&writer.bootstraps.bytes, named_constant(writer, CONSTANT_STRING, recipe))
    cdef u32 site = member_constant(
        writer, CONSTANT_INVOKE_DYNAMIC, writer.bootstraps.count, "concatenate", descriptor
    )
    writer.bootstraps.count += 1
    emit_with_index(writer, BC_INVOKEDYNAMIC, site)
    buffer_u16(&writer.code, 0)


cdef void patch_offset(ClassWriter* writer, u32 instruction, u32 operand) noexcept nogil:
    """Makes the two bytes at `operand` lead from the instruction to the end of the code."""
    cdef u32 offset = writer.code.length - instruction
    writer.code.data[operand] = <char>(offset >> 8)
    writer.code.data[operand + 1] = <char>offset


cdef public u32 emit_branch(ClassWriter* writer, int bytecode) noexcept nogil:
    cdef u32 branch = writer.code.length
    emit_with_index(writer, bytecode, 0)
    return branch


cdef public void bind_branch(ClassWriter* writer, u32 branch) noexcept nogil:
    patch_offset(writer, branch, branch + 1)


cdef public void emit_answer(ClassWriter* writer, i32 answer) noexcept nogil:
    emit_int(writer, answer)
    emit_return(writer, c'I')


cdef public void emit_answer_unless(ClassWriter* writer, int bytecode, i32 answer) noexcept nogil:
    cdef u32 branch = emit_branch(writer, bytecode)
    emit_answer(writer, answer)
    bind_branch(writer, branch)


cdef public u32 emit_switch(ClassWriter* writer, u32 last) noexcept nogil:
    cdef u32 i, start = writer.code.length
    emit(writer, BC_TABLESWITCH)
    while writer.code.length % 4:
        buffer_u8(&writer.code, 0)
    for i in range(SWITCH_HEADER_WORDS + last + 1):
        buffer_u32(&writer.code, last if i == SWITCH_HEADER_WORDS - 1 else 0)
    return start


cdef public void bind_case(ClassWriter* writer, u32 start, i32 value) noexcept nogil:
    cdef u32 word = start // 4 + 1 + (0 if value < 0 else SWITCH_HEADER_WORDS + value)
    patch_offset(writer, start, 4 * word + 2)
