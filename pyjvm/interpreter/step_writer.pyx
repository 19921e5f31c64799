"""The operand stack of the translator."""

from libc.string cimport strlen

from operation_table cimport OPERATIONS, OP_move_I, OperationInfo

from pyjvm.interpreter.register_code cimport MODE_CONSTANT, MODE_LEADER
from pyjvm.system.memory cimport reallocate


cdef public void start_block(StepWriter* writer) noexcept nogil:
    writer.mode |= MODE_LEADER
    writer.last_result = -1


cdef public Step* write_step(StepWriter* writer, int op, i64 k) noexcept nogil:
    if writer.count == writer.capacity:
        writer.capacity = 2 * writer.capacity + 32
        writer.steps = <Step*>reallocate(writer.steps, writer.capacity * sizeof(Step))
    cdef Step* step = &writer.steps[writer.count]
    step[0] = Step(op, writer.mode, writer.bci, 0, 0, 0, k)
    writer.count += 1
    writer.mode &= ~MODE_LEADER
    writer.last_result = -1
    return step


cdef Step* write_with_inputs(
    StepWriter* writer, int op, i64 k, const Operand* inputs, int count
) noexcept nogil:
    cdef i32 accumulated = writer.last_result
    cdef Step* step = write_step(writer, op, k)
    cdef i32* operands = &step.a
    cdef int i, hint = 0
    for i in range(count):
        if inputs[i].slot == IN_CONSTANT:
            step.mode |= MODE_CONSTANT
            step.k = inputs[i].bits
        else:
            operands[i] = inputs[i].slot
            if inputs[i].slot == accumulated and (inputs[i].type == c'D') == writer.last_is_real:
                hint = i + 1
    step.mode |= hint
    return step


cdef void set_result(StepWriter* writer, i32 slot) noexcept nogil:
    cdef Step* step = &writer.steps[writer.count - 1]
    step.c = writer.last_result = slot
    writer.last_is_real = OPERATIONS[step.op].gives == c'D'


cdef void write_move(StepWriter* writer, Operand source, i32 target) noexcept nogil:
    if source.slot != target:
        write_with_inputs(writer, OP_move_I + type_index(source.type), 0, &source, 1)
        set_result(writer, target)


cdef void settle(StepWriter* writer, int position) noexcept nogil:
    write_move(writer, writer.stack[position], writer.temporaries + position)
    writer.stack[position].slot = writer.temporaries + position


cdef public void settle_stack(StepWriter* writer, int kept) noexcept nogil:
    cdef int position
    for position in range(writer.depth - kept):
        settle(writer, position)


# The code after a jsr that never returns is translated but was not verified, so pushing and
# popping do not trust the depth.
cdef public void push_operand(StepWriter* writer, char type, i32 slot, i64 bits) noexcept nogil:
    if writer.depth < writer.max_depth:
        writer.stack[writer.depth] = Operand(type, slot, bits)
        writer.depth += 1


cdef void require_depth(StepWriter* writer, int depth) noexcept nogil:
    while writer.depth < depth:
        writer.stack[writer.depth] = Operand(c'I', IN_CONSTANT, 0)
        writer.depth += 1


cdef public Operand pop_operand(StepWriter* writer) noexcept nogil:
    require_depth(writer, 1)
    writer.depth -= 1
    return writer.stack[writer.depth]


cdef public void push_result(StepWriter* writer, char type) noexcept nogil:
    set_result(writer, writer.temporaries + writer.depth)
    push_operand(writer, type, writer.last_result, 0)


cdef public Step* write_operation(StepWriter* writer, int op, i64 k) noexcept nogil:
    cdef const OperationInfo* info = &OPERATIONS[op]
    cdef int count = strlen(info.takes), i
    require_depth(writer, count)
    cdef int first = writer.depth - count
    cdef Operand* inputs = &writer.stack[first]
    if info.commutes and inputs[0].slot == IN_CONSTANT and inputs[1].slot != IN_CONSTANT:
        inputs[0], inputs[1] = inputs[1], inputs[0]
    for i in range(count - info.takes_constant):
        if inputs[i].slot == IN_CONSTANT:
            settle(writer, first + i)
    cdef Step* step = write_with_inputs(writer, op, k, inputs, count)
    writer.depth = first
    if info.gives:
        push_result(writer, info.gives)
    return step


cdef bint retarget(StepWriter* writer, i32 temporary, i32 target) noexcept nogil:
    """Makes the last step write to `target`, if what it wrote was this temporary."""
    cdef int position
    if temporary != writer.last_result or temporary < writer.temporaries:
        return False
    set_result(writer, target)
    for position in range(temporary - writer.temporaries, writer.depth):
        if writer.stack[position].slot == temporary:
            writer.stack[position].slot = target
    return True


cdef public void pop_to_local(StepWriter* writer, i32 slot) noexcept nogil:
    cdef Operand value = pop_operand(writer)
    cdef int position
    for position in range(writer.depth):
        if writer.stack[position].slot == slot:
            settle(writer, position)
    if not retarget(writer, value.slot, slot):
        write_move(writer, value, slot)


cdef public void pop_to_outgoing(StepWriter* writer, int count, i32 first) noexcept nogil:
    require_depth(writer, count)
    cdef int base = writer.depth - count, i
    cdef int produced = writer.last_result - writer.temporaries
    # The callee may overwrite its arguments, so no entry that stays may come to name one.
    if writer.last_result >= 0 and base <= produced < writer.depth:
        if writer.stack[produced].slot == writer.last_result:
            if count_uses(writer, writer.last_result) == 1:
                retarget(writer, writer.last_result, first + produced - base)
    for i in range(count):
        write_move(writer, writer.stack[base + i], first + i)
    writer.depth = base


cdef int count_uses(StepWriter* writer, i32 temporary) noexcept nogil:
    cdef int position, uses = 0
    for position in range(temporary - writer.temporaries, writer.depth):
        uses += writer.stack[position].slot == temporary
    return uses


cdef public int entries_in(StepWriter* writer, int skipped, int words) noexcept nogil:
    cdef int count = 0
    cdef char type
    while words > 0 and skipped + count < writer.depth:
        count += 1
        type = writer.stack[writer.depth - skipped - count].type
        words -= 2 if type == c'J' or type == c'D' else 1
    return count


cdef public void duplicate_entries(StepWriter* writer, int count, int skipped) noexcept nogil:
    cdef int base = writer.depth - count - skipped, position
    if base < 0 or writer.depth + count > writer.max_depth:
        return
    for position in range(writer.depth - 1, base - 1, -1):
        place_copy(writer, position + count, position, base if skipped else writer.depth)
    for position in range(base, base + count if skipped else base):
        place_copy(writer, position, position + count + skipped, base)
    writer.depth += count


cdef void place_copy(StepWriter* writer, int target, int source, int disturbed) noexcept nogil:
    """The temporaries from the position `disturbed` up are changing hands."""
    writer.stack[target] = writer.stack[source]
    if writer.stack[target].slot >= writer.temporaries + disturbed:
        settle(writer, target)
