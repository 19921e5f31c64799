"""The slower operations on the current frame."""

from bytecodes cimport BYTECODES

from pyjvm.classfile.verifier.failures cimport describe_type, explain_popped, explain_slot
from pyjvm.classfile.verifier.state cimport (
    DOUBLE_HALF, FLOAT, INTEGER, LONG_HALF, TOP, UNINITIALIZED_THIS, TypeFrame, verifier_text,
)
from pyjvm.classfile.verifier.types cimport is_assignable, is_reference, primitive_type


cdef inline bint is_second_half(Type type) noexcept nogil:
    return type == LONG_HALF or type == DOUBLE_HALF


cdef inline bint is_narrow(Type type) noexcept nogil:
    return type == INTEGER or type == FLOAT or is_reference(type)


cdef Type take_slot(Verifier* verifier) noexcept nogil:
    if verifier.frame.depth == 0:
        fail_code(verifier, "Attempt to pop empty stack.", "Operand stack underflow")
    verifier.frame.depth -= 1
    return verifier.frame.stack[verifier.frame.depth]


cdef void fail_operand(Verifier* verifier, const char* expected) noexcept nogil:
    fail_code(verifier, explain_popped(verifier, expected), "Bad type on operand stack")


cdef public Type pop_slot_slow(Verifier* verifier, Type expected) noexcept nogil:
    cdef Type found = take_slot(verifier)
    if not is_assignable(verifier, found, expected):
        fail_operand(verifier, describe_type(verifier, expected))
    return found


cdef public Type pop_reference(Verifier* verifier) noexcept nogil:
    cdef Type found = take_slot(verifier)
    if not is_reference(found):
        fail_operand(verifier, "reference type")
    return found


cdef Type pop_narrow(Verifier* verifier) noexcept nogil:
    cdef Type found = take_slot(verifier)
    if not is_narrow(found):
        fail_operand(verifier, "category1 type")
    return found


cdef public void pop_any(Verifier* verifier, Type* slots, u32 count) noexcept nogil:
    if count == 1:
        slots[0] = pop_narrow(verifier)
        return
    slots[1] = take_slot(verifier)
    if is_narrow(slots[1]):
        slots[0] = pop_narrow(verifier)
    elif is_second_half(slots[1]):
        slots[0] = pop_slot(verifier, slots[1] - 1)
    else:
        fail_code(
            verifier, explain_popped(verifier, NULL), "Bad type on operand stack in %s",
            BYTECODES[verifier.code[verifier.bci]].name,
        )


cdef void fail_index(Verifier* verifier, u32 index, const char* message) noexcept nogil:
    fail_code(verifier, verifier_text(verifier, "Local index %u is invalid", index), message)


cdef void fail_local(Verifier* verifier, u32 index, const char* expected) noexcept nogil:
    cdef Type found = verifier.frame.locals[index]
    fail_code(
        verifier, explain_slot(verifier, found, "locals", index, expected),
        "Bad local variable type",
    )


cdef inline void require_local(Verifier* verifier, u32 index, Type expected) noexcept nogil:
    if verifier.frame.locals[index] != expected:
        fail_local(verifier, index, describe_type(verifier, expected))


cdef public Type read_local(Verifier* verifier, u32 index, char kind) noexcept nogil:
    cdef Type expected = primitive_type(kind)
    if is_wide(expected) and index + 1 >= verifier.frame.local_count:
        fail_index(verifier, index, "get long/double overflows locals")
    if index >= verifier.method.max_locals:
        fail_index(verifier, index, "Local variable table overflow")
    if kind == c'L':
        if not is_reference(verifier.frame.locals[index]):
            fail_local(verifier, index, "reference type")
    else:
        require_local(verifier, index, expected)
        if is_wide(expected):
            require_local(verifier, index + 1, expected + 1)
    return verifier.frame.locals[index]


cdef public void write_local(Verifier* verifier, u32 index, Type type) noexcept nogil:
    cdef TypeFrame* frame = &verifier.frame
    cdef u32 last = index + is_wide(type)
    if last >= verifier.method.max_locals:
        fail_index(verifier, index, "Local variable table overflow")
    if frame.locals[index] == type:
        return
    if is_second_half(frame.locals[index]):
        frame.locals[index - 1] = TOP
    if is_wide(frame.locals[last]):
        frame.locals[last + 1] = TOP
    frame.locals[last] = type + is_wide(type)
    frame.locals[index] = type
    frame.local_count = max(frame.local_count, last + 1)
    verifier.version += 1


cdef void replace_all(Type* types, u32 count, Type old, Type new) noexcept nogil:
    cdef u32 i
    for i in range(count):
        if types[i] == old:
            types[i] = new


cdef public void initialize_type(Verifier* verifier, Type uninitialized, Type type) noexcept nogil:
    replace_all(verifier.frame.locals, verifier.frame.local_count, uninitialized, type)
    replace_all(verifier.frame.stack, verifier.frame.depth, uninitialized, type)
    if uninitialized == UNINITIALIZED_THIS:
        verifier.frame.is_this_uninitialized = False
    verifier.version += 1
