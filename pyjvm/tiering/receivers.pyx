"""The samples share one table of fixed size, without a lock: they only advise."""

from operation_table cimport OP_call_megamorphic, OP_call_profiled

from pyjvm.heap.layout cimport expand
from pyjvm.runtime.model cimport CallProfile, DispatchTable, Method, header_of
from pyjvm.system.atomics cimport load_acquire, load_pointer
from pyjvm.system.types cimport u64
from pyjvm.tiering.state cimport RECEIVER_TALLY_BITS, Tally, tiering_of

cdef enum:
    CONTEXT_DEPTH = 10
    KEY_SHIFT = 16


cdef inline Tally* tally_for(
    VM* vm, const Instruction* call, u32 receiver, const Code* context, u32* key
) noexcept nogil:
    cdef u64 mixed = ((<u64>call * SCATTER ^ receiver) * SCATTER ^ <u64>context) * SCATTER
    key[0] = <u32>(mixed >> KEY_SHIFT)
    return &tiering_of(vm).receivers[mixed >> 8 * sizeof(u64) - RECEIVER_TALLY_BITS]


cdef inline bint is_polymorphic(const Instruction* call) noexcept nogil:
    cdef int op = load_acquire(&call.op)
    return op == OP_call_megamorphic or op == OP_call_profiled and (<CallProfile*>call.k).classes[1]


cdef public void sample_receiver(VM* vm, Value* fp) noexcept nogil:
    cdef const Instruction* call = header_of(fp).caller
    if call == NULL or not is_polymorphic(call):
        return
    cdef u32 receiver = fp.p.class_id, key = 0
    cdef int depth = 0
    cdef Tally* tally
    while header_of(fp).caller and depth < CONTEXT_DEPTH:
        fp = <Value*>(<char*>fp - header_of(fp).caller.a)
        tally = tally_for(vm, call, receiver, header_of(fp).code, &key)
        # Of those that want the same place, the commonest ends up with it.
        if tally.key == key:
            tally.count += 1
        elif tally.count > 1:
            tally.count -= 1
        else:
            tally[0] = Tally(key, 1)
        depth += 1


cdef void insert(ReceiverRanking* ranking, u32 receiver, u32 samples) noexcept nogil:
    cdef u32 place = ranking.length
    ranking.total += samples
    ranking.length += ranking.length < RANKED_RECEIVERS
    while place and ranking.samples[place - 1] < samples:
        if place < RANKED_RECEIVERS:
            ranking.classes[place] = ranking.classes[place - 1]
            ranking.samples[place] = ranking.samples[place - 1]
        place -= 1
    if place < RANKED_RECEIVERS:
        ranking.classes[place], ranking.samples[place] = receiver, samples


cdef public ReceiverRanking rank_receivers(
    VM* vm, const Instruction* call, const Code* context
) noexcept nogil:
    cdef const DispatchTable* table = NULL
    cdef ReceiverRanking ranking
    cdef const Tally* tally
    cdef u32 i, receiver, samples, key = 0
    if load_acquire(&call.op) == OP_call_megamorphic:
        table = <DispatchTable*>load_pointer(&(<Method*>expand(call.b)).dispatch)
    ranking.length = ranking.total = 0
    for i in range(table.mask + 1 if table else 2):
        receiver = <u32>table.entries[i] if table else (<CallProfile*>call.k).classes[i]
        tally = tally_for(vm, call, receiver, context, &key)
        samples = tally.count if tally.key == key else 0
        if receiver and (samples or not table):
            insert(&ranking, receiver, samples)
    return ranking
