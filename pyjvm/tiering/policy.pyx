"""Moves warm methods to the stubs, and hot ones on to cached or newly compiled code."""

from libc.string cimport strcmp

from tiering_protocol cimport LIMIT_ARGUMENTS, LIMIT_SAMPLED_COUNT

from pyjvm.heap.layout cimport Value
from pyjvm.interpreter.entries cimport index_of
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.model cimport Code, FrameEntry, Instruction, Method, Thread, header_of
from pyjvm.runtime.unloading cimport add_unload_hook
from pyjvm.system.atomics cimport compare_and_set_pointer
from pyjvm.system.containers cimport vector_append
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.memory cimport allocate, arena_allocate
from pyjvm.system.types cimport u32
from pyjvm.template.stitcher cimport is_outdated, stitch, stitched_entry
from pyjvm.tiering.deoptimization cimport replace_frame
from pyjvm.tiering.helpers cimport fill_helpers
from pyjvm.tiering.log cimport log_compilation
from pyjvm.tiering.modules cimport find_compiled_frame
from pyjvm.tiering.queue cimport (
    compile_now, enqueue_method, forget_unloaded_requests, queue_start, queue_stop,
)
from pyjvm.tiering.state cimport (
    C1_LEVEL, C2_LEVEL, History, Tiering, call_count, count_of, history_of, tiering_of,
)
from pyjvm.tiering.units cimport (
    forget_unloaded_units, install_stubs, is_stale, link_cached, osr_unit, retire_unit,
)

cdef enum:
    # Calls and back edges.
    STITCH_THRESHOLD = 100
    COMPILE_THRESHOLD = 6000
    MAX_LOOKUP_INTERVAL = 20000
    MIXED_TICK_PERIOD = 64
    IDLE_TICK_PERIOD = 1000
    MAX_COMPILATIONS = 24
    # Stale code stays in use while its successor is compiled, unless it traps this often.
    TOLERATED_TRAPS = 256


cdef void move_to_stubs(VM* vm, Code* code) noexcept nogil:
    cdef bint is_first = stitched_entry(code) == NULL
    cdef FrameEntry entry = stitch(vm, code)
    if entry:
        install_stubs(vm, code.method, entry)
        if is_first:
            log_compilation(vm, code.method, 0, 0, "")


cdef void method_prepared(Thread* thread, Method* method) noexcept nogil:
    cdef u64 threshold = tiering_of(thread.vm).stitch_threshold
    method.code.next_review = threshold
    if threshold == 0:
        move_to_stubs(thread.vm, method.code)


cdef History* ensure_history(VM* vm, Method* method) noexcept nogil:
    cdef History* history
    if method.tiering == NULL:
        history = <History*>arena_allocate(&method.owner.loader.arena, sizeof(History))
        history.next_compile = history.next_osr = tiering_of(vm).compile_threshold
        history.is_refused[0] = method.argument_count > LIMIT_ARGUMENTS
        compare_and_set_pointer(&method.tiering, NULL, history)
    return history_of(method)


cdef inline bint may_compile(VM* vm, const History* history, u32 osr_step) noexcept nogil:
    return not (
        history.is_queued or history.is_refused[osr_step != 0] or tiering_of(vm).has_no_compiler
        or history.compilations >= MAX_COMPILATIONS
    )


cdef Unit* find_or_request(Thread* thread, Code* code, u32 osr_step, bint is_hot) noexcept nogil:
    """Code from the cache, which may become linkable as the program goes on."""
    cdef History* history = history_of(code.method)
    cdef u64* next_lookup = &history.next_lookup[osr_step != 0]
    cdef u64 count = count_of(code)
    cdef Unit* unit = NULL
    is_hot = is_hot and may_compile(thread.vm, history, osr_step)
    if is_hot or count >= next_lookup[0]:
        next_lookup[0] = count + min(count // 2, <u64>MAX_LOOKUP_INTERVAL)
        unit = link_cached(thread, code.method, osr_step, False)
    if unit or not is_hot:
        return unit
    if not tiering_of(thread.vm).waits:
        enqueue_method(thread.vm, code.method, osr_step)
        return NULL
    compile_now(thread, code.method, osr_step)
    return osr_unit(code.method, osr_step)


cdef Unit* review_loop(Thread* thread, Code* code, u32 step) noexcept nogil:
    """Most loops end soon, so OSR is only for one that outlasts its method's own compilation."""
    cdef History* history = history_of(code.method)
    cdef Unit* unit = osr_unit(code.method, step)
    if unit != NULL and unit.deoptimizations and is_stale(thread.vm, unit):
        give_up(thread.vm, unit)
    elif unit:
        return unit
    cdef bint is_next = history.installed or history.is_refused[0] or tiering_of(thread.vm).waits
    return find_or_request(thread, code, step, is_next and code.back_edges >= history.next_osr)


cdef Instruction* review(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Tiering* tiering = tiering_of(vm)
    cdef Code* code = header_of(fp).code
    cdef History* history = ensure_history(vm, code.method)
    cdef u64 count = count_of(code)
    cdef u32 step = index_of(code, pc)
    cdef Unit* unit
    if count >= history.next_stitch:
        history.next_stitch = count + min(count, <u64>MAX_LOOKUP_INTERVAL * (1 + count // 1000000))
        if stitched_entry(code) == NULL or is_outdated(code):
            move_to_stubs(vm, code)
    # While there is a tier to go to, each tick is a sample of where the calls come from.
    code.next_review = 0 if tiering.level else history.next_stitch
    if not tiering.level:
        return pc
    history.heat += vm.tick_period
    if step == 0:
        call_count(vm, header_of(fp).caller)[0] += vm.tick_period
    if history.installed == NULL and not (step and tiering.waits):
        find_or_request(thread, code, 0, count >= history.next_compile)
        if history.installed:
            history.next_osr = code.back_edges + tiering.compile_threshold
    unit = review_loop(thread, code, step) if step else NULL
    if unit == NULL:
        return pc
    replace_frame(thread, fp, unit)
    return NULL


cdef void give_up(VM* vm, Unit* unit) noexcept nogil:
    """The method must be seen to be hot again, which also brings its profile up to date."""
    cdef History* history = history_of(unit.method)
    cdef u64 threshold = tiering_of(vm).compile_threshold
    retire_unit(vm, unit)
    history.next_compile = count_of(unit.method.code) + threshold
    history.next_osr = unit.method.code.back_edges + threshold
    history.next_stitch = history.next_lookup[0] = history.next_lookup[1] = 0
    log_compilation(vm, unit.method, unit.variant.level, unit.variant.osr_step, "deopt")


cdef public void note_deoptimization(VM* vm, Unit* unit) noexcept nogil:
    cdef History* history = history_of(unit.method)
    cdef u64 traps = unit.deoptimizations
    # Most only throw an exception, and say nothing against the code.
    if traps & traps - 1 and traps % TOLERATED_TRAPS or not is_stale(vm, unit):
        return
    if (
        unit.variant.osr_step or tiering_of(vm).waits or traps >= TOLERATED_TRAPS
        or count_of(unit.method.code) < LIMIT_SAMPLED_COUNT
    ):
        give_up(vm, unit)
    elif traps >> history.compilations // 2 and may_compile(vm, history, 0):
        history.heat += traps * tiering_of(vm).compile_threshold
        log_compilation(vm, unit.method, unit.variant.level, 0, "deopt")
        enqueue_method(vm, unit.method, 0)


cdef public void note_failed_hoisting(VM* vm, Unit* unit, u64 loop) noexcept nogil:
    if not unit.is_retired:
        lock_acquire(&tiering_of(vm).lock)
        vector_append(&history_of(unit.method).failures, <void*>loop)
        lock_release(&tiering_of(vm).lock)
        give_up(vm, unit)


cdef void forget_unloaded(VM* vm) noexcept nogil:
    forget_unloaded_units(vm)
    forget_unloaded_requests(vm)


cdef public void tiering_start(VM* vm) noexcept nogil:
    cdef Tiering* tiering = <Tiering*>allocate(sizeof(Tiering))
    cdef const char* mode = flag_text(vm, "Mode")
    cdef u64 threshold = flag(vm, "CompileThreshold"), level = flag(vm, "TieredStopAtLevel")
    vm.tiering = tiering
    vm.compiled_helpers = &tiering.helpers
    vm.hooks.method_prepared = method_prepared
    vm.hooks.review = review
    vm.hooks.compiled_frame = find_compiled_frame
    vm.tick_period = IDLE_TICK_PERIOD
    tiering.started = monotonic_nanos()
    tiering.prints = flag(vm, "PrintCompilation")
    tiering.waits = not flag(vm, "BackgroundCompilation")
    tiering.compile_threshold = threshold if threshold else <u64>COMPILE_THRESHOLD
    if strcmp(mode, "int") == 0:
        tiering.stitch_threshold = <u64>-1
    elif strcmp(mode, "mixed") == 0:
        tiering.stitch_threshold = min(tiering.compile_threshold, <u64>STITCH_THRESHOLD)
        tiering.level = C2_LEVEL if level >= C2_LEVEL else C1_LEVEL if level else 0
        vm.tick_period = 1 if threshold else MIXED_TICK_PERIOD
    fill_helpers(&tiering.helpers)
    queue_start(vm)
    add_unload_hook(vm, forget_unloaded)


cdef public void tiering_stop(VM* vm) noexcept nogil:
    queue_stop(vm)
