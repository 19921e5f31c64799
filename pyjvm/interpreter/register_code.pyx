"""Translates bytecode to register code, one bytecode at a time."""

from libc.stdlib cimport free
from libc.string cimport memset

from bytecodes cimport (
    BC_ACONST_NULL, BC_ALOAD, BC_ALOAD_3, BC_ANEWARRAY, BC_ASTORE, BC_ASTORE_3, BC_ATHROW,
    BC_BIPUSH, BC_CHECKCAST, BC_DCMPG, BC_DCONST_0, BC_DUP, BC_DUP2_X2, BC_FCONST_0, BC_GETSTATIC,
    BC_GOTO, BC_GOTO_W, BC_ICONST_0, BC_IFEQ, BC_IFLE, BC_IFNONNULL, BC_IFNULL, BC_IF_ACMPNE,
    BC_IF_ICMPEQ, BC_IINC, BC_ILOAD, BC_ILOAD_0, BC_INSTANCEOF, BC_INVOKEDYNAMIC, BC_INVOKESTATIC,
    BC_INVOKEVIRTUAL, BC_IRETURN, BC_ISTORE, BC_ISTORE_0, BC_JSR, BC_JSR_W, BC_LCMP, BC_LCONST_0,
    BC_LDC, BC_LDC2_W, BC_LOOKUPSWITCH, BC_MONITORENTER, BC_MONITOREXIT, BC_MULTIANEWARRAY, BC_NEW,
    BC_NEWARRAY, BC_NOP, BC_POP, BC_POP2, BC_PUTFIELD, BC_RET, BC_RETURN, BC_SIPUSH, BC_SWAP,
    BC_TABLESWITCH, BC_WIDE, BYTECODES, instruction_length,
)
from operation_table cimport (
    OPERATION_OF_BYTECODE, OP_athrow, OP_checkcast, OP_enter, OP_getstatic_Z, OP_i2b, OP_i2c,
    OP_i2s, OP_iadd, OP_iand, OP_if_acmpeq, OP_if_fcmpleq, OP_if_icmpeq, OP_if_lcmpeq, OP_invoke,
    OP_ldc_I, OP_ldc_L, OP_monitorenter, OP_monitorexit, OP_multianewarray, OP_newarray, OP_return,
    OP_return_I,
)

from pyjvm.classfile.format cimport (
    ACC_STATIC, ACC_SYNCHRONIZED, CONSTANT_DOUBLE, CONSTANT_DYNAMIC, CONSTANT_INTEGER, Constant,
    constant_at, file_at, member_descriptor_at, number_bits, read_u16, result_type, skip_type,
    text_at, type_code,
)
from pyjvm.heap.layout cimport Value
from pyjvm.interpreter.blocks cimport (
    Translation, begin_block, find_targets, finish_translation, jump_target, reach_block,
    reach_handlers, waiting_block, write_branch, write_goto, write_subroutine_return, write_switch,
)
from pyjvm.interpreter.step_writer cimport (
    IN_CONSTANT, Operand, StepWriter, duplicate_entries, entries_in, pop_operand, pop_to_local,
    pop_to_outgoing, push_operand, push_result, settle_stack, start_block, type_index,
    write_operation, write_step,
)
from pyjvm.interpreter.structured_locking cimport (
    BEFORE_RETURN, BEFORE_THROW, LISTED, LockDuty, has_paired_locks,
)
from pyjvm.runtime.model cimport FrameHeader
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i8, i16

cdef enum:
    CONDITIONS = 6  # eq, ne, lt, ge, gt, le
    STORAGE_TYPES = 9
    MAX_ARGUMENTS = 256


cdef inline char slot_type(const char* descriptor) noexcept nogil:
    cdef char code = type_code(descriptor)
    return c'I' if code in b"ZBCS" else code


cdef inline void push_constant(StepWriter* writer, char type, i64 bits) noexcept nogil:
    push_operand(writer, type, IN_CONSTANT, bits)


cdef void translate_small_constant(StepWriter* writer, const u8* at) noexcept nogil:
    cdef int bytecode = at[0]
    cdef Value value
    value.bits = 0
    if bytecode == BC_BIPUSH:
        value.bits = <i8>at[1]
    elif bytecode == BC_SIPUSH:
        value.bits = <i16>read_u16(at + 1)
    elif bytecode >= BC_DCONST_0:
        value.d = bytecode - BC_DCONST_0
    elif bytecode >= BC_FCONST_0:
        value.f = bytecode - BC_FCONST_0
    elif bytecode >= BC_LCONST_0:
        value.bits = bytecode - BC_LCONST_0
    elif bytecode != BC_ACONST_NULL:
        value.bits = bytecode - BC_ICONST_0
    push_constant(writer, BYTECODES[bytecode].gives, value.l)


cdef void translate_pool_constant(Translation* translation, u32 index) noexcept nogil:
    cdef const Constant* constant = constant_at(translation.file, index)
    cdef const char* numbers = "IFJD"
    cdef char type = c'L'
    cdef i64 bits
    if CONSTANT_INTEGER <= constant.tag <= CONSTANT_DOUBLE:
        type = numbers[constant.tag - CONSTANT_INTEGER]
        bits = number_bits(translation.file, constant)
        push_constant(&translation.writer, type, <i32>bits if type == c'I' else bits)
        return
    if constant.tag == CONSTANT_DYNAMIC:
        type = slot_type(member_descriptor_at(translation.file, index))
    write_operation(&translation.writer, OP_ldc_I + type_index(type), index)


cdef bint translate_local(
    Translation* translation, int bytecode, u32 local, i32 increment
) noexcept nogil:
    """A load, a store, iinc or ret. Returns whether the next bytecode can be reached."""
    cdef StepWriter* writer = &translation.writer
    cdef i32 slot = translation.local_slots[local]
    if bytecode == BC_RET:
        push_operand(writer, c'I', slot, 0)
        write_subroutine_return(translation)
    elif bytecode == BC_IINC:
        push_operand(writer, c'I', slot, 0)
        push_constant(writer, c'I', increment)
        write_operation(writer, OP_iadd, 0)
        pop_to_local(writer, slot)
    elif BYTECODES[bytecode].gives:
        push_operand(writer, BYTECODES[bytecode].gives, slot, 0)
    else:
        pop_to_local(writer, slot)
    return bytecode != BC_RET


cdef void translate_shuffle(StepWriter* writer, int bytecode) noexcept nogil:
    cdef int count
    if bytecode == BC_SWAP:
        duplicate_entries(writer, 1, 1)
        pop_operand(writer)
    elif bytecode <= BC_POP2:
        writer.depth -= entries_in(writer, 0, 1 + bytecode - BC_POP)
    else:
        count = entries_in(writer, 0, 1 + (bytecode - BC_DUP) // 3)
        duplicate_entries(writer, count, entries_in(writer, count, (bytecode - BC_DUP) % 3))


cdef void write_call(Translation* translation, int op, u32 index, int count) noexcept nogil:
    pop_to_outgoing(&translation.writer, count, translation.frame_slots)
    cdef Step* step = write_step(&translation.writer, op, index)
    step.a = step.c = translation.frame_slots
    step.b = count
    # One more, for an appendix or for the result of a call without arguments.
    translation.outgoing_slots = max(translation.outgoing_slots, count + 1)


cdef void translate_invoke(Translation* translation, int bytecode, u32 index) noexcept nogil:
    cdef const char* cursor = member_descriptor_at(translation.file, index) + 1
    cdef int count = bytecode != BC_INVOKESTATIC and bytecode != BC_INVOKEDYNAMIC
    while cursor[0] != c')':
        cursor = skip_type(cursor)
        count += 1
    write_call(translation, OP_invoke, index, count)
    if cursor[1] != c'V':
        push_result(&translation.writer, slot_type(cursor + 1))


cdef void write_lock_step(Translation* translation, int op, LockDuty duty) noexcept nogil:
    cdef Step* step = write_operation(&translation.writer, op, 0)
    if translation.lists_locks:
        step.k = duty
        step.mode |= MODE_LEADER  # which starts out unlinked


cdef inline bint must_unlock(const Translation* translation) noexcept nogil:
    return translation.lock_slot >= 0 or translation.lists_locks


cdef void write_method_lock_step(Translation* translation, int op, LockDuty duty) noexcept nogil:
    if translation.lock_slot >= 0:
        push_operand(&translation.writer, c'L', translation.lock_slot, 0)
    else:
        push_constant(&translation.writer, c'L', 0)
    write_lock_step(translation, op, duty)


cdef void narrow_result(Translation* translation) noexcept nogil:
    """JVMS 6.5, ireturn."""
    cdef StepWriter* writer = &translation.writer
    cdef char result = result_type(text_at(translation.file, translation.method.descriptor))[0]
    cdef Operand value = pop_operand(writer)
    push_operand(writer, value.type, value.slot, value.bits)
    if value.slot == IN_CONSTANT and 0 <= value.bits <= 1:
        return
    if result == c'Z':
        push_constant(writer, c'I', 1)
        write_operation(writer, OP_iand, 0)
    elif result != c'I':
        write_operation(
            writer, OP_i2b if result == c'B' else OP_i2c if result == c'C' else OP_i2s, 0
        )


cdef void translate_return(Translation* translation, int bytecode) noexcept nogil:
    cdef StepWriter* writer = &translation.writer
    if bytecode == BC_IRETURN and translation.narrow_results:
        narrow_result(translation)
    if not translation.lists_locks:
        writer.mode |= MODE_UNGUARDED
    if must_unlock(translation):
        write_method_lock_step(translation, OP_monitorexit, BEFORE_RETURN)
    writer.mode |= MODE_UNGUARDED
    write_operation(
        writer, OP_return if bytecode == BC_RETURN else OP_return_I + bytecode - BC_IRETURN, 0
    )
    writer.mode &= ~MODE_UNGUARDED


cdef void translate_branch(Translation* translation, u32 bci) noexcept nogil:
    cdef int bytecode = translation.code[bci]
    cdef int op = OPERATION_OF_BYTECODE[bytecode]
    if bytecode >= BC_IFNULL:
        push_constant(&translation.writer, c'L', 0)
        op = OP_if_acmpeq + bytecode - BC_IFNULL
    elif bytecode < BC_IF_ICMPEQ:
        push_constant(&translation.writer, c'I', 0)
        op = OP_if_icmpeq + bytecode - BC_IFEQ
    write_branch(translation, op, jump_target(translation.code, bci))


cdef bint fuse_comparison(Translation* translation, u32 bci) noexcept nogil:
    """Translates lcmp, fcmp or dcmp together with the branch that follows, if one does."""
    cdef int comparison = translation.code[bci] - BC_LCMP
    if not 0 <= comparison <= BC_DCMPG - BC_LCMP or translation.labels[bci + 1].is_target:
        return False
    cdef int condition = translation.code[bci + 1] - BC_IFEQ
    if not 0 <= condition <= BC_IFLE - BC_IFEQ:
        return False
    cdef int family = OP_if_fcmpleq + CONDITIONS * (comparison - 1) if comparison else OP_if_lcmpeq
    write_branch(translation, family + condition, jump_target(translation.code, bci + 1))
    return True


cdef void translate_subroutine_call(Translation* translation, u32 bci) noexcept nogil:
    cdef u32 following = bci + instruction_length(translation.code, bci)
    translation.has_subroutines = True
    settle_stack(&translation.writer, 0)
    reach_block(translation, following)
    push_constant(&translation.writer, c'I', following)
    write_goto(translation, jump_target(translation.code, bci))


cdef void translate_pool_use(Translation* translation, const u8* at) noexcept nogil:
    cdef StepWriter* writer = &translation.writer
    cdef int bytecode = at[0]
    cdef u32 index = read_u16(at + 1)
    cdef char type
    if bytecode <= BC_PUTFIELD:
        type = type_code(member_descriptor_at(translation.file, index))
        write_operation(
            writer,
            OP_getstatic_Z + STORAGE_TYPES * (bytecode - BC_GETSTATIC) + storage_index(type), index,
        )
    elif BC_INVOKEVIRTUAL <= bytecode <= BC_INVOKEDYNAMIC:
        translate_invoke(translation, bytecode, index)
    elif bytecode == BC_MULTIANEWARRAY:
        write_call(translation, OP_multianewarray, index, at[3])
        push_result(writer, c'L')
    elif bytecode == BC_CHECKCAST:
        duplicate_entries(writer, 1, 0)
        write_operation(writer, OP_checkcast, index)
    elif bytecode == BC_ANEWARRAY:
        write_operation(writer, OP_newarray, index)
    else:
        write_operation(writer, OPERATION_OF_BYTECODE[bytecode], index)


cdef bint translate_bytecode(Translation* translation, u32 bci) noexcept nogil:
    """Returns whether the next bytecode can be reached from this one."""
    cdef StepWriter* writer = &translation.writer
    cdef const u8* at = translation.code + bci
    cdef int bytecode = at[0]
    if BC_ILOAD_0 <= bytecode <= BC_ALOAD_3:
        translate_local(translation, bytecode, (bytecode - BC_ILOAD_0) % 4, 0)
    elif BC_ISTORE_0 <= bytecode <= BC_ASTORE_3:
        translate_local(translation, bytecode, (bytecode - BC_ISTORE_0) % 4, 0)
    elif BC_ILOAD <= bytecode <= BC_ALOAD or BC_ISTORE <= bytecode <= BC_ASTORE:
        translate_local(translation, bytecode, at[1], 0)
    elif bytecode == BC_IINC or bytecode == BC_RET:
        return translate_local(translation, bytecode, at[1], <i8>at[2])
    elif bytecode == BC_WIDE:
        return translate_local(translation, at[1], read_u16(at + 2), <i16>read_u16(at + 4))
    elif BC_ACONST_NULL <= bytecode <= BC_SIPUSH:
        translate_small_constant(writer, at)
    elif BC_LDC <= bytecode <= BC_LDC2_W:
        translate_pool_constant(translation, at[1] if bytecode == BC_LDC else read_u16(at + 1))
    elif BC_POP <= bytecode <= BC_DUP2_X2 or bytecode == BC_SWAP:
        translate_shuffle(writer, bytecode)
    elif BC_IFEQ <= bytecode <= BC_IF_ACMPNE or BC_IFNULL <= bytecode <= BC_IFNONNULL:
        translate_branch(translation, bci)
    elif BC_GETSTATIC <= bytecode <= BC_NEW or bytecode in (
        BC_ANEWARRAY, BC_CHECKCAST, BC_INSTANCEOF, BC_MULTIANEWARRAY
    ):
        translate_pool_use(translation, at)
    elif BC_GOTO <= bytecode <= BC_RETURN or bytecode in (BC_GOTO_W, BC_JSR_W, BC_ATHROW):
        translate_exit(translation, bci)
        return False
    elif bytecode == BC_MONITORENTER or bytecode == BC_MONITOREXIT:
        translation.has_lock_bytecodes = True
        write_lock_step(translation, OPERATION_OF_BYTECODE[bytecode], LISTED)
    elif bytecode != BC_NOP:
        write_operation(
            writer, OPERATION_OF_BYTECODE[bytecode], at[1] if bytecode == BC_NEWARRAY else 0
        )
    return True


cdef void translate_exit(Translation* translation, u32 bci) noexcept nogil:
    cdef int bytecode = translation.code[bci]
    if bytecode == BC_GOTO or bytecode == BC_GOTO_W:
        write_goto(translation, jump_target(translation.code, bci))
    elif bytecode == BC_JSR or bytecode == BC_JSR_W:
        translate_subroutine_call(translation, bci)
    elif bytecode == BC_TABLESWITCH or bytecode == BC_LOOKUPSWITCH:
        write_switch(translation, bci)
    elif bytecode == BC_ATHROW:
        write_operation(&translation.writer, OP_athrow, 0)
    else:
        translate_return(translation, bytecode)


cdef void translate_from(Translation* translation, u32 start) noexcept nogil:
    """Translates until control cannot fall into code that is still to do."""
    cdef u32 bci = start
    cdef bint falls_through = True
    while falls_through and bci < translation.method.code.length:
        if translation.labels[bci].step:
            write_goto(translation, bci)
            break
        if translation.labels[bci].is_target:
            settle_stack(&translation.writer, 0)
            reach_block(translation, bci)
            begin_block(translation, bci)
        translation.writer.bci = bci
        if fuse_comparison(translation, bci):
            bci += 1
        else:
            falls_through = translate_bytecode(translation, bci)
        bci += instruction_length(translation.code, bci)
    translation.writer.depth = 0
    reach_handlers(translation, start, bci)


cdef void lay_out_frame(Translation* translation) noexcept nogil:
    """Arguments take one slot each, so the second local of a wide one moves behind them all."""
    cdef const MethodInfo* method = translation.method
    cdef const char* cursor = text_at(translation.file, method.descriptor) + 1
    cdef i32* slots = <i32*>allocate((method.max_locals + MAX_ARGUMENTS) * sizeof(i32))
    cdef i32 local = not method.access & ACC_STATIC
    cdef i32 used = local
    memset(slots + local, -1, method.max_locals * sizeof(i32))
    while cursor[0] != c')':
        slots[local] = used
        used += 1
        local += 2 if cursor[0] in b"JD" else 1
        cursor = skip_type(cursor)
    for local in range(method.max_locals):
        if slots[local] < 0:
            slots[local] = used
            used += 1
    translation.local_slots = slots
    translation.lock_slot = used if method.access & ACC_SYNCHRONIZED else -1
    cdef StepWriter* writer = &translation.writer
    writer.temporaries = used + (translation.lock_slot >= 0)
    # Translation pushes operands of its own, but at most one of them needs a temporary.
    writer.max_depth = method.max_stack + 2
    writer.stack = <Operand*>allocate((writer.max_depth + MAX_ARGUMENTS) * sizeof(Operand))
    translation.frame_slots = (
        writer.temporaries + method.max_stack + 1 + sizeof(FrameHeader) // sizeof(Value)
    )


cdef void write_prologue(Translation* translation) noexcept nogil:
    cdef StepWriter* writer = &translation.writer
    writer.mode = MODE_UNGUARDED
    start_block(writer)
    write_step(writer, OP_enter, 0)
    if translation.lock_slot >= 0:
        if translation.method.access & ACC_STATIC:
            write_operation(writer, OP_ldc_L, translation.file.this_class)
        else:
            push_operand(writer, c'L', 0, 0)
        pop_to_local(writer, translation.lock_slot)
        write_method_lock_step(translation, OP_monitorenter, LISTED)
    writer.mode = 0


cdef void write_unlock_handler(Translation* translation) noexcept nogil:
    cdef StepWriter* writer = &translation.writer
    translation.unlock_handler = writer.count
    writer.mode = MODE_UNGUARDED
    start_block(writer)
    push_operand(writer, c'L', writer.temporaries, 0)
    write_method_lock_step(translation, OP_monitorexit, BEFORE_THROW)
    write_operation(writer, OP_athrow, 0)
    writer.mode = 0


cdef RegisterCode* translate_method(Translation* translation) noexcept nogil:
    cdef i32 start = 0
    lay_out_frame(translation)
    find_targets(translation)
    write_prologue(translation)
    while start >= 0:
        translate_from(translation, start)
        start = waiting_block(translation)
    if must_unlock(translation):
        write_unlock_handler(translation)
    return finish_translation(translation)


cdef public RegisterCode* translate(
    const ClassFile* file, const MethodInfo* method, bint is_untrusted
) noexcept nogil:
    cdef Translation blank
    memset(&blank, 0, sizeof(Translation))
    blank.file = file
    blank.method = method
    blank.code = file_at(file, method.code.offset)
    blank.narrow_results = is_untrusted
    cdef Translation translation = blank
    cdef RegisterCode* code = translate_method(&translation)
    if not (is_untrusted and translation.has_lock_bytecodes) or has_paired_locks(code):
        return code
    free(code)
    blank.lists_locks = True
    return translate_method(&blank)
