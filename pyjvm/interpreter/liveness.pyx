"""Slot maps, computed when a collection first meets a method's frame.

A slot is live where some path reads it as a reference before writing it. In verified code it
then holds one.
"""

from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset, strlen

from operation_table cimport OPERATIONS, OP_invoke, OperationInfo

from pyjvm.interpreter.entries cimport index_of, source_of, step_of
from pyjvm.interpreter.register_code cimport (
    MODE_CONSTANT, Handler, RegisterCode, Step, covers, handlers_of,
)
from pyjvm.interpreter.successors cimport successor_count, successor_of
from pyjvm.runtime.model cimport Code, header_of
from pyjvm.system.memory cimport allocate, arena_allocate
from pyjvm.system.types cimport i32, u32, u64

cdef enum:
    # A method that would need more has all of its slots taken for possible references.
    MAX_MAP_WORDS = 1 << 20

# A bit for each slot, for each step.
cdef struct Maps:
    u64* bits
    size_t words


cdef inline u64* map_at(Maps maps, size_t index) noexcept nogil:
    return maps.bits + index * maps.words


cdef inline void merge(u64* live, Maps maps, size_t index) noexcept nogil:
    cdef size_t i
    for i in range(maps.words):
        live[i] |= map_at(maps, index)[i]


cdef void merge_successors(
    u64* live, Maps maps, const RegisterCode* source, u32 index
) noexcept nogil:
    cdef i32 i
    for i in range(successor_count(source, index)):
        merge(live, maps, successor_of(source, index, i))


cdef void apply_step(u64* live, const RegisterCode* source, const Step* step) noexcept nogil:
    cdef const OperationInfo* info = &OPERATIONS[step.op]
    cdef const i32* operands = &step.a
    cdef int i
    if (info.gives or step.op == OP_invoke) and <u32>step.c < source.frame_slots:
        live[step.c // 64] &= ~(1UL << step.c % 64)
    for i in range(<int>strlen(info.takes) - (step.mode & MODE_CONSTANT != 0)):
        if info.takes[i] == c'L':
            live[operands[i] // 64] |= 1UL << operands[i] % 64


cdef void merge_handlers(
    u64* live, Maps maps, const RegisterCode* source, const Step* step
) noexcept nogil:
    cdef const Handler* handler
    cdef u64* word = &live[source.exception_slot // 64]
    cdef u64 exception = 1UL << source.exception_slot % 64
    cdef u64 was_live = word[0] & exception
    cdef u32 i
    for i in range(source.handler_count):
        handler = &handlers_of(source)[i]
        if covers(handler, step):
            merge(live, maps, handler.target)
    word[0] = word[0] & ~exception | was_live


cdef void solve(Maps maps, const RegisterCode* source) noexcept nogil:
    cdef size_t size = maps.words * sizeof(u64)
    cdef u64* live = <u64*>allocate(size)
    cdef bint changed = True
    cdef int index
    while changed:
        changed = False
        for index in range(<int>source.count - 1, -1, -1):
            memset(live, 0, size)
            merge_successors(live, maps, source, index)
            apply_step(live, source, &source.steps[index])
            merge_handlers(live, maps, source, &source.steps[index])
            if memcmp(live, map_at(maps, index), size):
                memcpy(map_at(maps, index), live, size)
                changed = True
    free(live)


cdef const u64* live_map(Code* code, Instruction* pc) noexcept nogil:
    cdef const RegisterCode* source = source_of(code)
    cdef Maps maps = Maps(<u64*>code.liveness, source.frame_slots // 64 + 1)
    if maps.words * source.count > MAX_MAP_WORDS:
        return NULL
    if maps.bits == NULL:
        code.liveness = maps.bits = <u64*>arena_allocate(
            &code.method.owner.loader.arena, maps.words * source.count * sizeof(u64)
        )
        solve(maps, source)
    return map_at(maps, index_of(code, pc))


cdef public void trace_live_slots(
    Tracer* tracer, Value* fp, Instruction* pc, bint with_outgoing
) noexcept nogil:
    cdef Code* code = header_of(fp).code
    cdef const Step* step = step_of(code, pc)
    cdef const u64* live = live_map(code, pc)
    cdef u32 i
    for i in range(source_of(code).frame_slots):
        if live == NULL or live[i // 64] >> i % 64 & 1:
            tracer.visit(tracer, fp[i].p)
    if with_outgoing and step.op == OP_invoke:
        for i in range(<u32>step.b):
            tracer.visit(tracer, fp[step.a + i].p)
