"""Reads the notes that jit/metadata.py writes. Nothing here happens in a run that needs no code."""

from operation_table cimport LINK_NONE, OPERATIONS, OP_call_megamorphic, OP_call_profiled
from tiering_protocol cimport (
    CHECK_RECALLS, PROBE_BACK_EDGES, PROBE_BREADTH, PROBE_CALL_COUNT, PROBE_INVOCATIONS,
    PROBE_PROFILE, Fact,
)

from pyjvm.interpreter.entries cimport source_of
from pyjvm.interpreter.linker cimport rewrite_instruction
from pyjvm.runtime.model cimport LINKED, UNLINKED, Code, Instruction
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u32
from pyjvm.tiering.links cimport advance_links
from pyjvm.tiering.policy cimport ensure_history
from pyjvm.tiering.prelinking cimport link_if_quiet
from pyjvm.tiering.state cimport History, notes_of, recalled_calls, tiering_of

cdef extern from * nogil:
    int lowest_bit "__builtin_ctzl"(u64 bits)

cdef enum:
    LARGEST_COUNT = 1 << 30


cdef inline u32 take_step(const Fact* note, u64* steps) noexcept nogil:
    cdef u32 index = note.argument + lowest_bit(steps[0])
    steps[0] &= steps[0] - 1
    return index


cdef void mark_reached(VM* vm, Code* code, u32 index) noexcept nogil:
    cdef Instruction seen = code.instructions[index], linked = seen
    if seen.state == UNLINKED and OPERATIONS[source_of(code).steps[index].op].link == LINK_NONE:
        linked.state = LINKED
        rewrite_instruction(vm, code, &code.instructions[index], &seen, &linked)


cdef void mark_megamorphic(VM* vm, Code* code, u32 index) noexcept nogil:
    cdef Instruction seen = code.instructions[index], linked = seen
    if seen.op == OP_call_profiled:
        linked.op = OP_call_megamorphic
        rewrite_instruction(vm, code, &code.instructions[index], &seen, &linked)


cdef void recall_note(VM* vm, Method* method, const Fact* note) noexcept nogil:
    """Many units may tell of one method, each with the same counts, so the largest stands."""
    cdef History* history = ensure_history(vm, method)
    cdef u64 count = min(note.value, <u64>LARGEST_COUNT), steps = note.value
    cdef u32* calls
    if note.probe == PROBE_INVOCATIONS:
        history.recalled_invocations = max(history.recalled_invocations, count)
    elif note.probe == PROBE_BACK_EDGES:
        history.recalled_back_edges = max(history.recalled_back_edges, count)
    elif note.probe == PROBE_CALL_COUNT:
        calls = recalled_calls(vm, &method.code.instructions[note.argument])
        calls[0] = max(calls[0], <u32>count)
    while note.probe == PROBE_BREADTH and steps:
        mark_reached(vm, method.code, take_step(note, &steps))


cdef public void recall_profiles(VM* vm) noexcept nogil:
    cdef Vector* units = &tiering_of(vm).units
    cdef const Fact* note
    cdef Method* method
    cdef Unit* unit
    cdef u32 i, j
    for i in range(units.count):
        unit = <Unit*>units.items[i]
        for j in range(unit.variant.note_count if unit.has_news and not unit.is_orphaned else 0):
            note = &notes_of(unit.variant)[j]
            method = <Method*>unit.compiled.links[note.subject]
            if note.check == CHECK_RECALLS and method and method.code:
                # This run's own counts are not to be added to themselves.
                if unit.is_cached or note.probe == PROBE_BREADTH:
                    recall_note(vm, method, note)
        unit.has_news = False


cdef void recall_steps(Thread* thread, const Unit* unit, const Fact* note) noexcept nogil:
    cdef Method* method = <Method*>unit.compiled.links[note.subject]
    cdef u64 steps = note.value
    while steps and method and not unit.is_orphaned:
        if note.probe == PROBE_BREADTH:
            link_if_quiet(thread, method, take_step(note, &steps))
        elif method.code:
            mark_megamorphic(thread.vm, method.code, take_step(note, &steps))
        else:
            return


cdef public void recall_paths(Thread* thread, Unit* unit) noexcept nogil:
    cdef const Fact* note
    cdef u32 i
    while True:
        for i in range(unit.variant.note_count):
            note = &notes_of(unit.variant)[i]
            if note.check == CHECK_RECALLS and note.probe in (PROBE_BREADTH, PROBE_PROFILE):
                recall_steps(thread, unit, note)
        if not advance_links(thread, unit):  # to the methods that are inlined further in
            return
