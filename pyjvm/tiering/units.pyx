"""Linking replays a variant's facts: it fails unless this VM gives the same answers."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from tiering_protocol cimport (
    CHECK_AT_MOST, CHECK_EQUALS, PROBE_ENTRY_POINT, PROBE_RECEIVER, PROBE_SUBTYPE, PROBE_TARGET,
    PROBE_TRUSTED_REFERENCE, Fact, Variant,
)

from pyjvm.cache.store cimport read_sealed
from pyjvm.heap.layout cimport Object, Value, expand
from pyjvm.interpreter.entries cimport enter_loop
from pyjvm.runtime.classes cimport keep_alive
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.frames cimport pop_anchor, push_anchor
from pyjvm.runtime.model cimport Anchor, Class, Resumed
from pyjvm.runtime.unloading cimport is_unloading
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u64
from pyjvm.template.stitcher cimport stitched_entry
from pyjvm.tiering.log cimport log_compilation, print_remarks
from pyjvm.tiering.modules cimport claim_code, store_folder
from pyjvm.tiering.probes cimport ask_probe, method_fingerprint
from pyjvm.tiering.receivers cimport count_call
from pyjvm.tiering.state cimport (
    History, Tiering, facts_of, failures_of, history_of, remarks_of, tiering_of,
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
    void* alloca "__builtin_alloca"(size_t size)

cdef enum:
    UNLINKABLE = -1
    NO_CLASS = 1  # no object has this id
    MAX_SLOTS = 2048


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


cdef bint answer_fact(VM* vm, const Fact* fact, const u64* links, u64* answer) noexcept nogil:
    cdef bint is_relation = fact.probe == PROBE_TARGET or fact.probe == PROBE_SUBTYPE
    cdef u64 argument = links[fact.argument] if is_relation else fact.argument
    return ask_probe(vm, fact.probe, links[fact.subject], argument, answer)


cdef int replay(VM* vm, Method* method, const Variant* variant, u64* links) noexcept nogil:
    """Fills in the links. Gives the number of traps that have been reached, or UNLINKABLE."""
    cdef const Fact* fact
    cdef u64 answer = 0
    cdef u32 bound = 1, i, slot
    cdef int outgrown = 0
    links[0] = <u64>method
    for i in range(variant.fact_count):
        fact = &facts_of(variant)[i]
        if not answer_fact(vm, fact, links, &answer):
            return UNLINKABLE
        if fact.check == CHECK_AT_MOST:
            outgrown += answer > fact.value
        elif fact.check == CHECK_EQUALS or fact.value < bound:
            if answer != (fact.value if fact.check == CHECK_EQUALS else links[fact.value]):
                return UNLINKABLE
        else:
            for slot in range(bound):
                if answer == links[slot] or answer == 0:
                    return UNLINKABLE
            links[bound] = answer
            bound += 1
    return outgrown


cdef public bint is_stale(VM* vm, const Unit* unit) noexcept nogil:
    cdef const Fact* fact
    cdef u64 answer = 0
    cdef u32 i
    for i in range(0 if unit.is_retired else unit.variant.fact_count):
        fact = &facts_of(unit.variant)[i]
        if fact.check == CHECK_AT_MOST:
            if answer_fact(vm, fact, unit.compiled.links, &answer) and answer > fact.value:
                return True
    return False


cdef void read_entry(VM* vm, Method* method) noexcept nogil:
    cdef History* history = history_of(method)
    cdef const char* folder = store_folder(vm)
    cdef char name[20]
    cdef u32 i
    snprintf(name, sizeof(name), "%016lx", method_fingerprint(method))
    free(history.entry)
    history.entry = read_sealed(folder, name, &history.entry_size) if folder[0] else NULL
    history.has_read_entry = True
    cdef const Variant* newest = <const Variant*>history.entry
    if newest and newest.failure_count > history.failures.count:
        history.failures.count = 0
        for i in range(newest.failure_count):
            vector_append(&history.failures, <void*>failures_of(newest)[i])


cdef bint is_candidate(VM* vm, const History* history, const Variant* variant) noexcept nogil:
    cdef const Unit* unit = history.units
    while unit != NULL and (
        unit.variant.size != variant.size or memcmp(unit.variant, variant, variant.size)
    ):
        unit = unit.next
    return (
        unit == NULL and variant.level == tiering_of(vm).level and variant.slot_count <= MAX_SLOTS
        and variant.failure_count >= history.failures.count
    )


cdef Variant* choose_variant(
    VM* vm, Method* method, u32 osr_step, int tolerance, u64* links
) noexcept nogil:
    """The newest of those that have been outgrown least, and by no more than the tolerance."""
    cdef History* history = history_of(method)
    cdef Variant* variant = <Variant*>history.entry
    cdef Variant* best = NULL
    cdef int outgrown
    while variant and <char*>variant < history.entry + history.entry_size and tolerance >= 0:
        if variant.osr_step == osr_step and is_candidate(vm, history, variant):
            outgrown = replay(vm, method, variant, links)
            if outgrown != UNLINKABLE and outgrown <= tolerance:
                best = variant
                tolerance = outgrown - 1
        variant = <Variant*>(<char*>variant + variant.size)
    return best if best and replay(vm, method, best, links) != UNLINKABLE else NULL


cdef Unit* add_unit(VM* vm, Method* method, Variant* variant, const u64* links) noexcept nogil:
    cdef History* history = history_of(method)
    cdef Unit* unit = <Unit*>allocate(sizeof(Unit) + variant.size)
    unit.method = method
    unit.variant = <Variant*>memcpy(unit + 1, variant, variant.size)
    unit.is_retired = True
    unit.compiled = claim_code(vm, variant, unit)
    if unit.compiled == NULL:
        variant.level = 0  # so that it is not tried again
        free(unit)
        return NULL
    memcpy(unit.compiled.links, links, variant.slot_count * sizeof(u64))
    unit.next = history.units
    store_pointer(&history.units, unit)
    vector_append(&tiering_of(vm).units, unit)
    return unit


cdef bint keep_constants(Thread* thread, const Unit* unit) noexcept nogil:
    """A MethodHandle may drop its form, although the field is final."""
    cdef const Fact* fact
    cdef Object* kept
    cdef u32 i
    for i in range(unit.variant.fact_count):
        fact = &facts_of(unit.variant)[i]
        if fact.probe == PROBE_TRUSTED_REFERENCE or fact.probe == PROBE_ENTRY_POINT:
            kept = <Object*>unit.compiled.links[fact.value]
            if fact.probe == PROBE_ENTRY_POINT:
                kept = (<Method*>kept).owner.shape.mirror
            if not keep_alive(thread, unit.method.owner, kept):
                take_pending(thread)
                return False
    return True


cdef void install(Unit* unit) noexcept nogil:
    cdef Method* method = unit.method
    cdef History* history = history_of(method)
    unit.is_retired = False
    if unit.variant.osr_step:
        return
    if history.installed:
        history.installed.is_retired = True
    history.installed = unit
    store_pointer(&method.compiled_entry, unit.compiled.code)
    store_pointer(&method.frame_entry, <void*>enter_compiled)
    method.loop_entry = NULL


cdef public Unit* link_cached(
    Thread* thread, Method* method, u32 osr_step, bint is_fresh
) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Tiering* tiering = tiering_of(vm)
    cdef History* history = history_of(method)
    cdef Unit* unit = NULL
    if history.has_read_entry and history.entry == NULL and not is_fresh:
        return NULL
    # On the stack, these keep the constants and the method's class alive for now.
    cdef u64* links = <u64*>alloca((MAX_SLOTS + 1) * sizeof(u64))
    links[MAX_SLOTS] = <u64>method.owner.shape.mirror
    lock_acquire(&tiering.lock)
    if is_fresh or not history.has_read_entry:
        read_entry(vm, method)
    # Code that may trap is better than none, but no cure for code that does.
    cdef bint is_cure = not is_fresh and history.units != NULL and history.units.deoptimizations > 0
    cdef Variant* variant = choose_variant(vm, method, osr_step, 0 if is_cure else MAX_SLOTS, links)
    if variant:
        unit = add_unit(vm, method, variant, links)
    lock_release(&tiering.lock)
    if unit == NULL or not keep_constants(thread, unit):
        return NULL
    lock_acquire(&tiering.lock)
    install(unit)
    lock_release(&tiering.lock)
    cdef const char* event = <const char*>"" if is_fresh else <const char*>"cached"
    log_compilation(vm, method, tiering.level, osr_step, event)
    print_remarks(vm, remarks_of(unit.variant))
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
        if fact.probe == PROBE_RECEIVER and links[fact.value] != NO_CLASS:
            if is_unloading(<Class*>expand(links[fact.value])):
                links[fact.value] = NO_CLASS
                uninstall(vm, unit)


cdef public void forget_unloaded_units(VM* vm) noexcept nogil:
    cdef Vector* units = &tiering_of(vm).units
    cdef Unit* unit
    cdef u32 i, kept = 0
    for i in range(units.count):
        unit = <Unit*>units.items[i]
        if is_unloading(unit.method.owner):
            free(history_of(unit.method).entry)
            history_of(unit.method).entry = NULL
            vector_release(&history_of(unit.method).failures)
            free(unit)
        else:
            forget_receivers(vm, unit)
            units.items[kept] = unit
            kept += 1
    units.count = kept
