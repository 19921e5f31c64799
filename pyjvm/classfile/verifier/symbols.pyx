"""Type rules for constants, fields, calls and classes, with the protected check (JVMS 4.10.1.8)."""

from libc.string cimport strcmp

from bytecodes cimport (
    BC_ANEWARRAY, BC_CHECKCAST, BC_GETFIELD, BC_GETSTATIC, BC_INVOKEDYNAMIC, BC_INVOKEINTERFACE,
    BC_INVOKESPECIAL, BC_INVOKEVIRTUAL, BC_LDC, BC_LDC2_W, BC_MULTIANEWARRAY, BC_NEW, BC_PUTFIELD,
    BC_PUTSTATIC, BYTECODES,
)

from pyjvm.classfile.format cimport (
    CONSTANT_CLASS, CONSTANT_DOUBLE, CONSTANT_DYNAMIC, CONSTANT_FIELD, CONSTANT_FLOAT,
    CONSTANT_INTEGER, CONSTANT_INTERFACE_METHOD, CONSTANT_INVOKE_DYNAMIC, CONSTANT_LONG,
    CONSTANT_METHOD, CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_TYPE, CONSTANT_STRING, ClassFile,
    FieldInfo, constant_at, field_info_at, file_at, member_descriptor_at, member_name_at, read_u16,
    text_at,
)
from pyjvm.classfile.names cimport MAX_DIMENSIONS
from pyjvm.classfile.verifier.failures cimport (
    describe_type, explain_popped, fail_code, fail_instruction, fail_loading,
)
from pyjvm.classfile.verifier.flow cimport check_handlers
from pyjvm.classfile.verifier.frames cimport (
    initialize_type, pop_reference, pop_slot, pop_type, push_slot, push_type,
)
from pyjvm.classfile.verifier.interface cimport (
    ANSWER_FAILED, ANSWER_INTERFACE, ANSWER_NO, ANSWER_YES, Answer,
)
from pyjvm.classfile.verifier.state cimport (
    DOUBLE, FLOAT, INTEGER, LONG, NULL_TYPE, OBJECT, TOP, UNINITIALIZED, UNINITIALIZED_THIS,
    Signature, Type, verifier_text,
)
from pyjvm.classfile.verifier.types cimport (
    array_type, class_type, dimensions_of, field_type, is_array, is_assignable, is_wide,
    method_signature, name_of, named_type, relate_types,
)
from pyjvm.classfile.versions cimport JAVA_8
from pyjvm.system.types cimport u8, u16, u32


cdef inline u8 current_bytecode(const Verifier* verifier) noexcept nogil:
    return verifier.code[verifier.bci]


cdef void fail_constant(Verifier* verifier, u32 index, const char* format) noexcept nogil:
    fail_code(
        verifier, verifier_text(verifier, "Constant pool index %u is invalid", index), format,
        index, verifier.hierarchy.own_name,
    )


cdef void fail_constant_kind(Verifier* verifier, u32 index) noexcept nogil:
    fail_constant(verifier, index, "Illegal type at constant pool entry %d in class %s")


cdef u32 constant_operand(Verifier* verifier, u32 bci) noexcept nogil:
    cdef const u8* operand = verifier.code + bci + 1
    cdef u32 index = operand[0] if verifier.code[bci] == BC_LDC else read_u16(operand)
    if not 0 < index < verifier.file.constant_count:
        fail_constant(verifier, index, "Illegal constant pool index %d in class %s")
    return index


cdef u32 operand_among(Verifier* verifier, u32 bci, u32 tags) noexcept nogil:
    """`tags` has a bit for each kind of constant that is allowed."""
    cdef u32 index = constant_operand(verifier, bci)
    if not tags >> constant_at(verifier.file, index).tag & 1:
        fail_constant_kind(verifier, index)
    return index


cdef Type class_operand(Verifier* verifier, u32 bci) noexcept nogil:
    return class_type(verifier, operand_among(verifier, bci, 1 << CONSTANT_CLASS))


cdef inline u32 descriptor_index(const ClassFile* file, u32 member) noexcept nogil:
    return constant_at(file, constant_at(file, member).second).second


cdef inline Type owner_type(Verifier* verifier, u32 member) noexcept nogil:
    return class_type(verifier, constant_at(verifier.file, member).first)


cdef Type loaded_type(Verifier* verifier, u32 index) noexcept nogil:
    """TOP if the constant is not loadable."""
    cdef u8 tag = constant_at(verifier.file, index).tag
    if tag == CONSTANT_STRING:
        return named_type(verifier, "java/lang/String")
    if tag == CONSTANT_CLASS:
        return named_type(verifier, "java/lang/Class")
    if tag == CONSTANT_METHOD_HANDLE:
        return named_type(verifier, "java/lang/invoke/MethodHandle")
    if tag == CONSTANT_METHOD_TYPE:
        return named_type(verifier, "java/lang/invoke/MethodType")
    if tag == CONSTANT_DYNAMIC:
        return field_type(verifier, descriptor_index(verifier.file, index))
    if tag == CONSTANT_INTEGER or tag == CONSTANT_FLOAT:
        return INTEGER if tag == CONSTANT_INTEGER else FLOAT
    if tag == CONSTANT_LONG or tag == CONSTANT_DOUBLE:
        return LONG if tag == CONSTANT_LONG else DOUBLE
    return TOP


cdef public void check_load_constant(Verifier* verifier) noexcept nogil:
    cdef u32 index = constant_operand(verifier, verifier.bci)
    cdef Type type = loaded_type(verifier, index)
    if type == TOP or is_wide(type) != (current_bytecode(verifier) == BC_LDC2_W):
        fail_constant_kind(verifier, index)
    push_type(verifier, type)


cdef bint breaks_protection(Verifier* verifier, u32 member, Type receiver) noexcept nogil:
    """A protected member from another package may be used only on the class's own kind."""
    if receiver == verifier.own_type:
        return False
    cdef Answer answer = verifier.hierarchy.is_protected(
        verifier.hierarchy, name_of(verifier, owner_type(verifier, member)),
        member_name_at(verifier.file, member), member_descriptor_at(verifier.file, member),
    )
    if answer == ANSWER_FAILED:
        fail_loading(verifier)
    # In an interface any receiver but Object passes, as any is assignable to an interface.
    return answer == ANSWER_YES and (
        receiver == OBJECT or not is_assignable(verifier, receiver, verifier.own_type)
    )


cdef void check_protected(Verifier* verifier, u32 member, Type receiver) noexcept nogil:
    """The receiver has just been popped."""
    if breaks_protection(verifier, member, receiver):
        fail_code(
            verifier, explain_popped(verifier, describe_type(verifier, verifier.own_type)),
            "Bad access to protected data in %s", BYTECODES[current_bytecode(verifier)].name,
        )


cdef bint declares_field(const ClassFile* file, u32 member) noexcept nogil:
    cdef const FieldInfo* field
    cdef u32 i
    for i in range(file.field_count):
        field = field_info_at(file, i)
        if strcmp(text_at(file, field.name), member_name_at(file, member)) == 0:
            if strcmp(text_at(file, field.descriptor), member_descriptor_at(file, member)) == 0:
                return True
    return False


cdef Type pop_assigned_object(Verifier* verifier, u32 member, Type owner) noexcept nogil:
    """A constructor may set its class's own fields before it calls another constructor."""
    cdef Type receiver = pop_slot(verifier, TOP)
    if receiver == UNINITIALIZED_THIS and owner == verifier.own_type:
        if declares_field(verifier.file, member):
            return owner
    if not is_assignable(verifier, receiver, owner):
        fail_code(
            verifier,
            explain_popped(verifier, verifier_text(
                verifier, "%s (constant pool %u)", describe_type(verifier, owner), member
            )),
            "Bad type on operand stack in putfield",
        )
    return receiver


cdef public void check_field_use(Verifier* verifier) noexcept nogil:
    cdef u8 bytecode = current_bytecode(verifier)
    cdef u32 member = operand_among(verifier, verifier.bci, 1 << CONSTANT_FIELD)
    cdef Type owner = owner_type(verifier, member)
    cdef Type type = field_type(verifier, descriptor_index(verifier.file, member))
    if bytecode in (BC_GETFIELD, BC_PUTFIELD) and is_array(verifier, owner):
        fail_instruction(
            verifier, "Expecting reference to class in class %s at constant pool index %d",
            verifier.hierarchy.own_name, member,
        )
    if bytecode in (BC_PUTSTATIC, BC_PUTFIELD):
        pop_type(verifier, type)
    if bytecode == BC_GETFIELD:
        check_protected(verifier, member, pop_slot(verifier, owner))
    elif bytecode == BC_PUTFIELD:
        check_protected(verifier, member, pop_assigned_object(verifier, member, owner))
    if bytecode in (BC_GETSTATIC, BC_GETFIELD):
        push_type(verifier, type)


cdef bint is_own_or_superclass(Verifier* verifier, Type type) noexcept nogil:
    cdef u32 superclass = verifier.file.super_class
    return type == verifier.own_type or (superclass and type == class_type(verifier, superclass))


cdef void fail_owner(
    Verifier* verifier, Type owner, Type expected, const char* message
) noexcept nogil:
    cdef const char* reason = verifier_text(
        verifier, "Type %s is not assignable to %s",
        describe_type(verifier, owner), describe_type(verifier, expected),
    )
    fail_code(verifier, reason, message)


cdef void check_construction(Verifier* verifier, u32 member) noexcept nogil:
    cdef Type owner = owner_type(verifier, member), receiver = pop_reference(verifier), made
    if receiver >= NULL_TYPE:
        fail_code(verifier, explain_popped(verifier, NULL), "Bad operand type when invoking <init>")
    if receiver == UNINITIALIZED_THIS:
        made = verifier.own_type
        if not is_own_or_superclass(verifier, owner):
            fail_owner(verifier, owner, made, "Bad <init> method call")
    else:
        made = class_operand(verifier, receiver - UNINITIALIZED)  # its `new` may lie ahead
        if owner != made:
            fail_owner(verifier, owner, made, "Call to wrong <init> method")
        if breaks_protection(verifier, member, made):
            fail_owner(verifier, made, verifier.own_type, "Bad access to protected <init> method")
    initialize_type(verifier, receiver, made)
    # The constructor may throw part way through, so a handler must suit both states.
    check_handlers(verifier, receiver == UNINITIALIZED_THIS)


cdef bint is_direct_interface(Verifier* verifier, Type type) noexcept nogil:
    cdef const u16* interfaces = <const u16*>file_at(verifier.file, verifier.file.interfaces)
    cdef u32 i
    for i in range(verifier.file.interface_count):
        if class_type(verifier, interfaces[i]) == type:
            return True
    return False


cdef void check_special_owner(Verifier* verifier, Type owner) noexcept nogil:
    if is_own_or_superclass(verifier, owner) or is_direct_interface(verifier, owner):
        return
    cdef Answer answer = relate_types(verifier, verifier.own_type, owner)
    if answer == ANSWER_NO:
        fail_instruction(
            verifier,
            "Bad invokespecial instruction: current class isn't assignable to reference class.",
        )
    if answer == ANSWER_INTERFACE:
        fail_instruction(
            verifier,
            "Bad invokespecial instruction: interface method to invoke is not in a direct "
            "superinterface.",
        )


cdef u32 callable_tags(const Verifier* verifier, u8 bytecode) noexcept nogil:
    if bytecode == BC_INVOKEDYNAMIC:
        return 1 << CONSTANT_INVOKE_DYNAMIC
    if bytecode == BC_INVOKEINTERFACE:
        return 1 << CONSTANT_INTERFACE_METHOD
    if bytecode == BC_INVOKEVIRTUAL or verifier.file.major < JAVA_8:
        return 1 << CONSTANT_METHOD
    return 1 << CONSTANT_METHOD | 1 << CONSTANT_INTERFACE_METHOD


cdef void check_call_form(
    Verifier* verifier, u8 bytecode, u32 member, const Signature* signature
) noexcept nogil:
    cdef const u8* instruction = verifier.code + verifier.bci
    cdef const char* name = member_name_at(verifier.file, member)
    if bytecode == BC_INVOKEINTERFACE:
        if instruction[3] != signature.slots + 1:
            fail_instruction(verifier, "Inconsistent args count operand in invokeinterface")
        if instruction[4]:
            fail_instruction(verifier, "Fourth operand byte of invokeinterface must be zero")
    if bytecode == BC_INVOKEDYNAMIC and (instruction[3] or instruction[4]):
        fail_instruction(verifier, "Third and fourth operand bytes of invokedynamic must be zero")
    if name[0] == c'<':
        if bytecode != BC_INVOKESPECIAL or strcmp(name, "<init>"):
            fail_instruction(verifier, "Illegal call to internal method")
        if signature.result != TOP:
            fail_instruction(verifier, "Return type must be void in <init> method")
    elif bytecode == BC_INVOKESPECIAL:
        check_special_owner(verifier, owner_type(verifier, member))


cdef void pop_virtual_receiver(Verifier* verifier, u32 member) noexcept nogil:
    cdef Type owner = owner_type(verifier, member), receiver = pop_slot(verifier, owner)
    if owner == OBJECT and is_array(verifier, receiver):
        if strcmp(member_name_at(verifier.file, member), "clone") == 0:  # public in arrays
            return
    check_protected(verifier, member, receiver)


cdef public void check_invocation(Verifier* verifier) noexcept nogil:
    cdef u8 bytecode = current_bytecode(verifier)
    cdef u32 i, member = operand_among(verifier, verifier.bci, callable_tags(verifier, bytecode))
    cdef const Signature* signature = method_signature(
        verifier, descriptor_index(verifier.file, member)
    )
    check_call_form(verifier, bytecode, member, signature)
    for i in range(signature.count):
        pop_type(verifier, signature.parameters[signature.count - 1 - i])
    if bytecode == BC_INVOKEVIRTUAL:
        pop_virtual_receiver(verifier, member)
    elif bytecode == BC_INVOKEINTERFACE:
        pop_slot(verifier, owner_type(verifier, member))
    elif bytecode == BC_INVOKESPECIAL:
        if member_name_at(verifier.file, member)[0] == c'<':
            check_construction(verifier, member)
        else:
            pop_slot(verifier, verifier.own_type)
    if signature.result != TOP:
        push_type(verifier, signature.result)


cdef void pop_dimensions(Verifier* verifier, Type array) noexcept nogil:
    cdef u32 count = verifier.code[verifier.bci + 3]
    if not is_array(verifier, array):
        fail_instruction(verifier, "Illegal constant pool index in multianewarray instruction")
    if not 0 < count <= dimensions_of(verifier, array):
        fail_instruction(verifier, "Illegal dimension in multianewarray instruction: %d", count)
    for _ in range(count):
        pop_slot(verifier, INTEGER)


cdef public void check_class_use(Verifier* verifier) noexcept nogil:
    cdef u8 bytecode = current_bytecode(verifier)
    cdef Type type = class_operand(verifier, verifier.bci)
    if bytecode == BC_NEW:
        if is_array(verifier, type):
            fail_instruction(verifier, "Illegal new instruction")
        push_slot(verifier, UNINITIALIZED + verifier.bci)
    elif bytecode == BC_ANEWARRAY:
        pop_slot(verifier, INTEGER)
        if dimensions_of(verifier, type) == MAX_DIMENSIONS:
            fail_instruction(
                verifier, "Illegal anewarray instruction, array has more than 255 dimensions"
            )
        push_slot(verifier, array_type(verifier, type))
    elif bytecode == BC_MULTIANEWARRAY:
        pop_dimensions(verifier, type)
        push_slot(verifier, type)
    else:
        pop_slot(verifier, OBJECT)
        push_slot(verifier, type if bytecode == BC_CHECKCAST else INTEGER)
