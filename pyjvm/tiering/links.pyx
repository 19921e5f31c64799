"""Facts are checked in their order, in which a fingerprint comes before all that it vouches for."""

from libc.string cimport memcpy, memset

from tiering_protocol cimport (
    BREADTH_REACHED, CHECK_AT_MOST, CHECK_AWAITED, CHECK_BINDS, LIMIT_STEP_BITS, PROBE_BREADTH,
    PROBE_ENTRY_POINT, PROBE_RECEIVER, PROBE_SUBTYPE, PROBE_TARGET, PROBE_TRUSTED_REFERENCE, Fact,
)

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.classes cimport keep_alive
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.model cimport Method
from pyjvm.system.atomics cimport store_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.stacks cimport alloca, hold_until_here
from pyjvm.tiering.probes cimport ask_probe
from pyjvm.tiering.state cimport facts_of, notes_of, tiering_of, words_of

cdef enum:
    NOT_YET
    HOLDS
    STEP_MASK = (1 << LIMIT_STEP_BITS) - 1


cdef inline bint is_relation(const Fact* fact) noexcept nogil:
    return fact.probe == PROBE_TARGET or fact.probe == PROBE_SUBTYPE


cdef inline bint is_in_a_slot(const Variant* variant, const u64* links, u64 symbol) noexcept nogil:
    cdef u32 slot, count = 0
    for slot in range(variant.slot_count):
        count += links[slot] == symbol
    return count != 0


cdef int check_fact(VM* vm, const Variant* variant, const Fact* fact, u64* links) noexcept nogil:
    cdef u64 argument = links[fact.argument] if is_relation(fact) else fact.argument, answer = 0
    cdef bint binds = fact.check & ~CHECK_AWAITED == CHECK_BINDS
    cdef bint is_answered = ask_probe(vm, fact.probe, links[fact.subject], argument, &answer)
    cdef u64 expected = links[fact.value] if binds else fact.value
    if is_answered and answer == expected and (answer or not binds):
        return HOLDS
    if not (is_answered and answer):
        return <int>NOT_YET if fact.check & CHECK_AWAITED else <int>MISMATCH
    # The compiler takes the contents of different slots to differ.
    if not binds or expected or is_in_a_slot(variant, links, answer):
        return MISMATCH
    links[fact.value] = answer
    return HOLDS


cdef public int check_facts(VM* vm, const Variant* variant, u64* links, u8* holds) noexcept nogil:
    cdef u8* is_missed = <u8*>memset(alloca(variant.slot_count), 0, variant.slot_count)
    cdef const Fact* fact
    cdef u32 i = 0
    cdef int count = 0, outcome
    while i < variant.fact_count:
        fact = &facts_of(variant)[i]
        i += 1
        if holds[i - 1]:
            continue
        if links[fact.subject] == 0 or is_relation(fact) and links[fact.argument] == 0:
            is_missed[fact.argument if links[fact.subject] else fact.subject] = True
            continue
        outcome = check_fact(vm, variant, fact, links)
        if outcome == MISMATCH:
            return MISMATCH
        holds[i - 1] = outcome
        count += outcome
        # Several facts can fill a slot. If a later one did, those in between have their turn.
        if outcome == HOLDS and fact.check & CHECK_BINDS and is_missed[fact.value]:
            is_missed[fact.value] = False
            i = 0
    return count


cdef public bint may_open(const i32* gate, const u8* holds) noexcept nogil:
    cdef i32 i = 0
    while i < gate[1] and holds[gate[2 + i]]:
        i += 1
    return i == gate[1]


cdef public const i32* find_gate(const Variant* variant, u32 slot) noexcept nogil:
    cdef const i32* gate = words_of(variant) + variant.first_gate
    while <u32>gate[0] != slot:
        gate += 2 + gate[1]
    return gate


cdef u64 count_known_receivers(
    const Variant* variant, const Fact* note, const u8* holds
) noexcept nogil:
    cdef const Fact* fact
    cdef u64 count = 0
    cdef u32 i
    for i in range(variant.fact_count):
        fact = &facts_of(variant)[i]
        if fact.probe == PROBE_RECEIVER and fact.subject == note.subject:
            count += holds[i] if fact.argument & <u64>STEP_MASK == note.argument else 0
    return count


cdef public int count_outgrown(
    VM* vm, const Variant* variant, const u64* links, const u8* holds
) noexcept nogil:
    cdef const Fact* note = notes_of(variant)
    cdef u64 breadth = 0
    cdef int count = 0
    while note < notes_of(variant) + variant.note_count and note.check == CHECK_AT_MOST:
        if links[note.subject]:
            ask_probe(vm, PROBE_BREADTH, links[note.subject], note.argument, &breadth)
            count += breadth > note.value or breadth > BREADTH_REACHED and (
                breadth > BREADTH_REACHED + count_known_receivers(variant, note, holds)
            )
        note += 1
    return count


cdef bint keep_constants(Thread* thread, const Unit* unit, const u8* held_before) noexcept nogil:
    """A MethodHandle may drop its form, although the field is final."""
    cdef const Fact* fact
    cdef Object* kept
    cdef u32 i
    for i in range(unit.variant.fact_count):
        fact = &facts_of(unit.variant)[i]
        if not unit.holds[i] or held_before and held_before[i]:
            continue
        if fact.probe == PROBE_TRUSTED_REFERENCE or fact.probe == PROBE_ENTRY_POINT:
            kept = <Object*>unit.compiled.links[fact.value]
            if fact.probe == PROBE_ENTRY_POINT:
                kept = (<Method*>kept).owner.shape.mirror
            if not keep_alive(thread, unit.method.owner, kept) or unit.is_orphaned:
                return False
    return True


cdef public bint open_gates(Thread* thread, Unit* unit, const u8* held_before) noexcept nogil:
    cdef const i32* gate = find_gate(unit.variant, 0)
    cdef u64* links = unit.compiled.links
    cdef Object* thrown = take_pending(thread)
    cdef bint is_kept = keep_constants(thread, unit, held_before)
    thread.pending = thread.pending if thread.unwinding else thrown
    if not is_kept:
        return False
    while gate[0] >= 0:
        if links[gate[0]] == 0 and may_open(gate, unit.holds):
            store_release(&links[gate[0]], True)
        gate += 2 + gate[1]
    store_release(&unit.is_advancing, False)
    return True


cdef public bint advance_links(Thread* thread, Unit* unit) noexcept nogil:
    cdef const Variant* variant = unit.variant
    cdef u32 slot
    cdef int count = 0
    if unit.unchecked == 0 or thread.unwinding:
        return False
    # Running code must see nothing before all is checked. Here, the collector finds the constants.
    cdef u64* links = <u64*>alloca(variant.slot_count * sizeof(u64))
    cdef u8* holds = <u8*>alloca(2 * variant.fact_count)
    cdef u8* held_before = holds + variant.fact_count
    lock_acquire(&tiering_of(thread.vm).lock)
    if not (unit.is_advancing or unit.is_orphaned):
        memcpy(links, unit.compiled.links, variant.slot_count * sizeof(u64))
        memcpy(holds, unit.holds, variant.fact_count)
        count = check_facts(thread.vm, variant, links, holds)
    if count > 0:
        memcpy(held_before, unit.holds, variant.fact_count)
        memcpy(unit.holds, holds, variant.fact_count)
        for slot in range(variant.slot_count):
            store_release(&unit.compiled.links[slot], links[slot])
        unit.unchecked -= count
        unit.stalls = 0
        unit.is_advancing = unit.has_news = True
    lock_release(&tiering_of(thread.vm).lock)
    cdef bint is_further = count > 0 and open_gates(thread, unit, held_before)
    hold_until_here(links)
    return is_further
