"""A variant becomes a unit once the facts of its entry hold, and none of the rest is wrong."""

from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from tiering_protocol cimport PROBE_RECEIVER, Fact, Variant

from pyjvm.heap.layout cimport Object, Value, expand
from pyjvm.interpreter.entries cimport enter_loop
from pyjvm.runtime.frames cimport pop_anchor, push_anchor
from pyjvm.runtime.model cimport Anchor, Class, Resumed
from pyjvm.runtime.unloading cimport each_class, is_unloading
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.stacks cimport hold_until_here
from pyjvm.system.types cimport i32, u8, u64
from pyjvm.template.stitcher cimport stitched_entry
from pyjvm.tiering.links cimport (
    MISMATCH, NO_CLASS, check_facts, count_outgrown, find_gate, may_open, open_gates,
)
from pyjvm.tiering.log cimport log_compilation, print_remarks
from pyjvm.tiering.modules cimport claim_code, find_variants, is_worth_loading
from pyjvm.tiering.prelinking cimport force_gate
from pyjvm.tiering.probes cimport method_fingerprint
from pyjvm.tiering.receivers cimport count_call
from pyjvm.tiering.state cimport (
    C2_LEVEL, STAND_IN_LEVEL, History, Tiering, count_of, facts_of, failures_of, history_of,
    remarks_of, tiering_of,
)

cdef extern from * nogil:
    """
    /* Spare arguments do no harm, so two shapes of call serve all methods. */
    #define FIVE(words) (words)[0], (words)[1], (words)[2], (words)[3], (words)[4]
    #define FIVE_TYPES u64, u64, u64, u64, u64
    static inline u64 call_compiled(void *code, Thread *thread, const u64 *words, int count) {
        if (count <= 5) return ((u64 (*)(Thread *, FIVE_TYPES))code)(thread, FIVE(words));
        return ((u64 (*)(Thread *, FIVE_TYPES, FIVE_TYPES, FIVE_TYPES, u64))code)(
            thread, FIVE(words), FIVE(words + 5), FIVE(words + 10), words[15]);
    }
    """
    u64 call_compiled(void* code, Thread* thread, const u64* words, int count)

cdef enum:
    MAX_SLOTS = 2048
    MAX_FACTS = 16384
    CLOSED = 1 << 20  # worse than any count of traps: the facts of the entry do not all hold yet
    PATIENCE = 200  # the calls and back edges in which a method can be expected to link them

# A variant, as far as it could be linked.
cdef struct Trial:
    const Variant* variant
    u32 rank  # its place in the entry
    int checked
    u64 links[MAX_SLOTS]
    u8 holds[MAX_FACTS]


cdef Resumed enter_compiled(Value* fp, Thread* thread, Method* method) noexcept nogil:
    cdef Anchor anchor
    count_call(thread, fp)
    push_anchor(thread, &anchor, fp, NULL, fp)
    thread.callee = method
    fp.bits = call_compiled(
        load_pointer(&method.compiled_entry), thread, &fp.bits, method.argument_count
    )
    pop_anchor(thread, &anchor)
    return Resumed(fp, thread)


cdef public bint is_stale(VM* vm, const Unit* unit) noexcept nogil:
    return not unit.is_retired and count_outgrown(
        vm, unit.variant, unit.compiled.links, unit.holds
    ) != 0


cdef void release_entry(History* history) noexcept nogil:
    if history.entry.is_copy:
        free(<void*>history.entry.start)
    history.entry.start = NULL


cdef void read_entry(VM* vm, Method* method, bint is_fresh) noexcept nogil:
    cdef History* history = history_of(method)
    cdef u32 i
    release_entry(history)
    history.entry.unusable = 0
    history.entry.start = find_variants(
        vm, method_fingerprint(method), is_fresh, &history.entry.size, &history.entry.is_copy
    )
    history.has_read_entry = True
    cdef const Variant* newest = <const Variant*>history.entry.start
    if newest and newest.failure_count > history.failures.count:
        history.failures.count = 0
        for i in range(newest.failure_count):
            vector_append(&history.failures, <void*>failures_of(newest)[i])


cdef bint has_level(VM* vm, const History* history, const Variant* variant) noexcept nogil:
    """Compiled code gathers no profile, so a stand-in must wait until there is one."""
    cdef const Tiering* tiering = tiering_of(vm)
    if variant.level == STAND_IN_LEVEL and tiering.level == C2_LEVEL:
        return history.is_queued or tiering.has_no_compiler
    return variant.level == tiering.level


cdef bint is_candidate(
    VM* vm, const History* history, const Variant* variant, u32 rank
) noexcept nogil:
    cdef const Unit* unit = history.units
    while unit != NULL and (
        unit.variant.size != variant.size or memcmp(unit.variant, variant, variant.size)
    ):
        unit = unit.next
    return (
        unit == NULL and has_level(vm, history, variant) and variant.slot_count <= MAX_SLOTS
        and variant.fact_count <= MAX_FACTS and variant.failure_count >= history.failures.count
        and not history.entry.unusable >> rank & 1
    )


cdef int try_variant(VM* vm, Method* method, Trial* trial, const Variant* variant) noexcept nogil:
    """Gives how far the program has outgrown it, or else CLOSED or MISMATCH."""
    trial.variant = variant
    memset(trial.links, 0, variant.slot_count * sizeof(u64))
    memset(trial.holds, 0, variant.fact_count)
    trial.links[0] = <u64>method
    trial.checked = check_facts(vm, variant, trial.links, trial.holds)
    if trial.checked == MISMATCH:
        return MISMATCH
    if not may_open(find_gate(variant, 0), trial.holds):
        return CLOSED
    return count_outgrown(vm, variant, trial.links, trial.holds)


cdef bint choose_variant(
    VM* vm, Method* method, u32 osr_step, int tolerance, Trial* trial
) noexcept nogil:
    """The newest of those that have been outgrown least, and by no more than the tolerance."""
    cdef History* history = history_of(method)
    cdef const Variant* variant = <const Variant*>history.entry.start
    cdef const Variant* best = NULL
    cdef u64 count = count_of(method.code)
    cdef u32 rank = 0
    cdef int outgrown
    cdef bint is_eager = history.compilations or not tiering_of(vm).links_early
    cdef bint is_candidate_now
    history.awaits_module = False
    while variant and <char*>variant < history.entry.start + history.entry.size and tolerance >= 0:
        is_candidate_now = variant.osr_step == osr_step and is_candidate(vm, history, variant, rank)
        if is_candidate_now and not (is_eager or is_worth_loading(vm, variant.module, count)):
            history.awaits_module = True
        elif is_candidate_now:
            outgrown = try_variant(vm, method, trial, variant)
            if outgrown != MISMATCH and outgrown <= tolerance:
                best, trial.rank, tolerance = variant, rank, outgrown - 1
        variant = <const Variant*>(<char*>variant + variant.size)
        rank += 1
    return best and (best == trial.variant or try_variant(vm, method, trial, best) != MISMATCH)


cdef Unit* add_unit(VM* vm, Method* method, const Trial* trial) noexcept nogil:
    cdef History* history = history_of(method)
    cdef const Variant* variant = trial.variant
    cdef size_t copied = variant.size if history.entry.is_copy else 0
    cdef Unit* unit = <Unit*>allocate(sizeof(Unit) + copied + variant.fact_count)
    unit.method = method
    unit.variant = <Variant*>(memcpy(unit + 1, variant, copied) if copied else <void*>variant)
    unit.holds = <u8*>memcpy(<char*>(unit + 1) + copied, trial.holds, variant.fact_count)
    unit.unchecked = variant.fact_count - trial.checked
    unit.is_retired = unit.is_advancing = unit.has_news = True
    unit.compiled = claim_code(vm, variant, unit)
    if unit.compiled == NULL:
        history.entry.unusable |= 1 << trial.rank
        free(unit)
        return NULL
    memcpy(unit.compiled.links, trial.links, variant.slot_count * sizeof(u64))
    unit.next = history.units
    store_pointer(&history.units, unit)
    vector_append(&tiering_of(vm).units, unit)
    return unit


cdef void install(Unit* unit) noexcept nogil:
    cdef Method* method = unit.method
    cdef History* history = history_of(method)
    unit.is_retired = False
    unit.awaited_gate = NULL
    unit.stalls = 0
    if unit.variant.osr_step:
        return
    if history.installed:
        history.installed.is_retired = True
    history.installed = unit
    store_pointer(&method.compiled_entry, unit.compiled.code)
    store_pointer(&method.frame_entry, <void*>enter_compiled)
    method.loop_entry = NULL


cdef bint has_outgrown_unit(const History* history, u32 osr_step) noexcept nogil:
    cdef const Unit* unit = history.units
    while unit and not (unit.is_outgrown and unit.variant.osr_step == osr_step):
        unit = unit.next
    return unit != NULL


cdef Unit* link_new_unit(
    Thread* thread, Method* method, u32 osr_step, bint is_fresh
) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef History* history = history_of(method)
    cdef Unit* unit = NULL
    cdef Trial trial  # on the stack, its links keep the constants alive for now
    lock_acquire(&tiering_of(vm).lock)
    if is_fresh or not history.has_read_entry:
        read_entry(vm, method, is_fresh)
    # Code that may trap is better than none, but no cure for code that does.
    cdef bint is_cure = not is_fresh and has_outgrown_unit(history, osr_step)
    cdef int tolerance = 0 if is_cure else CLOSED - (count_of(method.code) < PATIENCE)
    if choose_variant(vm, method, osr_step, tolerance, &trial):
        unit = add_unit(vm, method, &trial)
    lock_release(&tiering_of(vm).lock)
    if unit == NULL or not open_gates(thread, unit, NULL):
        return NULL
    hold_until_here(&trial)
    unit.is_cached = not is_fresh
    unit.awaited_gate = find_gate(unit.variant, 0)
    return unit if force_gate(thread, unit, unit.awaited_gate) else NULL


cdef Unit* unblocked_unit(Thread* thread, const History* history, u32 osr_step) noexcept nogil:
    """One that was waiting for a gate, which is open by now."""
    cdef Unit* unit = <Unit*>load_pointer(&history.units)
    cdef const i32* gate
    while unit:
        gate = unit.awaited_gate
        if gate and unit.variant.osr_step == osr_step and force_gate(thread, unit, gate):
            return unit
        unit = unit.next
    return NULL


cdef public Unit* link_cached(
    Thread* thread, Method* method, u32 osr_step, bint is_fresh
) noexcept nogil:
    cdef Tiering* tiering = tiering_of(thread.vm)
    cdef History* history = history_of(method)
    cdef Object* owner = method.owner.shape.mirror
    if history.has_read_entry and history.entry.start == NULL and not is_fresh:
        return NULL
    cdef Unit* unit = NULL if is_fresh else unblocked_unit(thread, history, osr_step)
    unit = unit if unit else link_new_unit(thread, method, osr_step, is_fresh)
    hold_until_here(owner)
    if unit == NULL:
        return NULL
    lock_acquire(&tiering.lock)
    install(unit)
    lock_release(&tiering.lock)
    cdef const char* event = <const char*>"" if is_fresh else <const char*>"cached"
    log_compilation(thread.vm, method, tiering.level, osr_step, event)
    print_remarks(thread.vm, remarks_of(unit.variant))
    return unit


cdef public Unit* osr_unit(const Method* method, u32 osr_step) noexcept nogil:
    cdef Unit* unit = <Unit*>load_pointer(&history_of(method).units)
    while unit and (unit.is_retired or unit.variant.osr_step != osr_step):
        unit = unit.next
    return unit


cdef void uninstall(VM* vm, Unit* unit) noexcept nogil:
    cdef Method* method = unit.method
    cdef FrameEntry stubs = stitched_entry(method.code)
    unit.is_retired = True
    if history_of(method).installed == unit:
        history_of(method).installed = NULL
        store_pointer(&method.frame_entry, <void*>stubs if stubs else <void*>enter_loop)
        store_pointer(&method.compiled_entry, vm.hooks.call_from_compiled)


cdef public void retire_unit(VM* vm, Unit* unit) noexcept nogil:
    lock_acquire(&tiering_of(vm).lock)
    uninstall(vm, unit)
    lock_release(&tiering_of(vm).lock)


cdef public void install_stubs(VM* vm, Method* method, FrameEntry entry) noexcept nogil:
    lock_acquire(&tiering_of(vm).lock)
    if method.frame_entry != enter_compiled:
        store_pointer(&method.frame_entry, <void*>entry)
        method.loop_entry = NULL
    lock_release(&tiering_of(vm).lock)


cdef void forget_receivers(VM* vm, Unit* unit) noexcept nogil:
    """Only receivers can go before the method does. All that depends on one is behind its guard."""
    cdef u64* links = unit.compiled.links
    cdef const Fact* fact
    cdef u32 i
    for i in range(unit.variant.fact_count):
        fact = &facts_of(unit.variant)[i]
        if fact.probe == PROBE_RECEIVER and links[fact.value] > NO_CLASS:
            if is_unloading(<Class*>expand(links[fact.value])):
                links[fact.value] = NO_CLASS
                unit.is_orphaned = True
                uninstall(vm, unit)


cdef void release_histories(Class* cls, void* context) noexcept nogil:
    cdef History* history
    cdef int i
    for i in range(cls.method_count if is_unloading(cls) else 0):
        history = history_of(&cls.methods[i])
        if history:
            release_entry(history)
            vector_release(&history.failures)


cdef public void forget_unloaded_units(VM* vm) noexcept nogil:
    cdef Vector* units = &tiering_of(vm).units
    cdef Unit* unit
    cdef u32 i, kept = 0
    for i in range(units.count):
        unit = <Unit*>units.items[i]
        if is_unloading(unit.method.owner):
            store_pointer(&unit.compiled.owner, NULL)  # for the class's next incarnation
            free(unit)
        else:
            forget_receivers(vm, unit)
            units.items[kept] = unit
            kept += 1
    units.count = kept
    each_class(vm, release_histories, NULL)
