"""Passes over a method, in the order of its code, that record where operands come from.

They stop short of a fixed point, as HotSpot's do: going on would word some messages differently.
The stack is guarded, since the dead handlers of an old class have not been verified.
"""

from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from bytecodes cimport (
    BC_ASTORE, BC_ASTORE_3, BC_ATHROW, BC_CHECKCAST, BC_DUP, BC_DUP2, BC_DUP2_X2, BC_GETFIELD,
    BC_GETSTATIC, BC_GOTO, BC_GOTO_W, BC_IFEQ, BC_IFNONNULL, BC_IFNULL, BC_INVOKEDYNAMIC,
    BC_INVOKESTATIC, BC_INVOKEVIRTUAL, BC_ISTORE, BC_ISTORE_0, BC_JSR, BC_JSR_W, BC_LDC, BC_LDC2_W,
    BC_LOOKUPSWITCH, BC_MULTIANEWARRAY, BC_POP, BC_POP2, BC_RETURN, BC_SWAP,
    BC_TABLESWITCH, BC_WIDE, BYTECODES, instruction_length, switch_operands,
)

from pyjvm.classfile.descriptors cimport parameter_slots, type_slots
from pyjvm.classfile.format cimport (
    HandlerInfo, file_at, member_descriptor_at, read_u16, read_u32, result_type,
)
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i16, i32, u8

cdef enum:
    MAX_RECORDED_SLOTS = 1000000
    SPARE_SLOTS = 2  # the most that one instruction adds

cdef struct Trace:
    const ClassFile* file
    const u8* code
    u32 bci
    Operands* current
    Operands** states
    size_t recorded_slots


cdef inline size_t state_size(u32 depth) noexcept nogil:
    return sizeof(Operands) + depth * sizeof(u16)


cdef void flow_to(Trace* trace, u32 target) noexcept nogil:
    cdef Operands* current = trace.current
    cdef Operands* state = trace.states[target]
    cdef u32 i
    if state:
        for i in range(min(state.depth, current.depth)):
            if state.sources[i] != current.sources[i]:
                state.sources[i] = UNKNOWN_SOURCE
        state.written_locals |= current.written_locals
    elif trace.recorded_slots < MAX_RECORDED_SLOTS:
        trace.recorded_slots += 1 + current.depth
        trace.states[target] = <Operands*>allocate(state_size(current.depth))
        memcpy(trace.states[target], current, state_size(current.depth))


cdef void exchange(Trace* trace, u32 popped, u32 pushed) noexcept nogil:
    cdef Operands* current = trace.current
    current.depth -= min(popped, current.depth)
    for _ in range(pushed):
        current.sources[current.depth] = trace.bci
        current.depth += 1


cdef void duplicate(Operands* current, u32 copied, u32 passed) noexcept nogil:
    if copied + passed > current.depth:
        return
    cdef u16* lowest = &current.sources[current.depth - copied - passed]
    memmove(lowest + copied, lowest, (copied + passed) * sizeof(u16))
    memcpy(lowest, lowest + copied + passed, copied * sizeof(u16))
    current.depth += copied


cdef void shuffle(Trace* trace, u8 bytecode) noexcept nogil:
    if bytecode <= BC_POP2:
        exchange(trace, 1 + (bytecode == BC_POP2), 0)
    elif bytecode < BC_DUP2:
        duplicate(trace.current, 1, bytecode - BC_DUP)
    elif bytecode <= BC_DUP2_X2:
        duplicate(trace.current, 2, bytecode - BC_DUP2)
    else:
        duplicate(trace.current, 1, 1)
        exchange(trace, 1, 0)


cdef void use_member(Trace* trace, u8 bytecode, u32 member) noexcept nogil:
    cdef const char* descriptor = member_descriptor_at(trace.file, member)
    cdef u32 receivers = bytecode >= BC_GETFIELD and bytecode not in (
        BC_INVOKESTATIC, BC_INVOKEDYNAMIC
    )
    if bytecode >= BC_INVOKEVIRTUAL:
        exchange(
            trace, receivers + parameter_slots(descriptor), type_slots(result_type(descriptor)[0])
        )
    elif bytecode in (BC_GETSTATIC, BC_GETFIELD):
        exchange(trace, receivers, type_slots(descriptor[0]))
    else:
        exchange(trace, receivers + type_slots(descriptor[0]), 0)


cdef u32 slots_of(const char* types) noexcept nogil:
    return type_slots(types[0]) + slots_of(types + 1) if types[0] else 0


cdef void note_store(Trace* trace, u8 bytecode, u32 index) noexcept nogil:
    if BC_ISTORE_0 <= bytecode <= BC_ASTORE_3:
        index = (bytecode - BC_ISTORE_0) % 4
    elif not BC_ISTORE <= bytecode <= BC_ASTORE:
        return
    if index < TRACKED_LOCALS:
        trace.current.written_locals |= ((1UL << slots_of(BYTECODES[bytecode].takes)) - 1) << index


cdef void apply_effect(Trace* trace, const u8* instruction, u8 bytecode) noexcept nogil:
    cdef char gives = BYTECODES[bytecode].gives
    if BC_POP <= bytecode <= BC_SWAP:
        shuffle(trace, bytecode)
    elif BC_GETSTATIC <= bytecode <= BC_INVOKEDYNAMIC:
        use_member(trace, bytecode, read_u16(instruction + 1))
    elif BC_LDC <= bytecode <= BC_LDC2_W or bytecode in (BC_JSR, BC_JSR_W):
        exchange(trace, 0, 1 + (bytecode == BC_LDC2_W))
    elif bytecode == BC_MULTIANEWARRAY:
        exchange(trace, instruction[3], 1)
    elif bytecode != BC_CHECKCAST:
        exchange(trace, slots_of(BYTECODES[bytecode].takes), type_slots(gives) if gives else 0)
        note_store(
            trace, bytecode,
            read_u16(instruction + 2) if instruction[0] == BC_WIDE else instruction[1],
        )


cdef void flow_to_cases(Trace* trace, u32 end) noexcept nogil:
    cdef const u8* operands = switch_operands(trace.code, trace.bci)
    cdef const u8* offset = operands + 12
    flow_to(trace, trace.bci + <i32>read_u32(operands))
    while offset < trace.code + end:
        flow_to(trace, trace.bci + <i32>read_u32(offset))
        offset += 4 if trace.code[trace.bci] == BC_TABLESWITCH else 8


cdef void step(Trace* trace, u32 next) noexcept nogil:
    cdef const u8* instruction = trace.code + trace.bci
    cdef u8 bytecode = instruction[instruction[0] == BC_WIDE]
    cdef const Operands* state = trace.states[trace.bci]
    memcpy(trace.current, state, state_size(state.depth))
    apply_effect(trace, instruction, bytecode)
    if not (BC_GOTO <= bytecode <= BC_RETURN or bytecode in (BC_ATHROW, BC_GOTO_W, BC_JSR_W)):
        flow_to(trace, next)
    if BC_IFEQ <= bytecode <= BC_JSR or bytecode in (BC_IFNULL, BC_IFNONNULL):
        flow_to(trace, trace.bci + <i16>read_u16(instruction + 1))
    elif bytecode in (BC_GOTO_W, BC_JSR_W):
        flow_to(trace, trace.bci + <i32>read_u32(instruction + 1))
    elif bytecode in (BC_TABLESWITCH, BC_LOOKUPSWITCH):
        flow_to_cases(trace, next)


cdef void run_pass(Trace* trace, const MethodInfo* method) noexcept nogil:
    cdef u32 next
    trace.bci = 0
    while trace.bci < method.code.length:
        next = trace.bci + instruction_length(trace.code, trace.bci)
        if trace.states[trace.bci] and trace.states[trace.bci].depth <= method.max_stack:
            step(trace, next)
        trace.bci = next


cdef public Operands** trace_operands(
    const ClassFile* file, const MethodInfo* method, u32 goal
) noexcept nogil:
    cdef const HandlerInfo* handlers = <const HandlerInfo*>file_at(file, method.handlers)
    cdef Trace trace
    cdef u32 i
    cdef size_t recorded_before = 0
    trace.file = file
    trace.code = file_at(file, method.code.offset)
    trace.current = <Operands*>allocate(state_size(method.max_stack + SPARE_SLOTS))
    trace.states = <Operands**>allocate((method.code.length + 1) * sizeof(Operands*))
    trace.recorded_slots = 0
    flow_to(&trace, 0)
    trace.current.depth = 1
    trace.current.sources[0] = UNKNOWN_SOURCE
    for i in range(method.handler_count):
        flow_to(&trace, handlers[i].target)
    while recorded_before < trace.recorded_slots:
        recorded_before = trace.recorded_slots
        run_pass(&trace, method)
        if trace.states[goal]:
            break
    free(trace.current)
    return trace.states


cdef public void release_operands(Operands** states, const MethodInfo* method) noexcept nogil:
    cdef u32 bci
    for bci in range(method.code.length + 1):
        free(states[bci])
    free(states)
