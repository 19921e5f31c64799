"""Branches, switches and exception handlers (JVMS 4.10.1.4 and 4.10.1.6)."""

from libc.string cimport memset

from bytecodes cimport BC_TABLESWITCH, switch_operands

from pyjvm.classfile.code cimport MAX_CODE_LENGTH
from pyjvm.classfile.format cimport HandlerInfo, file_at, read_u32
from pyjvm.classfile.verifier.failures cimport (
    describe_type, explain_slot, fail_code, fail_instruction,
)
from pyjvm.classfile.verifier.frames cimport pop_slot
from pyjvm.classfile.verifier.state cimport (
    INTEGER, THROWABLE, Type, TypeFrame, TypeList, verifier_text,
)
from pyjvm.classfile.verifier.types cimport class_type, is_assignable
from pyjvm.classfile.versions cimport JAVA_7
from pyjvm.system.types cimport i64, u8, u32


cdef inline void expand_types(const TypeList* types, Type* slots) noexcept nogil:
    while types.count:
        slots[types.count - 1] = types.last
        types = types.rest


cdef void expand_frame(const MapFrame* source, TypeFrame* frame) noexcept nogil:
    cdef u32 count = source.locals.count
    if frame.local_count > count:
        memset(frame.locals + count, 0, (frame.local_count - count) * sizeof(Type))
    expand_types(source.locals, frame.locals)
    expand_types(source.stack, frame.stack)
    frame.local_count = count
    frame.depth = source.stack.count
    frame.is_this_uninitialized = source.is_this_uninitialized


cdef const char* compare_slots(
    Verifier* verifier, const char* part, const Type* found, const Type* expected, u32 count
) noexcept nogil:
    cdef const char* wanted
    cdef u32 i
    for i in range(count):
        if not is_assignable(verifier, found[i], expected[i]):
            wanted = verifier_text(
                verifier, "%s (stack map, %s[%u])", describe_type(verifier, expected[i]), part, i
            )
            return explain_slot(verifier, found[i], part, i, wanted)
    return NULL


cdef const char* compare_frames(Verifier* verifier, const TypeFrame* frame) noexcept nogil:
    """Why the frame is not assignable to verifier.mapped, or NULL if it is."""
    cdef const TypeFrame* mapped = &verifier.mapped
    if frame.depth != mapped.depth:
        return "Current frame's stack size doesn't match stackmap."
    cdef const char* reason = compare_slots(
        verifier, "locals", frame.locals, mapped.locals, mapped.local_count
    )
    if reason == NULL:
        reason = compare_slots(verifier, "stack", frame.stack, mapped.stack, mapped.depth)
    if reason == NULL and frame.is_this_uninitialized and not mapped.is_this_uninitialized:
        return "Current frame's flags are not assignable to stack map frame's."
    return reason


cdef void require_match(
    Verifier* verifier, const TypeFrame* frame, u32 target, const char* complaint
) noexcept nogil:
    """The complaint is a format that may print the target."""
    if target < verifier.method.code.length:
        verifier.comparing = verifier.places[target].frame
    if verifier.comparing == NULL:
        fail_code(
            verifier, "Expected stackmap frame at this location.",
            "Expecting a stackmap frame at branch target %d", target,
        )
    expand_frame(verifier.comparing, &verifier.mapped)
    cdef const char* reason = compare_frames(verifier, frame)
    if reason:
        fail_code(verifier, reason, complaint, target)
    verifier.comparing = NULL


cdef public void enter_map_frame(
    Verifier* verifier, const MapFrame* frame, bint is_reached
) noexcept nogil:
    if is_reached:
        require_match(
            verifier, &verifier.frame, frame.bci, "Instruction type does not match stack map"
        )
    expand_frame(frame, &verifier.frame)
    verifier.version += 1


cdef public void check_branch(Verifier* verifier, i32 offset) noexcept nogil:
    if not -MAX_CODE_LENGTH <= offset <= MAX_CODE_LENGTH:
        fail_instruction(
            verifier, "Illegal target of jump or branch (bci %d + offset %d)", verifier.bci, offset
        )
    require_match(
        verifier, &verifier.frame, verifier.bci + offset,
        "Inconsistent stackmap frames at branch target %d",
    )


cdef inline i32 operand_at(const u8* operands, i64 index) noexcept nogil:
    return <i32>read_u32(operands + 4 * index)


cdef i64 count_cases(Verifier* verifier, const u8* operands, bint is_table) noexcept nogil:
    cdef i64 i, count = operand_at(operands, 1)
    if is_table:
        count = operand_at(operands, 2) - count + 1
        if count <= 0:
            fail_instruction(verifier, "low must be less than or equal to high in tableswitch")
        return count
    if count < 0:
        fail_instruction(verifier, "number of keys in lookupswitch less than 0")
    for i in range(1, count):
        if operand_at(operands, 2 * i) >= operand_at(operands, 2 * i + 2):
            fail_instruction(verifier, "Bad lookupswitch instruction")
    return count


cdef public void check_switch(Verifier* verifier) noexcept nogil:
    cdef const u8* operands = switch_operands(verifier.code, verifier.bci)
    cdef const u8* padding = verifier.code + verifier.bci + 1
    cdef bint is_table = verifier.code[verifier.bci] == BC_TABLESWITCH
    cdef i64 i
    while verifier.file.major < JAVA_7 and padding < operands:
        if padding[0]:
            fail_instruction(verifier, "Nonzero padding byte in lookupswitch or tableswitch")
        padding += 1
    pop_slot(verifier, INTEGER)
    cdef i64 count = count_cases(verifier, operands, is_table)
    check_branch(verifier, operand_at(operands, 0))
    for i in range(count):
        check_branch(verifier, operand_at(operands, 3 + (i if is_table else 2 * i)))


cdef void check_handler(
    Verifier* verifier, const HandlerInfo* handler, bint is_this_uninitialized
) noexcept nogil:
    cdef Type caught = class_type(verifier, handler.catch_type) if handler.catch_type else THROWABLE
    cdef TypeFrame frame = verifier.frame
    frame.stack = &caught
    frame.depth = 1
    frame.is_this_uninitialized |= is_this_uninitialized
    require_match(
        verifier, &frame, handler.target, "Stack map does not match the one at exception handler %d"
    )


cdef public void check_handlers(Verifier* verifier, bint is_this_uninitialized) noexcept nogil:
    cdef const HandlerInfo* handlers = <const HandlerInfo*>file_at(
        verifier.file, verifier.method.handlers
    )
    cdef u32 i
    for i in range(verifier.method.handler_count):
        if handlers[i].start <= verifier.bci < handlers[i].end:
            if verifier.handler_versions[i] != verifier.version:
                check_handler(verifier, &handlers[i], is_this_uninitialized)
                verifier.handler_versions[i] = verifier.version
