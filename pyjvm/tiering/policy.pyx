"""Moves warm methods to the stubs, and hot ones on to cached or newly compiled code."""

from tiering_protocol cimport LIMIT_ARGUMENTS

from pyjvm.interpreter.entries cimport index_of
from pyjvm.runtime.model cimport Code, FrameEntry, header_of
from pyjvm.system.atomics cimport compare_and_set_pointer, exchange
from pyjvm.system.containers cimport vector_append
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport i64
from pyjvm.template.stitcher cimport is_outdated, stitch, stitched_entry
from pyjvm.tiering.code_cache cimport note_failed_stitching
from pyjvm.tiering.commands cimport is_excluded
from pyjvm.tiering.deoptimization cimport replace_frame
from pyjvm.tiering.links cimport advance_links, find_gate
from pyjvm.tiering.log cimport log_compilation
from pyjvm.tiering.prelinking cimport force_gate, link_ahead
from pyjvm.tiering.queue cimport compile_now, enqueue_method
from pyjvm.tiering.recall cimport recall_paths
from pyjvm.tiering.receivers cimport sample_receiver
from pyjvm.tiering.sampling cimport ensure_sampler
from pyjvm.tiering.state cimport (
    BY_SAMPLING, BY_TRACE, Tiering, call_count, count_of, history_of, loop_hotness, method_hotness,
    postpone_compilation, tiering_of,
)
from pyjvm.tiering.tracing cimport (
    Trace, continue_recording, ensure_trace, is_copy, record_callee, record_loop, wants_recording,
)
from pyjvm.tiering.units cimport install_stubs, is_stale, link_cached, osr_unit, retire_unit

cdef enum:
    MAX_LOOKUP_INTERVAL = 20000  # calls and back edges
    MAX_COMPILATIONS = 24
    # Stale code stays in use while its successor is compiled, unless it traps this often.
    TOLERATED_TRAPS = 256
    # Exits at gates that stay closed.
    STALLS_BEFORE_FORCE = 2
    TOLERATED_STALLS = 32


cdef void move_to_stubs(VM* vm, Code* code) noexcept nogil:
    cdef bint is_first = stitched_entry(code) == NULL
    cdef FrameEntry entry = stitch(vm, code)
    if entry == NULL:
        note_failed_stitching(vm)
        return
    install_stubs(vm, code.method, entry)
    if is_first:
        log_compilation(vm, code.method, 0, 0, "")


cdef public History* ensure_history(VM* vm, Method* method) noexcept nogil:
    cdef History* history
    if method.tiering == NULL:
        history = <History*>arena_allocate(&method.owner.loader.arena, sizeof(History))
        history.next_stitch = tiering_of(vm).stitch_threshold
        history.next_compile = history.next_osr = tiering_of(vm).compile_threshold
        history.is_excluded = history.is_refused[1] = is_excluded(vm, method)
        history.is_refused[0] = history.is_excluded or method.argument_count > LIMIT_ARGUMENTS
        compare_and_set_pointer(&method.tiering, NULL, history)
    return history_of(method)


cdef inline bint may_compile(VM* vm, const History* history, u32 osr_step) noexcept nogil:
    return not (
        history.is_queued or history.is_refused[osr_step != 0] or tiering_of(vm).has_no_compiler
        or history.compilations >= MAX_COMPILATIONS
    )


cdef Unit* request(Thread* thread, Method* method, u32 osr_step) noexcept nogil:
    """Gives the code for OSR, if it is there by now."""
    if tiering_of(thread.vm).waits:
        compile_now(thread, method, osr_step)
    else:
        enqueue_method(thread.vm, method, osr_step)
    return osr_unit(method, osr_step)


cdef Unit* find_or_request(Thread* thread, Code* code, u32 osr_step, bint is_hot) noexcept nogil:
    """Code from the cache, which may become linkable as the program goes on."""
    cdef History* history = history_of(code.method)
    cdef u64* next_lookup = &history.next_lookup[osr_step != 0]
    cdef u64 count = count_of(code)
    cdef Unit* unit = NULL
    if not (is_hot or tiering_of(thread.vm).links_early):
        return NULL
    is_hot = is_hot and may_compile(thread.vm, history, osr_step)
    if (is_hot or count >= next_lookup[0]) and not history.is_excluded:
        next_lookup[0] = count + min(count // 2, <u64>MAX_LOOKUP_INTERVAL)
        unit = link_cached(thread, code.method, osr_step, False)
    return unit if unit or not is_hot else request(thread, code.method, osr_step)


cdef public void review_first_call(Thread* thread, Method* method) noexcept nogil:
    cdef Tiering* tiering = tiering_of(thread.vm)
    cdef bint compiles = tiering.compiles_first and not method.owner.loader.trusted
    # A recording must hear of every call. Cached code is looked for at the first tick.
    cdef bint is_watched = tiering.detector == BY_TRACE or tiering.level and tiering.links_early
    method.code.next_review = 0 if is_watched else tiering.stitch_threshold
    if compiles:
        link_ahead(thread, method.code)
    if tiering.stitch_threshold == 0:
        move_to_stubs(thread.vm, method.code)
    if compiles:
        ensure_history(thread.vm, method)
        find_or_request(thread, method.code, 0, True)


cdef void review_stubs(VM* vm, Code* code, History* history) noexcept nogil:
    cdef u64 count = count_of(code)
    if count >= history.next_stitch:
        history.next_stitch = count + min(count, <u64>MAX_LOOKUP_INTERVAL * (1 + count // 1000000))
        if stitched_entry(code) == NULL or is_outdated(code):
            move_to_stubs(vm, code)
    # While there is a tier to go to, each tick is a sample of where the calls come from.
    code.next_review = 0 if tiering_of(vm).level else history.next_stitch


cdef void review_method(Thread* thread, Method* method) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef History* history = history_of(method)
    find_or_request(thread, method.code, 0, method_hotness(vm, method) >= history.next_compile)
    if history.installed:
        history.next_osr = loop_hotness(vm, method) + tiering_of(vm).compile_threshold


cdef void vote_for_loop(History* history, u32 step, i64 turns) noexcept nogil:
    history.hot_loop_lead += turns if step == history.hot_loop else -turns
    if history.hot_loop_lead < 0:
        history.hot_loop, history.hot_loop_lead = step, -history.hot_loop_lead


cdef Unit* review_loop(Thread* thread, Method* method, u32 step) noexcept nogil:
    """Most loops end soon, so OSR is only for one that outlasts its method's own compilation."""
    cdef VM* vm = thread.vm
    cdef History* history = history_of(method)
    cdef Unit* unit = osr_unit(method, step)
    if unit != NULL and unit.deoptimizations and is_stale(vm, unit):
        give_up(vm, unit)
    elif unit:
        return unit
    vote_for_loop(history, step, thread.budget_granted)
    cdef bint is_next = history.installed or history.is_refused[0] or tiering_of(vm).waits
    return find_or_request(
        thread, method.code, step, is_next and loop_hotness(vm, method) >= history.next_osr
    )


cdef bint review_trace(Thread* thread, Value* fp, u32 step, Unit** unit) noexcept nogil:
    """True if the frame has finished. Otherwise `unit` gets the loop's code, if it has any."""
    cdef Method* method = header_of(fp).code.method
    cdef History* history = history_of(method)
    cdef Trace* trace = ensure_trace(thread.vm, method, step)
    cdef bint is_possible = may_compile(thread.vm, history, step)
    trace.turns += thread.budget_granted
    unit[0] = osr_unit(method, step)
    if trace.is_news and is_possible:
        trace.is_news = False
        unit[0] = request(thread, method, step)
    elif not history.is_queued and wants_recording(thread.vm, trace, unit[0]):
        if unit[0] == NULL and not history.is_excluded:
            unit[0] = link_cached(thread, method, step, False)
            is_possible &= unit[0] == NULL
        return is_possible and record_loop(thread, fp, trace, unit[0] != NULL)
    return False


cdef public Instruction* review_frame(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Tiering* tiering = tiering_of(vm)
    cdef Code* code = header_of(fp).code
    cdef u32 step = index_of(code, pc)
    cdef Unit* unit = NULL
    if is_copy(code):
        return continue_recording(thread, fp, pc)
    if tiering.detector == BY_TRACE and step == 0 and record_callee(thread, fp):
        return NULL
    cdef History* history = ensure_history(vm, code.method)
    if not tiering.level:
        review_stubs(vm, code, history)
        return pc
    if tiering.detector == BY_SAMPLING:
        ensure_sampler(vm)
    history.heat += thread.budget_granted
    if step == 0:
        call_count(vm, header_of(fp).caller)[0] += thread.budget_granted
        sample_receiver(vm, fp)
    if history.installed == NULL and not (step and tiering.waits):
        review_method(thread, code.method)
    if step or history.installed == NULL:
        review_stubs(vm, code, history)
    if step and tiering.detector != BY_TRACE:
        unit = review_loop(thread, code.method, step)
    elif step and review_trace(thread, fp, step, &unit):
        return NULL
    if unit == NULL:
        return pc
    replace_frame(thread, fp, unit)
    return NULL


cdef void give_up(VM* vm, Unit* unit) noexcept nogil:
    """The method must be seen to be hot again, which also brings its profile up to date."""
    cdef History* history = history_of(unit.method)
    retire_unit(vm, unit)
    postpone_compilation(vm, unit.method)
    history.next_stitch = history.next_lookup[0] = history.next_lookup[1] = 0
    if not unit.is_outgrown:
        log_compilation(vm, unit.method, unit.variant.level, unit.variant.osr_step, "deopt")


cdef public void note_closed_gate(Thread* thread, Unit* unit, u32 gate) noexcept nogil:
    advance_links(thread, unit)
    if unit.compiled.links[gate] or unit.is_retired:
        return
    # The frames went another way than those that the code was compiled for, or a fact is wrong.
    unit.stalls += 1
    if unit.stalls == STALLS_BEFORE_FORCE:
        force_gate(thread, unit, find_gate(unit.variant, gate))
    elif unit.stalls >= TOLERATED_STALLS:
        unit.awaited_gate = find_gate(unit.variant, gate)
        give_up(thread.vm, unit)


cdef public void note_deoptimization(Thread* thread, Unit* unit) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef History* history = history_of(unit.method)
    cdef u64 traps = unit.deoptimizations
    # Most only throw an exception, and say nothing against the code.
    if traps & traps - 1 and traps % TOLERATED_TRAPS:
        return
    if advance_links(thread, unit) and not is_stale(vm, unit):
        unit.deoptimizations = traps - 1  # it met a receiver that it has code for
        return
    # A trace is meant to be left, and grows if that happens often.
    if unit.variant.osr_step and tiering_of(vm).detector == BY_TRACE or not is_stale(vm, unit):
        return
    cdef bint is_news = not exchange(&unit.is_outgrown, True)
    if not unit.variant.osr_step and link_cached(thread, unit.method, 0, False):
        return
    if is_news:
        log_compilation(vm, unit.method, unit.variant.level, unit.variant.osr_step, "deopt")
        recall_paths(thread, unit)
    if unit.variant.osr_step or tiering_of(vm).waits or traps >= TOLERATED_TRAPS:
        give_up(vm, unit)
    elif unit.is_cached and method_hotness(vm, unit.method) < tiering_of(vm).compile_threshold:
        return  # it can wait for the end of the run
    elif traps >> history.compilations // 2 and may_compile(vm, history, 0):
        history.heat += traps * tiering_of(vm).compile_threshold
        enqueue_method(vm, unit.method, 0)


cdef public void note_failed_hoisting(VM* vm, Unit* unit, u64 loop) noexcept nogil:
    if not unit.is_retired:
        lock_acquire(&tiering_of(vm).lock)
        vector_append(&history_of(unit.method).failures, <void*>loop)
        lock_release(&tiering_of(vm).lock)
        give_up(vm, unit)
