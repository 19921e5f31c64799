"""Instructions with rules of their own. The others only have their stack effect from the table."""

from libc.string cimport strcmp

from bytecodes cimport (
    BC_AALOAD, BC_AASTORE, BC_ACONST_NULL, BC_ALOAD_3, BC_ANEWARRAY, BC_ARETURN, BC_ARRAYLENGTH,
    BC_ASTORE_3, BC_ATHROW, BC_CHECKCAST, BC_DUP, BC_DUP2, BC_DUP2_X2, BC_GETSTATIC, BC_GOTO,
    BC_GOTO_W, BC_IALOAD, BC_IASTORE, BC_IFEQ, BC_IFNONNULL, BC_IFNULL, BC_IINC, BC_ILOAD_0,
    BC_INSTANCEOF, BC_INVOKEDYNAMIC, BC_INVOKEVIRTUAL, BC_IRETURN, BC_ISTORE_0, BC_JSR, BC_JSR_W,
    BC_LDC, BC_LDC2_W, BC_LOOKUPSWITCH, BC_MULTIANEWARRAY, BC_NEW, BC_NEWARRAY, BC_POP, BC_POP2,
    BC_PUTFIELD, BC_RET, BC_RETURN, BC_SALOAD, BC_SASTORE, BC_SWAP, BC_TABLESWITCH, BC_WIDE,
    BYTECODES, BytecodeInfo,
)

from pyjvm.classfile.format cimport read_u16, read_u32, text_at, type_code
from pyjvm.classfile.verifier.failures cimport (
    describe_type, explain_popped, fail_code, fail_instruction,
)
from pyjvm.classfile.verifier.flow cimport check_branch, check_switch
from pyjvm.classfile.verifier.frames cimport (
    pop_any, pop_reference, pop_slot, pop_type, push_slot, push_type, read_local, write_local,
)
from pyjvm.classfile.verifier.state cimport (
    INTEGER, NULL_TYPE, OBJECT, THROWABLE, TOP, Type, verifier_text,
)
from pyjvm.classfile.verifier.symbols cimport (
    check_class_use, check_field_use, check_invocation, check_load_constant,
)
from pyjvm.classfile.verifier.types cimport (
    component_type, is_array, is_assignable, name_of, named_type, primitive_type,
)
from pyjvm.system.types cimport i16, i32, u8, u32

cdef extern from * nogil:
    """
    /* By the operand of newarray. */
    static const char *const PRIMITIVE_ARRAYS[256] = {
        [4] = "[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J",
    };
    /* In the order of the instructions that load elements, and of those that store them. */
    static const char ELEMENT_CODES[] = "IJFDLBCS";
    """
    const char* const* PRIMITIVE_ARRAYS
    const char* ELEMENT_CODES


cdef inline Type pop_kind(Verifier* verifier, char kind) noexcept nogil:
    return pop_reference(verifier) if kind == c'L' else pop_type(verifier, primitive_type(kind))


cdef inline void apply_plain_effect(Verifier* verifier, const BytecodeInfo* info) noexcept nogil:
    if info.takes[0]:
        if info.takes[1]:
            pop_kind(verifier, info.takes[1])
        pop_kind(verifier, info.takes[0])
    if info.gives:
        push_type(verifier, primitive_type(info.gives))


cdef void check_variable_use(Verifier* verifier, u8 bytecode, u32 index) noexcept nogil:
    cdef const BytecodeInfo* info = &BYTECODES[bytecode]
    if bytecode == BC_IINC:
        read_local(verifier, index, c'I')
    elif info.gives:
        push_type(verifier, read_local(verifier, index, info.gives))
    else:
        write_local(verifier, index, pop_kind(verifier, info.takes[0]))


cdef Type pop_array(Verifier* verifier, char element) noexcept nogil:
    """Null, or an array whose elements have this type code. 0 allows any."""
    cdef Type array = pop_reference(verifier)
    cdef char found
    if array == NULL_TYPE:
        return array
    if is_array(verifier, array):
        found = type_code(name_of(verifier, array) + 1)
        if element == 0 or found == element or (found == c'Z' and element == c'B'):
            return array
    cdef const char* expected = NULL
    if element == c'L':
        expected = "reference type"
    elif element and element != c'B':
        expected = verifier_text(verifier, "'[%c'", element)
    fail_code(
        verifier, explain_popped(verifier, expected), "Bad type on operand stack in %s",
        BYTECODES[verifier.code[verifier.bci]].name,
    )
    return array


cdef void check_element_load(Verifier* verifier, u8 bytecode) noexcept nogil:
    cdef char element = ELEMENT_CODES[bytecode - BC_IALOAD]
    pop_slot(verifier, INTEGER)
    cdef Type array = pop_array(verifier, element)
    if bytecode != BC_AALOAD:
        push_type(verifier, primitive_type(element))
    else:
        push_slot(verifier, NULL_TYPE if array == NULL_TYPE else component_type(verifier, array))


cdef void check_element_store(Verifier* verifier, u8 bytecode) noexcept nogil:
    cdef char element = ELEMENT_CODES[bytecode - BC_IASTORE]
    pop_type(verifier, OBJECT if bytecode == BC_AASTORE else primitive_type(element))
    pop_slot(verifier, INTEGER)
    pop_array(verifier, element)


cdef inline void push_slots(Verifier* verifier, const Type* slots, u32 count) noexcept nogil:
    cdef u32 i
    for i in range(count):
        push_slot(verifier, slots[i])


cdef void check_shuffle(Verifier* verifier, u8 bytecode) noexcept nogil:
    """Each dup form copies the top one or two slots below the next zero, one or two."""
    cdef Type top[2]
    cdef Type under[2]
    cdef u32 copied = 1, passed = 1
    if bytecode <= BC_POP2:
        pop_any(verifier, top, 1 + (bytecode == BC_POP2))
        return
    if bytecode <= BC_DUP2_X2:
        copied += bytecode >= BC_DUP2
        passed = bytecode - (BC_DUP2 if copied == 2 else BC_DUP)
    pop_any(verifier, top, copied)
    if passed:
        pop_any(verifier, under, passed)
    push_slots(verifier, top, copied)
    push_slots(verifier, under, passed)
    if bytecode != BC_SWAP:
        push_slots(verifier, top, copied)


cdef void check_value_return(Verifier* verifier, char kind) noexcept nogil:
    cdef Type value = pop_kind(verifier, kind)
    if verifier.result == TOP:
        fail_code(verifier, explain_popped(verifier, NULL), "Method does not expect a return value")
    if not is_assignable(verifier, value, verifier.result):
        fail_code(
            verifier,
            explain_popped(verifier, verifier_text(
                verifier, "%s (from method signature)", describe_type(verifier, verifier.result)
            )),
            "Bad return type",
        )


cdef void check_void_return(Verifier* verifier) noexcept nogil:
    if verifier.result != TOP:
        fail_instruction(verifier, "Method expects a return value")
    if verifier.frame.is_this_uninitialized:
        if strcmp(text_at(verifier.file, verifier.method.name), "<init>") == 0:
            fail_instruction(verifier, "Constructor must call super() or this() before return")


cdef void check_new_primitive_array(Verifier* verifier, u8 operand) noexcept nogil:
    if PRIMITIVE_ARRAYS[operand] == NULL:
        fail_instruction(verifier, "Illegal newarray instruction")
    pop_slot(verifier, INTEGER)
    push_slot(verifier, named_type(verifier, PRIMITIVE_ARRAYS[operand]))


cdef bint check_transfer(Verifier* verifier, const u8* instruction) noexcept nogil:
    """Branches, returns and athrow."""
    cdef u8 bytecode = instruction[0]
    if bytecode == BC_ATHROW:
        pop_slot(verifier, THROWABLE)
    elif bytecode == BC_RETURN:
        check_void_return(verifier)
    elif BC_IRETURN <= bytecode <= BC_ARETURN:
        check_value_return(verifier, BYTECODES[bytecode].takes[0])
    elif bytecode in (BC_TABLESWITCH, BC_LOOKUPSWITCH):
        check_switch(verifier)
    elif bytecode in (BC_JSR, BC_JSR_W, BC_RET):
        fail_instruction(verifier, "Bad instruction: %02x", bytecode)
    elif bytecode == BC_GOTO_W:
        check_branch(verifier, <i32>read_u32(instruction + 1))
    else:
        apply_plain_effect(verifier, &BYTECODES[bytecode])
        check_branch(verifier, <i16>read_u16(instruction + 1))
        return bytecode != BC_GOTO
    return False


cdef public bint check_instruction(Verifier* verifier) noexcept nogil:
    cdef const u8* instruction = verifier.code + verifier.bci
    cdef u8 bytecode = instruction[0]
    if BC_ILOAD_0 <= bytecode <= BC_ALOAD_3:
        check_variable_use(verifier, bytecode, (bytecode - BC_ILOAD_0) % 4)
    elif BC_INVOKEVIRTUAL <= bytecode <= BC_INVOKEDYNAMIC:
        check_invocation(verifier)
    elif BC_GETSTATIC <= bytecode <= BC_PUTFIELD:
        check_field_use(verifier)
    elif has_variable_operand(bytecode):
        check_variable_use(verifier, bytecode, instruction[1])
    elif BC_ISTORE_0 <= bytecode <= BC_ASTORE_3:
        check_variable_use(verifier, bytecode, (bytecode - BC_ISTORE_0) % 4)
    elif BC_IFEQ <= bytecode <= BC_RETURN or bytecode in (
        BC_ATHROW, BC_IFNULL, BC_IFNONNULL, BC_GOTO_W, BC_JSR_W
    ):
        return check_transfer(verifier, instruction)
    elif BC_POP <= bytecode <= BC_SWAP:
        check_shuffle(verifier, bytecode)
    elif BC_LDC <= bytecode <= BC_LDC2_W:
        check_load_constant(verifier)
    elif BC_IALOAD <= bytecode <= BC_SALOAD:
        check_element_load(verifier, bytecode)
    elif BC_IASTORE <= bytecode <= BC_SASTORE:
        check_element_store(verifier, bytecode)
    elif bytecode in (BC_NEW, BC_ANEWARRAY, BC_MULTIANEWARRAY, BC_CHECKCAST, BC_INSTANCEOF):
        check_class_use(verifier)
    elif bytecode == BC_ACONST_NULL:
        push_slot(verifier, NULL_TYPE)
    elif bytecode == BC_NEWARRAY:
        check_new_primitive_array(verifier, instruction[1])
    elif bytecode == BC_ARRAYLENGTH:
        pop_array(verifier, 0)
        push_slot(verifier, INTEGER)
    elif bytecode == BC_WIDE:
        if instruction[1] == BC_RET:
            fail_instruction(verifier, "Bad wide instruction")
        check_variable_use(verifier, instruction[1], read_u16(instruction + 2))
    else:
        apply_plain_effect(verifier, &BYTECODES[bytecode])
    return True
