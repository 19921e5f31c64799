"""Stitches a method: each instruction's stubs in order, then their ways to the slow path.

Code is never changed once it is written. An instruction that is not yet linked becomes a jump
through its word in `entries`; when it has been linked, or has changed, its stubs are stitched
as a fragment apart and that word is pointed at them. Stitching the method again makes it whole.
"""

from libc.stdlib cimport free

from operation_table cimport KIND_BRANCH, KIND_CALL, MODES, OPERATIONS

from pyjvm.heap.layout cimport Value, expand
from pyjvm.interpreter.entries cimport index_of, source_of
from pyjvm.interpreter.loop cimport run_frames
from pyjvm.interpreter.register_code cimport MODE_ACCUMULATOR, MODE_VARIANT
from pyjvm.interpreter.slow_path cimport accumulator_for, take_slow_path
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.model cimport (
    BARRIER, CLASS_INITIALIZED, UNLINKED, Class, Instruction, Resumed, header_of,
)
from pyjvm.runtime.unloading cimport add_unload_hook, is_unloading
from pyjvm.system.atomics cimport load_acquire, load_pointer, store_pointer, store_release
from pyjvm.system.executable cimport (
    code_space_append, code_space_next, code_space_owner, code_space_purge, code_space_unshare,
)
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate, arena_allocate
from pyjvm.system.types cimport u8, u16, u32, u64
from pyjvm.template.patching cimport (
    HOLE_A, HOLE_B, HOLE_C, HOLE_COLD, HOLE_COUNT, HOLE_ENTRY, HOLE_K, HOLE_NEXT, HOLE_PC,
    HOLE_START, HOLE_TARGET, MAX_STITCHED_FRAME, MAX_STITCHED_SIZE, STUB_BARRIER, STUB_COLD,
    STUB_INDIRECT, STUB_JUMP, STUB_NO_RESULT, STUB_RESULT, STUB_SLOW, STUB_VARIANTS, STUBS,
    patch_stub,
)
from pyjvm.template.perf_map cimport name_for_perf

ctypedef Resumed (*Stub)(Value* fp, Thread* thread, u64 word, double real) noexcept nogil

cdef enum:
    NOT_STITCHED = 0xFFFF
    MAX_FRAGMENT_SIZE = 2048

cdef struct Stubs:
    Lock lock
    CodeSpace space

# One stitching of a method. Its arrays are indexed like the instructions.
cdef struct Stitched:
    u32 links  # Code.links when it was made
    u64 slow  # its way to the slow path
    u64* starts  # where each instruction is in line
    u64* entries  # where its newest stubs are: there, in a fragment, or none but the slow path
    u16* ops  # what those stubs do

# The stubs of one instruction, as it stood at one moment.
cdef struct Plan:
    Instruction seen
    int stubs[3]
    int count
    u32 size
    bint has_cold_path

# Code being written, and the holes of the stub that comes next.
cdef struct Output:
    u8* buffer
    u64 address
    u64 values[HOLE_COUNT]


cdef inline void add_stub(Plan* plan, int stub) noexcept nogil:
    plan.stubs[plan.count] = stub
    plan.count += 1
    plan.size += STUBS[stub].size
    plan.has_cold_path |= STUBS[stub].uses >> HOLE_COLD & 1


cdef void make_plan(Plan* plan, const Instruction* pc) noexcept nogil:
    cdef Instruction* seen = &plan.seen
    cdef u8 state = load_acquire(&pc.state)
    cdef u16 op = load_acquire(&pc.op)
    seen[0] = pc[0]
    seen.op = op
    plan.count = plan.size = plan.has_cold_path = 0
    if state == UNLINKED:
        seen.op = NOT_STITCHED
        plan.has_cold_path = True
        add_stub(plan, STUB_INDIRECT)
        return
    if state == BARRIER and (<Class*>expand(seen.b)).state != CLASS_INITIALIZED:
        add_stub(plan, STUB_BARRIER)
    add_stub(plan, STUB_VARIANTS + op * MODES + (seen.mode & MODE_VARIANT))
    if OPERATIONS[op].kind == KIND_CALL:
        add_stub(plan, STUB_NO_RESULT if seen.c == seen.a and not is_read_next(pc) else STUB_RESULT)


cdef inline bint is_read_next(const Instruction* pc) noexcept nogil:
    return pc[1].mode & MODE_ACCUMULATOR


cdef void put(Output* output, int stub) noexcept nogil:
    output.values[HOLE_NEXT] = output.address + STUBS[stub].size
    patch_stub(output.buffer, output.address, stub, output.values)
    output.buffer += STUBS[stub].size
    output.address += STUBS[stub].size


cdef void put_jump(Output* output, u64 target) noexcept nogil:
    output.values[HOLE_TARGET] = target
    put(output, STUB_JUMP)


cdef void put_cold_path(Output* output, Stitched* stitched, const Instruction* pc) noexcept nogil:
    output.values[HOLE_PC] = <u64>pc
    output.values[HOLE_COLD] = stitched.slow
    put(output, STUB_COLD)


cdef void put_plan(
    Output* output, const Plan* plan, Stitched* stitched, Code* code, u32 index
) noexcept nogil:
    """The caller sets HOLE_TARGET and HOLE_COLD."""
    cdef u64* values = output.values
    cdef int i
    values[HOLE_A] = plan.seen.a
    values[HOLE_B] = plan.seen.b
    values[HOLE_C] = plan.seen.c
    values[HOLE_K] = plan.seen.k
    values[HOLE_PC] = <u64>&code.instructions[index]
    values[HOLE_ENTRY] = <u64>&stitched.entries[index]
    values[HOLE_START] = <u64>&stitched.starts[index]
    for i in range(plan.count):
        put(output, plan.stubs[i])


cdef u64 branch_target(Stitched* stitched, Code* code, u32 index) noexcept nogil:
    if OPERATIONS[source_of(code).steps[index].op].kind != KIND_BRANCH:
        return 0
    return stitched.starts[source_of(code).steps[index].c]


cdef Stitched* new_stitched(Code* code) noexcept nogil:
    cdef u32 count = source_of(code).count + 1
    cdef Stitched* stitched = <Stitched*>arena_allocate(
        &code.method.owner.loader.arena, sizeof(Stitched) + count * (2 * sizeof(u64) + sizeof(u16))
    )
    stitched.starts = <u64*>(stitched + 1)
    stitched.entries = stitched.starts + count
    stitched.ops = <u16*>(stitched.entries + count)
    return stitched


cdef void write_method(
    Output* hot, const Plan* plans, Stitched* stitched, Code* code
) noexcept nogil:
    cdef u32 count = source_of(code).count, i
    stitched.starts[0] = hot.address
    for i in range(count):
        stitched.starts[i + 1] = stitched.starts[i] + plans[i].size
    cdef Output cold
    cold.address = stitched.slow = stitched.starts[count]
    cold.buffer = hot.buffer + (cold.address - hot.address)
    cold.values[HOLE_K] = <u64>slow_path_from_stubs
    # The callees' header is free between calls, so the accumulator comes back through it.
    cold.values[HOLE_A] = (source_of(code).frame_slots - 1) * sizeof(Value)
    put(&cold, STUB_SLOW)
    for i in range(count):
        stitched.ops[i] = plans[i].seen.op
        stitched.entries[i] = cold.address if stitched.ops[i] == NOT_STITCHED else hot.address
        hot.values[HOLE_TARGET] = branch_target(stitched, code, i)
        hot.values[HOLE_COLD] = cold.address
        put_plan(hot, &plans[i], stitched, code, i)
        if plans[i].has_cold_path:
            put_cold_path(&cold, stitched, &code.instructions[i])


cdef bint append(VM* vm, Code* code, u64 address, const u8* buffer, size_t size) noexcept nogil:
    if not code_space_append(stub_space(vm), buffer, size, code.method):
        return False
    if stub_space(vm).is_anonymous:
        name_for_perf(vm, address, size, code.method)
    return True


cdef Stitched* stitch_method(VM* vm, Code* code) noexcept nogil:
    cdef u32 count = source_of(code).count, links = load_acquire(&code.links), i
    cdef Plan* plans = <Plan*>allocate(count * sizeof(Plan))
    cdef size_t size = STUBS[STUB_SLOW].size
    for i in range(count):
        make_plan(&plans[i], &code.instructions[i])
        size += plans[i].size + plans[i].has_cold_path * STUBS[STUB_COLD].size
    cdef Stitched* stitched = NULL
    cdef u8* buffer
    cdef Output output
    output.address = code_space_next(stub_space(vm), size) if size < MAX_STITCHED_SIZE else 0
    if output.address:
        output.buffer = buffer = <u8*>allocate(size)
        stitched = new_stitched(code)
        stitched.links = links
        write_method(&output, plans, stitched, code)
        if not append(vm, code, stitched.starts[0], buffer, size):
            stitched = NULL
        free(buffer)
    free(plans)
    return stitched


cdef bint stitch_fragment(VM* vm, Stitched* stitched, Code* code, u32 index) noexcept nogil:
    """It leaves through plain jumps, since its conditional ones may not reach the method."""
    cdef u8 buffer[MAX_FRAGMENT_SIZE]
    cdef Plan plan
    cdef Output output
    make_plan(&plan, &code.instructions[index])
    cdef u64 start = code_space_next(stub_space(vm), MAX_FRAGMENT_SIZE)
    if not start:
        return False
    output.buffer, output.address = buffer, start
    output.values[HOLE_TARGET] = start + plan.size + STUBS[STUB_JUMP].size
    output.values[HOLE_COLD] = output.values[HOLE_TARGET] + STUBS[STUB_JUMP].size
    put_plan(&output, &plan, stitched, code, index)
    put_jump(&output, stitched.starts[index + 1])
    put_jump(&output, branch_target(stitched, code, index) or start)
    put_cold_path(&output, stitched, &code.instructions[index])
    if not append(vm, code, start, buffer, output.address - start):
        return False
    store_release(&stitched.entries[index], start)
    store_release(&stitched.ops[index], plan.seen.op)
    return True


cdef Stub stub_for(VM* vm, Code* code, Instruction* pc) noexcept nogil:
    """The newest stubs for the instruction as it is now, or NULL if they cannot be made."""
    cdef Stubs* stubs = <Stubs*>vm.stubs
    cdef Stitched* stitched = <Stitched*>load_pointer(&code.stitched)
    cdef u32 index = index_of(code, pc)
    cdef bint is_current = pc.state == UNLINKED or load_acquire(&stitched.ops[index]) == pc.op
    if not is_current:
        lock_acquire(&stubs.lock)
        is_current = stitch_fragment(vm, stitched, code, index)
        lock_release(&stubs.lock)
    return <Stub>load_acquire(&stitched.entries[index]) if is_current else NULL


cdef Stub slow_path_from_stubs(
    Thread* thread, Value* fp, Instruction* pc, u64* accumulator
) noexcept nogil:
    pc = take_slow_path(thread, fp, pc)
    if pc == NULL:
        return NULL
    cdef Stub following = stub_for(thread.vm, header_of(fp).code, pc)
    if following:
        accumulator[0] = accumulator_for(fp, pc)
    else:
        run_frames(thread, fp, fp, pc)
    return following


cdef bint resume_on_stubs(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef Stub stub = NULL
    cdef Value accumulator
    # With the space full, frames go the other way, and must not come back and forth.
    if not (<Stubs*>thread.vm.stubs).space.failed:
        stub = stub_for(thread.vm, header_of(fp).code, pc)
    if stub:
        accumulator.bits = accumulator_for(fp, pc)
        stub(fp, thread, accumulator.bits, accumulator.d)
    return stub != NULL


cdef public FrameEntry stitch(VM* vm, Code* code) noexcept nogil:
    cdef Stubs* stubs = <Stubs*>vm.stubs
    if code.instructions[0].b >= MAX_STITCHED_FRAME:
        return NULL
    lock_acquire(&stubs.lock)
    cdef Stitched* stitched = stitch_method(vm, code)
    if stitched:
        store_pointer(&code.stitched, stitched)
    lock_release(&stubs.lock)
    return <FrameEntry>stitched.starts[0] if stitched else NULL


cdef public FrameEntry stitched_entry(Code* code) noexcept nogil:
    cdef Stitched* stitched = <Stitched*>load_pointer(&code.stitched)
    return <FrameEntry>stitched.starts[0] if stitched else NULL


cdef public u64 stub_address(const Code* code, u32 index) noexcept nogil:
    return (<Stitched*>code.stitched).starts[index] if code.stitched else 0


cdef public Method* stitched_method_at(VM* vm, const void* address) noexcept nogil:
    return <Method*>code_space_owner(stub_space(vm), address)


cdef public bint is_outdated(Code* code) noexcept nogil:
    return code.stitched != NULL and (<Stitched*>code.stitched).links != code.links


cdef bint is_of_unloading_class(void* method) noexcept nogil:
    return is_unloading((<Method*>method).owner)


cdef void purge_stubs(VM* vm) noexcept nogil:
    code_space_purge(stub_space(vm), is_of_unloading_class)


cdef public void stubs_start(VM* vm) noexcept nogil:
    vm.stubs = allocate(sizeof(Stubs))
    stub_space(vm).is_anonymous = flag(vm, "DumpPerfMapAtExit")
    vm.hooks.resume_on_stubs = resume_on_stubs
    add_unload_hook(vm, purge_stubs)


cdef public CodeSpace* stub_space(VM* vm) noexcept nogil:
    return &(<Stubs*>vm.stubs).space


cdef public void stubs_after_fork(VM* vm) noexcept nogil:
    code_space_unshare(stub_space(vm))
