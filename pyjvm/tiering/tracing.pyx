"""While a thread records, its budget is kept empty, so that each call and back edge is reviewed."""

from libc.stdio cimport snprintf

from tiering_protocol cimport BREADTH_REACHED

from pyjvm.interpreter.entries cimport index_of, prepare_code, source_of
from pyjvm.interpreter.loop cimport run_frames
from pyjvm.interpreter.purging cimport purge_profiles
from pyjvm.runtime.model cimport Anchor, header_of, stack_pointer
from pyjvm.runtime.unloading cimport is_unloading
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer, store_pointer
from pyjvm.system.containers cimport vector_append, vector_release, vector_remove
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate
from pyjvm.tiering.log cimport log_compilation
from pyjvm.tiering.probes cimport breadth_of, is_settled
from pyjvm.tiering.state cimport Tiering, history_of, tiering_of

cdef enum:
    FIRST_RECORDING_TICKS = 2000  # each further one may take twice as many
    MAX_RECORDINGS = 12
    HOT_EXITS = 32
    MAX_COPIES = 100
    MAX_CALLEE_STEPS = 500


cdef inline Trace** trace_slot(const Code* copy) noexcept nogil:
    """Each copy comes right after the address of its trace."""
    return <Trace**>copy - 1


cdef public Trace* find_trace(const Method* method, u32 step) noexcept nogil:
    cdef Trace* trace = <Trace*>load_pointer(&history_of(method).traces)
    while trace and trace.step != step:
        trace = trace.next
    return trace


cdef public Trace* ensure_trace(VM* vm, Method* method, u32 step) noexcept nogil:
    cdef Tiering* tiering = tiering_of(vm)
    cdef Trace* trace = find_trace(method, step)
    if trace:
        return trace
    trace = <Trace*>arena_allocate(&method.owner.loader.arena, sizeof(Trace))
    trace.method = method
    trace.step = step
    trace.next_recording = tiering.compile_threshold
    lock_acquire(&tiering.lock)
    if find_trace(method, step) == NULL:
        trace.next = <Trace*>history_of(method).traces
        store_pointer(&history_of(method).traces, trace)
        vector_append(&tiering.traces, trace)
    lock_release(&tiering.lock)
    return find_trace(method, step)


cdef public bint wants_recording(VM* vm, Trace* trace, const Unit* unit) noexcept nogil:
    if unit != trace.unit:
        trace.unit = unit
        trace.next_extension = HOT_EXITS
        trace.next_recording = trace.turns + tiering_of(vm).compile_threshold
    if unit and unit.deoptimizations >= trace.next_extension:
        trace.next_extension = 2 * unit.deoptimizations
    elif unit == NULL and trace.turns >= trace.next_recording:
        trace.next_recording = 2 * trace.turns
    else:
        return False
    return True


cdef public Code* recorded_code(const Trace* trace, const Method* method) noexcept nogil:
    cdef u32 i
    for i in range(trace.copies.count if trace else 0):
        if (<Code*>trace.copies.items[i]).method == method:
            return <Code*>trace.copies.items[i]
    return NULL


cdef public Instruction* narrowest_instruction(
    const Method* method, Code* recorded, u32 index
) noexcept nogil:
    cdef Instruction* own = &method.code.instructions[index]
    if recorded == NULL or not is_settled(own):
        return own
    cdef Instruction* copy = &recorded.instructions[index]
    if not is_settled(copy) or BREADTH_REACHED < breadth_of(copy) < breadth_of(own):
        return copy
    return own


cdef Code* ensure_copy(VM* vm, Trace* trace, Method* method) noexcept nogil:
    cdef Code* copy = recorded_code(trace, method)
    cdef size_t size = sizeof(Code) + source_of(method.code).count * sizeof(Instruction)
    if copy == NULL and trace.copies.count < MAX_COPIES:
        copy = <Code*>(
            <Trace**>arena_allocate(&trace.method.owner.loader.arena, sizeof(Trace*) + size) + 1
        )
        trace_slot(copy)[0] = trace
        prepare_code(copy, method, source_of(method.code))
        lock_acquire(&tiering_of(vm).lock)
        vector_append(&trace.copies, copy)
        lock_release(&tiering_of(vm).lock)
    return copy


cdef u64 total_breadth(const Trace* trace) noexcept nogil:
    cdef Code* copy
    cdef u64 total = 0
    cdef u32 i, step
    for i in range(trace.copies.count):
        copy = <Code*>trace.copies.items[i]
        for step in range(source_of(copy).count):
            total += breadth_of(narrowest_instruction(copy.method, copy, step))
    return total


cdef void end_recording(VM* vm, Trace* trace) noexcept nogil:
    cdef u64 breadth = total_breadth(trace)
    cdef char event[64]
    if breadth != trace.breadth or not trace.is_extension:
        trace.is_news = True
        snprintf(
            event, sizeof(event), "trace %s, methods: %u",
            <const char*>"extended" if trace.is_extension else <const char*>"recorded",
            trace.copies.count,
        )
        log_compilation(vm, trace.method, 0, trace.step, event)
    trace.breadth = breadth
    store_pointer(&trace.recorder, NULL)


cdef inline void tick_again(Thread* thread) noexcept nogil:
    thread.budget = 0
    thread.budget_granted = 1


cdef bint goes_on(Thread* thread, Trace* trace, bint is_turn_over) noexcept nogil:
    """The first recording is of one turn. Later ones last long enough to meet the side exits."""
    if trace.recorder != thread:
        return False
    trace.ticks_left -= 1
    if trace.ticks_left < 0 or is_turn_over and not trace.is_extension:
        end_recording(thread.vm, trace)
    tick_again(thread)
    return trace.recorder == thread


cdef inline bint has_stack(const Thread* thread) noexcept nogil:
    return stack_pointer() > thread.real_stack_limit


cdef void finish_on_copy(Thread* thread, Value* fp, Code* copy, u32 step) noexcept nogil:
    """The review's anchor steps aside, or stack walks would find the callers twice."""
    cdef Anchor* anchor = thread.anchor
    thread.anchor = anchor.previous
    header_of(fp).code = copy
    tick_again(thread)
    run_frames(thread, fp, fp, &copy.instructions[step])
    anchor.pc = NULL
    thread.anchor = anchor


cdef public bint record_loop(
    Thread* thread, Value* fp, Trace* trace, bint is_extension
) noexcept nogil:
    if trace.recordings >= MAX_RECORDINGS or not has_stack(thread):
        return False
    if not compare_and_set_pointer(&trace.recorder, NULL, thread):
        return False
    trace.frame = fp
    trace.is_extension = is_extension
    trace.ticks_left = FIRST_RECORDING_TICKS << trace.recordings
    trace.recordings += 1
    finish_on_copy(thread, fp, ensure_copy(thread.vm, trace, trace.method), trace.step)
    if trace.recorder == thread and trace.frame == fp:
        end_recording(thread.vm, trace)
    return True


cdef public bint record_callee(Thread* thread, Value* fp) noexcept nogil:
    cdef const Instruction* call = header_of(fp).caller
    cdef Code* code = header_of(fp).code
    cdef Code* caller = header_of(<Value*>(<char*>fp - call.a)).code if call else NULL
    if caller == NULL or not is_copy(caller) or source_of(code).count > MAX_CALLEE_STEPS:
        return False
    cdef Trace* trace = trace_slot(caller)[0]
    if not (goes_on(thread, trace, False) and has_stack(thread)):
        return False
    cdef Code* copy = ensure_copy(thread.vm, trace, code.method)
    if copy:
        finish_on_copy(thread, fp, copy, 1)  # `enter` has run
    return copy != NULL


cdef public Instruction* continue_recording(
    Thread* thread, Value* fp, Instruction* pc
) noexcept nogil:
    cdef Code* copy = header_of(fp).code
    cdef Trace* trace = trace_slot(copy)[0]
    cdef u32 step = index_of(copy, pc)
    if not goes_on(thread, trace, fp == trace.frame and step == trace.step):
        header_of(fp).code = copy.method.code
        thread.anchor.pc = pc = &copy.method.code.instructions[step]
    return pc


cdef void forget_unloaded_copies(Trace* trace) noexcept nogil:
    cdef Code* copy
    cdef int i
    for i in reversed(range(<int>trace.copies.count)):
        copy = <Code*>trace.copies.items[i]
        if is_unloading(copy.method.owner):
            vector_remove(&trace.copies, copy)
        else:
            purge_profiles(copy)


cdef public void forget_unloaded_traces(VM* vm) noexcept nogil:
    cdef Vector* traces = &tiering_of(vm).traces
    cdef Trace* trace
    cdef int i
    for i in reversed(range(<int>traces.count)):
        trace = <Trace*>traces.items[i]
        if is_unloading(trace.method.owner):
            vector_release(&trace.copies)
            vector_remove(traces, trace)
        else:
            forget_unloaded_copies(trace)
