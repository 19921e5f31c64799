"""Basic blocks and jumps, during translation to register code."""

from libc.stdlib cimport free
from libc.string cimport memcpy, strlen

from bytecodes cimport (
    BC_GOTO_W, BC_IFEQ, BC_IFNULL, BC_JSR, BC_JSR_W, BC_LOOKUPSWITCH, BC_TABLESWITCH,
    instruction_length, switch_operands,
)
from operation_table cimport (
    KIND_BRANCH, KIND_SWITCH, OPERATION_OF_BYTECODE, OPERATIONS, OP_goto, OP_lookupswitch, OP_loop,
)

from pyjvm.classfile.format cimport HandlerInfo, file_at, read_u16, read_u32
from pyjvm.interpreter.register_code cimport Handler, Step
from pyjvm.interpreter.step_writer cimport (
    push_operand, settle_stack, start_block, write_operation, write_step,
)
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i16, i64


cdef public u32 jump_target(const u8* code, u32 bci) noexcept nogil:
    if code[bci] == BC_GOTO_W or code[bci] == BC_JSR_W:
        return bci + read_u32(code + bci + 1)
    return bci + <i16>read_u16(code + bci + 1)


cdef i32 case_count(const u8* code, u32 bci) noexcept nogil:
    cdef const u8* operands = switch_operands(code, bci)
    if code[bci] == BC_LOOKUPSWITCH:
        return read_u32(operands + 4)
    return read_u32(operands + 8) - read_u32(operands + 4) + 1


cdef i32 case_key(const u8* code, u32 bci, i32 index) noexcept nogil:
    cdef const u8* operands = switch_operands(code, bci)
    if code[bci] == BC_LOOKUPSWITCH:
        return read_u32(operands + 8 + 8 * index)
    return read_u32(operands + 4) + index


cdef u32 case_target(const u8* code, u32 bci, i32 index) noexcept nogil:
    """Index -1 is the default."""
    cdef int stride = 8 if code[bci] == BC_LOOKUPSWITCH else 4
    return bci + read_u32(switch_operands(code, bci) + (12 + stride * index if index >= 0 else 0))


cdef inline const HandlerInfo* handler_at(Translation* translation, int index) noexcept nogil:
    return <const HandlerInfo*>file_at(translation.file, translation.method.handlers) + index


cdef inline bint is_subroutine_call(int bytecode) noexcept nogil:
    return bytecode == BC_JSR or bytecode == BC_JSR_W


cdef public void find_targets(Translation* translation) noexcept nogil:
    cdef const u8* code = translation.code
    cdef u32 bci = 0, length = translation.method.code.length
    cdef Label* labels = <Label*>allocate((length + 1) * sizeof(Label))
    cdef int i
    while bci < length:
        if BC_IFEQ <= code[bci] <= BC_JSR or code[bci] >= BC_IFNULL:
            labels[jump_target(code, bci)].is_target = True
        elif code[bci] == BC_TABLESWITCH or code[bci] == BC_LOOKUPSWITCH:
            for i in range(-1, case_count(code, bci)):
                labels[case_target(code, bci, i)].is_target = True
        bci += instruction_length(code, bci)
    for i in range(translation.method.handler_count):
        labels[handler_at(translation, i).target].is_target = True
    translation.labels = labels


cdef char* new_stack(Translation* translation, u32 bci, int depth) noexcept nogil:
    translation.lowest_waiting = min(translation.lowest_waiting, bci)
    translation.labels[bci].is_target = True
    translation.labels[bci].stack = <char*>allocate(depth + 1)
    return translation.labels[bci].stack


cdef public void reach_block(Translation* translation, u32 bci) noexcept nogil:
    cdef char* types
    cdef int i
    if translation.labels[bci].stack == NULL:
        types = new_stack(translation, bci, translation.writer.depth)
        for i in range(translation.writer.depth):
            types[i] = translation.writer.stack[i].type


cdef public void reach_handlers(Translation* translation, u32 start, u32 end) noexcept nogil:
    cdef const HandlerInfo* handler
    cdef int i
    for i in range(translation.method.handler_count):
        handler = handler_at(translation, i)
        if handler.start < end and start < handler.end:
            if translation.labels[handler.target].stack == NULL:
                new_stack(translation, handler.target, 1)[0] = c'L'


cdef public i32 waiting_block(Translation* translation) noexcept nogil:
    cdef Label* label
    while translation.lowest_waiting < translation.method.code.length:
        label = &translation.labels[translation.lowest_waiting]
        if label.stack and not label.step:
            return translation.lowest_waiting
        translation.lowest_waiting += 1
    return -1


cdef public void begin_block(Translation* translation, u32 bci) noexcept nogil:
    cdef StepWriter* writer = &translation.writer
    cdef Label* label = &translation.labels[bci]
    cdef int i
    label.step = writer.count
    start_block(writer)
    writer.depth = 0
    for i in range(<int>strlen(label.stack)):
        push_operand(writer, label.stack[i], writer.temporaries + i, 0)


cdef public void write_goto(Translation* translation, u32 target) noexcept nogil:
    settle_stack(&translation.writer, 0)
    reach_block(translation, target)
    cdef int op = OP_loop if translation.labels[target].step else OP_goto
    write_step(&translation.writer, op, 0).c = target


cdef public void write_branch(Translation* translation, int op, u32 target) noexcept nogil:
    settle_stack(&translation.writer, 2)
    write_operation(&translation.writer, op, 0).c = target
    reach_block(translation, target)
    start_block(&translation.writer)


cdef void add_words(Translation* translation, i64 first, i64 second) noexcept nogil:
    vector_append(&translation.tables, <void*>first)
    vector_append(&translation.tables, <void*>second)


cdef public void write_switch(Translation* translation, u32 bci) noexcept nogil:
    cdef const u8* code = translation.code
    cdef i32 count = case_count(code, bci), i
    cdef u32 target
    settle_stack(&translation.writer, 1)
    write_operation(&translation.writer, OPERATION_OF_BYTECODE[code[bci]], translation.tables.count)
    for i in range(-1, count):
        target = case_target(code, bci, i)
        add_words(translation, case_key(code, bci, i) if i >= 0 else count, target)
        reach_block(translation, target)


cdef public void write_subroutine_return(Translation* translation) noexcept nogil:
    """A switch over all places that follow a jsr, the address being a bytecode index."""
    cdef const u8* code = translation.code
    cdef u32 bci = 0, start = translation.tables.count
    cdef bint is_call
    settle_stack(&translation.writer, 1)
    write_operation(&translation.writer, OP_lookupswitch, start)
    add_words(translation, 0, translation.method.code.length)
    while bci < translation.method.code.length:
        is_call = is_subroutine_call(code[bci])
        bci += instruction_length(code, bci)
        if is_call:
            add_words(translation, bci, bci)
    translation.tables.items[start] = <void*><i64>((translation.tables.count - start) // 2 - 1)


cdef i32 step_for(Translation* translation, u32 bci, i32 origin) noexcept nogil:
    """Where a jump from the step `origin` lands. One that goes back passes through a `loop`."""
    cdef Label* label = &translation.labels[bci]
    if label.step > origin:
        return label.step
    if not label.back_edge:
        label.back_edge = translation.writer.count
        translation.writer.bci = min(bci, translation.method.code.length - 1)
        start_block(&translation.writer)
        # Only a subroutine's return can name a place that nothing reaches, and it never goes there.
        write_step(&translation.writer, OP_loop, 0).c = label.step or label.back_edge
    return label.back_edge


cdef void resolve_jumps(Translation* translation) noexcept nogil:
    cdef i32 index, i, target
    cdef Step step
    cdef i64* table
    for index in range(<i32>translation.writer.count):
        step = translation.writer.steps[index]
        if step.op == OP_loop:
            translation.writer.steps[index].c = translation.labels[step.c].step
        elif OPERATIONS[step.op].kind == KIND_BRANCH:
            target = step_for(translation, step.c, index)
            translation.writer.steps[index].c = target
        elif OPERATIONS[step.op].kind == KIND_SWITCH:
            table = <i64*>translation.tables.items + step.k
            for i in range(table[0] + 1):
                table[1 + 2 * i] = step_for(translation, table[1 + 2 * i], index) - index


cdef void pack_handlers(Translation* translation, RegisterCode* code) noexcept nogil:
    cdef Handler* handlers = <Handler*>(<char*>code + code.handlers)
    cdef const HandlerInfo* info
    cdef i32 i, target
    for i in range(translation.method.handler_count):
        info = handler_at(translation, i)
        target = translation.labels[info.target].step
        if target:
            handlers[code.handler_count] = Handler(info.start, info.end, target, info.catch_type)
            code.handler_count += 1
    if translation.unlock_handler:
        handlers[code.handler_count] = Handler(
            0, translation.method.code.length, translation.unlock_handler, 0
        )
        code.handler_count += 1


cdef public RegisterCode* finish_translation(Translation* translation) noexcept nogil:
    resolve_jumps(translation)
    cdef StepWriter* writer = &translation.writer
    cdef u32 tables = sizeof(RegisterCode) + (writer.count - 1) * sizeof(Step)
    cdef u32 handlers = tables + translation.tables.count * sizeof(i32)
    cdef u32 i
    cdef RegisterCode* code = <RegisterCode*>allocate(
        handlers + (translation.method.handler_count + 1) * sizeof(Handler)
    )
    code.count = writer.count
    code.handlers = handlers
    code.exception_slot = writer.temporaries
    code.frame_slots = translation.frame_slots
    code.outgoing_slots = translation.outgoing_slots
    code.has_subroutines = translation.has_subroutines
    memcpy(code.steps, writer.steps, writer.count * sizeof(Step))
    for i in range(writer.count):
        if OPERATIONS[code.steps[i].op].kind == KIND_SWITCH:
            code.steps[i].k = tables + code.steps[i].k * sizeof(i32)
    for i in range(translation.tables.count):
        (<i32*>(<char*>code + tables))[i] = <i64>translation.tables.items[i]
    pack_handlers(translation, code)
    code.size = handlers + code.handler_count * sizeof(Handler)
    for i in range(translation.method.code.length + 1):
        if translation.labels[i].stack:
            free(translation.labels[i].stack)
    free(translation.labels)
    free(translation.local_slots)
    free(writer.steps)
    free(writer.stack)
    vector_release(&translation.tables)
    return code
