"""Proves that every path through a method exits the monitors that it enters, the newest first."""

from libc.stdlib cimport free

from operation_table cimport (
    KIND_BRANCH, KIND_RETURN, OPERATIONS, OP_invoke, OP_monitorenter, OP_monitorexit, OP_move_I,
    OP_move_L,
)

from pyjvm.interpreter.register_code cimport (
    MODE_CONSTANT, MODE_LEADER, Handler, RegisterCode, Step, covers, handlers_of,
)
from pyjvm.interpreter.successors cimport successor_count, successor_of
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, u32, u64

cdef enum:
    DEEPEST = 16
    MOST_SLOTS = 64  # the bits of a set

# What holds on every path to a step.
cdef struct Held:
    bint is_reached
    bint is_new  # its successors have yet to learn of it
    int depth
    u64 places[DEEPEST]  # for each monitor, the set of slots that are sure to hold its object

cdef struct Proof:
    const RegisterCode* code
    Held* before  # each step
    u32 first_new
    i32 slots[MOST_SLOTS]  # those that are locked or unlocked: one for each bit of a set
    int slot_count
    bint has_failed


cdef u64 bit_of(const Proof* proof, i32 slot) noexcept nogil:
    cdef int i
    for i in range(proof.slot_count):
        if proof.slots[i] == slot:
            return 1UL << i
    return 0


cdef void list_slots(Proof* proof) noexcept nogil:
    cdef const Step* step
    cdef u32 i
    for i in range(proof.code.count):
        step = &proof.code.steps[i]
        if step.op == OP_monitorenter or step.op == OP_monitorexit:
            if proof.slot_count < MOST_SLOTS and not bit_of(proof, step.a):
                proof.slots[proof.slot_count] = step.a
                proof.slot_count += 1


cdef inline bint is_copy(const Step* step) noexcept nogil:
    return step.op == OP_move_L and not step.mode & MODE_CONSTANT


cdef void assign(Held* held, u64 target, u64 source) noexcept nogil:
    """Each is the bit of a slot, or 0."""
    cdef int i
    for i in range(held.depth):
        if held.places[i] & source:
            held.places[i] |= target
        else:
            held.places[i] &= ~target


cdef void reach(Proof* proof, u32 index, const Held* held) noexcept nogil:
    cdef Held* known = &proof.before[index]
    cdef int i
    if not known.is_reached:
        known[0] = held[0]
        known.is_new = True
    proof.has_failed |= known.depth != held.depth
    for i in range(min(known.depth, held.depth)):
        known.is_new |= known.places[i] & ~held.places[i] != 0
        known.places[i] &= held.places[i]
    if known.is_new:
        proof.first_new = min(proof.first_new, index)


cdef void reach_catchers(Proof* proof, const Step* step, Held held) noexcept nogil:
    cdef const Handler* handler
    cdef u32 i
    assign(&held, bit_of(proof, proof.code.exception_slot), 0)
    for i in range(proof.code.handler_count):
        handler = &handlers_of(proof.code)[i]
        if covers(handler, step):
            reach(proof, handler.target, &held)
            if handler.catch_type == 0:
                return
    proof.has_failed |= held.depth != 0


cdef bint may_throw(const Step* step) noexcept nogil:
    """An exit does not, once it has been paired."""
    cdef int kind = OPERATIONS[step.op].kind
    return not (kind == KIND_BRANCH or kind == KIND_RETURN or step.op == OP_monitorexit
                or OP_move_I <= step.op <= OP_move_L)


cdef u64 places_of_entered(const Proof* proof, const Step* step) noexcept nogil:
    """Compilers keep a copy for the exit, which they make just before."""
    cdef const Step* previous = step - 1
    if step.mode & MODE_LEADER or not is_copy(previous) or step.a not in (previous.a, previous.c):
        return bit_of(proof, step.a)
    return bit_of(proof, previous.a) | bit_of(proof, previous.c)


cdef bint pass_step(const Proof* proof, const Step* step, Held* held) noexcept nogil:
    """False if it could break the rules."""
    if step.op == OP_monitorenter:
        if held.depth == DEEPEST:
            return False
        held.places[held.depth] = places_of_entered(proof, step)
        held.depth += 1
    elif step.op == OP_monitorexit:
        held.depth -= 1
        return held.depth >= 0 and held.places[held.depth] & bit_of(proof, step.a) != 0
    elif OPERATIONS[step.op].gives or step.op == OP_invoke:
        assign(held, bit_of(proof, step.c), bit_of(proof, step.a) if is_copy(step) else 0)
    return OPERATIONS[step.op].kind != KIND_RETURN or held.depth == 0


cdef void visit(Proof* proof, u32 index) noexcept nogil:
    cdef const Step* step = &proof.code.steps[index]
    cdef i32 i
    proof.before[index].is_new = False
    cdef Held held = proof.before[index]
    if may_throw(step):
        reach_catchers(proof, step, held)
    proof.has_failed |= not pass_step(proof, step, &held)
    for i in range(0 if proof.has_failed else successor_count(proof.code, index)):
        reach(proof, successor_of(proof.code, index, i), &held)


cdef public bint has_paired_locks(const RegisterCode* code) noexcept nogil:
    cdef Proof proof
    proof.code, proof.first_new, proof.slot_count = code, 0, 0
    proof.has_failed = code.has_subroutines
    proof.before = <Held*>allocate(code.count * sizeof(Held))
    proof.before[0].is_reached = proof.before[0].is_new = True
    list_slots(&proof)
    while proof.first_new < code.count and not proof.has_failed:
        proof.first_new += 1
        if proof.before[proof.first_new - 1].is_new:
            visit(&proof, proof.first_new - 1)
    free(proof.before)
    return not proof.has_failed
