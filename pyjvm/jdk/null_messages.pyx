"""The helpful messages of NullPointerException (JEP 358): what failed, and what was null."""

from libc.stdlib cimport free
from libc.string cimport strcmp, strlen, strncmp

from bytecodes cimport (
    BC_AALOAD, BC_ACONST_NULL, BC_ALOAD, BC_ALOAD_0, BC_ALOAD_3, BC_ARRAYLENGTH, BC_ATHROW,
    BC_BIPUSH, BC_DASTORE, BC_GETFIELD, BC_GETSTATIC, BC_IALOAD, BC_IASTORE, BC_ICONST_0,
    BC_ICONST_5, BC_ICONST_M1, BC_ILOAD, BC_ILOAD_0, BC_ILOAD_3, BC_INVOKEINTERFACE,
    BC_INVOKESTATIC, BC_INVOKEVIRTUAL, BC_LASTORE, BC_MONITORENTER, BC_MONITOREXIT, BC_PUTFIELD,
    BC_SALOAD, BC_SASTORE, BC_SIPUSH, BC_WIDE,
)

from pyjvm.classfile.attributes cimport LOCAL_VARIABLE_TABLE
from pyjvm.classfile.debug_tables cimport (
    Entries, LocalVariable, entries_of, next_entry, read_variable,
)
from pyjvm.classfile.descriptors cimport parameter_slots, type_slots
from pyjvm.classfile.format cimport (
    ACC_STATIC, ClassFile, class_name_at, constant_at, file_at, member_descriptor_at,
    member_name_at, read_u16, skip_type, text_at,
)
from pyjvm.classfile.operand_sources cimport (
    TRACKED_LOCALS, UNKNOWN_SOURCE, Operands, release_operands, trace_operands,
)
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.backtraces cimport throw_site
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.messages cimport format_arguments, format_message
from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.runtime.strings cimport new_string
from pyjvm.system.buffer cimport Buffer, buffer_text, empty_buffer
from pyjvm.system.types cimport i8, i16, u8, u32
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from * nogil:
    """
    /* In the order of the instructions that load elements, and of those that store them. */
    static const char *const ELEMENT_NAMES[] = {
        "int", "long", "float", "double", "object", "byte/boolean", "char", "short",
    };
    """
    const char* const* ELEMENT_NAMES

cdef enum:
    MAX_DETAIL = 5  # the steps in a chain of fields and elements
    MAX_INDEXES = 100  # how many array indexes one message may describe
    NOT_IMPLICIT = -1
    PACKAGE_LENGTH = 10  # of "java/lang/"

cdef struct Message:
    VM* vm
    Method* method
    const ClassFile* file
    const u8* code
    Operands** states
    u32 indexes
    Buffer text


cdef void say(Message* message, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    cdef char* text = format_arguments(message.vm, format, arguments)
    va_end(arguments)
    buffer_text(&message.text, text)
    free(text)


cdef inline u32 member_at(const Message* message, u32 bci) noexcept nogil:
    return read_u16(message.code + bci + 1)


cdef void say_member(Message* message, u32 member) noexcept nogil:
    cdef u32 owner = constant_at(message.file, member).first
    cdef const char* name = class_name_at(message.file, owner)
    if owner == message.file.this_class:
        name = message.method.owner.name
    if strcmp(name, "java/lang/Object") == 0 or strcmp(name, "java/lang/String") == 0:
        name += <size_t>PACKAGE_LENGTH
    say(message, "%N.%s", name, member_name_at(message.file, member))


cdef void say_parameter_type(Message* message, const char* descriptor) noexcept nogil:
    """HotSpot shortens any name that starts like Object's or String's, such as StringBuilder's."""
    cdef char* name = format_message(message.vm, "%T", descriptor)
    cdef size_t length = strlen("java.lang.Object")
    cdef bint is_common = strncmp(name, "java.lang.Object", length) == 0 or (
        strncmp(name, "java.lang.String", length) == 0
    )
    buffer_text(&message.text, name + (<size_t>PACKAGE_LENGTH if is_common else 0))
    free(name)


cdef void say_method(Message* message, u32 member) noexcept nogil:
    cdef const char* parameter = member_descriptor_at(message.file, member) + 1
    say_member(message, member)
    say(message, "(")
    while parameter[0] != c')':
        say_parameter_type(message, parameter)
        parameter = skip_type(parameter)
        if parameter[0] != c')':
            say(message, ", ")
    say(message, ")")


cdef const char* declared_name(const Message* message, u32 bci, u32 slot) noexcept nogil:
    cdef Entries entries = entries_of(message.file, message.method.info, LOCAL_VARIABLE_TABLE)
    cdef LocalVariable variable
    while next_entry(&entries):
        variable = read_variable(entries.entry)
        if variable.slot == slot and variable.start <= bci <= variable.start + variable.length:
            return text_at(message.file, variable.name)
    return NULL


cdef int parameter_number(const Method* method, u32 slot) noexcept nogil:
    """From 1, or 0 for the receiver, or -1 if the slot is past the parameters."""
    cdef const char* parameter = method.descriptor + 1
    cdef u32 end = not method.access & ACC_STATIC
    cdef int number = 0
    while end <= slot:
        if parameter[0] == c')':
            return -1
        end += type_slots(parameter[0])
        parameter = skip_type(parameter)
        number += 1
    return number


cdef void say_local(Message* message, const Operands* state, u32 bci, u32 slot) noexcept nogil:
    cdef const char* name = declared_name(message, bci, slot)
    cdef bint is_written = slot >= TRACKED_LOCALS or state.written_locals >> slot & 1
    cdef int number = -1 if is_written else parameter_number(message.method, slot)
    if name:
        say(message, "%s", name)
    elif number == 0:
        say(message, "this")
    elif number > 0:
        say(message, "<parameter%d>", number)
    else:
        say(message, "<local%u>", slot)


cdef bint say_simple_value(Message* message, const Operands* state, u32 bci) noexcept nogil:
    """A local variable or a constant."""
    cdef const u8* instruction = message.code + bci
    cdef u8 bytecode = instruction[0]
    if BC_ILOAD_0 <= bytecode <= BC_ILOAD_3 or BC_ALOAD_0 <= bytecode <= BC_ALOAD_3:
        say_local(message, state, bci, (bytecode - BC_ILOAD_0) % 4)
    elif bytecode in (BC_ILOAD, BC_ALOAD):
        say_local(message, state, bci, instruction[1])
    elif bytecode == BC_WIDE and instruction[1] in (BC_ILOAD, BC_ALOAD):
        say_local(message, state, bci, read_u16(instruction + 2))
    elif bytecode == BC_ACONST_NULL:
        say(message, "null")
    elif BC_ICONST_M1 <= bytecode <= BC_ICONST_5:
        say(message, "%d", <int>bytecode - <int>BC_ICONST_0)
    elif bytecode == BC_BIPUSH:
        say(message, "%d", <int><i8>instruction[1])
    elif bytecode == BC_SIPUSH:
        say(message, "%d", <int><i16>read_u16(instruction + 1))
    else:
        return False
    return True


cdef u32 source_of(const Message* message, u32 bci, u32 slot) noexcept nogil:
    """`slot` counts from the top of the stack."""
    cdef const Operands* state = message.states[bci]
    if state == NULL or slot >= state.depth:
        return UNKNOWN_SOURCE
    return state.sources[state.depth - 1 - slot]


cdef inline bint is_call(u8 bytecode) noexcept nogil:
    return BC_INVOKEVIRTUAL <= bytecode <= BC_INVOKEINTERFACE


cdef void say_element(Message* message, u32 bci, int detail) noexcept nogil:
    if not say_operand(message, bci, 1, detail - 1):
        say(message, "<array>")
    say(message, "[")
    message.indexes += 1
    if message.indexes > MAX_INDEXES or not say_operand(message, bci, 0, detail):
        say(message, "...")
    say(message, "]")


cdef bint say_operand(Message* message, u32 bci, u32 slot, int detail) noexcept nogil:
    """False, having said nothing, if it cannot be described."""
    cdef u32 source = source_of(message, bci, slot)
    if detail == 0 or source == UNKNOWN_SOURCE:
        return False
    cdef u8 bytecode = message.code[source]
    if bytecode in (BC_IALOAD, BC_AALOAD):
        say_element(message, source, detail)
    elif bytecode == BC_GETSTATIC:
        say_member(message, member_at(message, source))
    elif bytecode == BC_GETFIELD:
        if say_operand(message, source, 0, detail - 1):
            say(message, ".")
        say(message, "%s", member_name_at(message.file, member_at(message, source)))
    elif is_call(bytecode):
        say_method(message, member_at(message, source))
    else:
        return say_simple_value(message, message.states[bci], source)
    return True


cdef void say_cause(Message* message, u32 bci, u32 slot) noexcept nogil:
    cdef u32 source = source_of(message, bci, slot)
    if source == UNKNOWN_SOURCE:
        return
    say(message, " because the return value of " if is_call(message.code[source]) else " because ")
    say(message, '"')
    if say_operand(message, bci, slot, MAX_DETAIL):
        say(message, '" is null')


cdef int say_member_action(Message* message, u8 bytecode, u32 member) noexcept nogil:
    cdef const char* name = member_name_at(message.file, member)
    cdef const char* descriptor = member_descriptor_at(message.file, member)
    if bytecode == BC_GETFIELD:
        say(message, 'Cannot read field "%s"', name)
        return 0
    if bytecode == BC_PUTFIELD:
        say(message, 'Cannot assign field "%s"', name)
        return type_slots(descriptor[0])
    if bytecode == BC_INVOKESTATIC or name[0] == c'<':
        return NOT_IMPLICIT
    say(message, 'Cannot invoke "')
    say_method(message, member)
    say(message, '"')
    return parameter_slots(descriptor)


cdef int say_action(Message* message, u32 bci) noexcept nogil:
    """Gives the slot, from the top of the stack, that was null."""
    cdef u8 bytecode = message.code[bci]
    if BC_GETFIELD <= bytecode <= BC_INVOKEINTERFACE:
        return say_member_action(message, bytecode, member_at(message, bci))
    if BC_IALOAD <= bytecode <= BC_SALOAD:
        say(message, "Cannot load from %s array", ELEMENT_NAMES[bytecode - BC_IALOAD])
        return 1
    if BC_IASTORE <= bytecode <= BC_SASTORE:
        say(message, "Cannot store to %s array", ELEMENT_NAMES[bytecode - BC_IASTORE])
        return 3 if bytecode in (BC_LASTORE, BC_DASTORE) else 2
    if bytecode == BC_ARRAYLENGTH:
        say(message, "Cannot read the array length")
    elif bytecode == BC_ATHROW:
        say(message, "Cannot throw exception")
    elif bytecode == BC_MONITORENTER:
        say(message, "Cannot enter synchronized block")
    elif bytecode == BC_MONITOREXIT:
        say(message, "Cannot exit synchronized block")
    else:
        return NOT_IMPLICIT
    return 0


cdef public Object* JVM_GetExtendedNPEMessage(Thread* thread, Object* throwable) noexcept nogil:
    cdef int bci = 0
    cdef Method* method = throw_site(thread.vm, throwable, &bci)
    if method == NULL or <u32>bci >= method.info.code.length:
        return NULL
    if not flag(thread.vm, "ShowCodeDetailsInExceptionMessages"):
        return NULL
    cdef Message message
    message.vm = thread.vm
    message.method = method
    message.file = method.owner.file
    message.code = file_at(message.file, method.info.code.offset)
    message.indexes = 0
    message.text = empty_buffer()
    cdef int slot = say_action(&message, bci)
    if slot == NOT_IMPLICIT:
        return NULL
    message.states = trace_operands(message.file, method.info, bci)
    say_cause(&message, bci, slot)
    release_operands(message.states, method.info)
    cdef Object* text = new_string(thread, message.text.data)
    free(message.text.data)
    return text
