"""Deciding the fate of the references that marking discovered, the strongest kind first."""

from pyjvm.heap.layout cimport (
    SHAPE_FINAL, SHAPE_PHANTOM, SHAPE_SOFT, SHAPE_WEAK, ShapeKind, compress, expand,
    field_address, load_reference, shape_of,
)
from pyjvm.heap.marking cimport finish_marking, mark_object
from pyjvm.heap.space cimport is_marked
from pyjvm.runtime.members cimport offset_of, static_named
from pyjvm.runtime.model cimport Class, class_of
from pyjvm.system.events cimport NANOS_PER_MILLI, event_signal
from pyjvm.system.locks cimport monotonic_nanos


cdef Class* ancestor(Object* reference, int depth) noexcept nogil:
    """At depth 1 it is Reference, and at 2 the class of its kind. Subclasses may reuse names."""
    return <Class*>expand(class_of(reference).display[depth])


cdef void find_fields(References* references, Object* reference) noexcept nogil:
    if not references.next_offset:
        references.next_offset = offset_of(ancestor(reference, 1), "next")
        references.discovered_offset = offset_of(ancestor(reference, 1), "discovered")
    if references.soft_clock == NULL and shape_of(reference).kind == SHAPE_SOFT:
        references.timestamp_offset = offset_of(ancestor(reference, 2), "timestamp")
        references.soft_clock = <i64*>static_named(ancestor(reference, 2), "clock")


cdef inline void set_slot(Object* obj, u32 offset, Object* value) noexcept nogil:
    """No card is marked, as nothing is young once the collection is over."""
    (<u32*>field_address(obj, offset))[0] = compress(value)


cdef inline Object* referent_of(Marker* marker, Object* reference) noexcept nogil:
    return load_reference(reference, marker.referent_offset)


cdef bint is_strong(References* references, Object* reference, i64 soft_millis) noexcept nogil:
    if shape_of(reference).kind == SHAPE_FINAL:
        return load_reference(reference, references.next_offset) != NULL  # awaits its finalizer
    if shape_of(reference).kind != SHAPE_SOFT:
        return False
    cdef i64 used = (<i64*>field_address(reference, references.timestamp_offset))[0]
    return max(references.soft_clock[0] - used, 0) <= soft_millis


cdef void mark_through_strong(
    References* references, Marker* marker, u32 first, i64 soft_millis
) noexcept nogil:
    cdef Object* reference
    finish_marking(marker)
    while first < marker.discovered.count:
        reference = <Object*>marker.discovered.items[first]
        first += 1
        find_fields(references, reference)
        if is_strong(references, reference, soft_millis):
            mark_object(marker, referent_of(marker, reference))
            finish_marking(marker)


cdef void add_pending(References* references, Object* reference) noexcept nogil:
    set_slot(reference, references.discovered_offset, references.pending)
    references.pending = reference


cdef void clear_unreached(
    References* references, Marker* marker, u32 first, ShapeKind weakest
) noexcept nogil:
    cdef Object* reference
    cdef u32 i
    for i in range(first, marker.discovered.count):
        reference = <Object*>marker.discovered.items[i]
        if shape_of(reference).kind <= weakest and shape_of(reference).kind != SHAPE_FINAL:
            if not is_marked(marker.heap, referent_of(marker, reference)):
                set_slot(reference, marker.referent_offset, NULL)
                add_pending(references, reference)


cdef void revive_finalizable(References* references, Marker* marker, u32 first) noexcept nogil:
    """Nothing is scanned yet, so objects that only reach each other are finalized together."""
    cdef Object* reference
    cdef u32 i
    for i in range(first, marker.discovered.count):
        reference = <Object*>marker.discovered.items[i]
        if shape_of(reference).kind == SHAPE_FINAL:
            if not is_marked(marker.heap, referent_of(marker, reference)):
                mark_object(marker, referent_of(marker, reference))
                set_slot(reference, references.next_offset, reference)
                add_pending(references, reference)


cdef public void process_references(
    References* references, Marker* marker, i64 soft_millis
) noexcept nogil:
    cdef Object* was_pending = references.pending
    cdef u32 first = 0, count
    mark_object(marker, references.pending)
    while True:
        mark_through_strong(references, marker, first, soft_millis)
        clear_unreached(references, marker, first, SHAPE_WEAK)
        count = marker.discovered.count
        revive_finalizable(references, marker, first)
        finish_marking(marker)
        if marker.discovered.count == count:
            break
        first = count
    clear_unreached(references, marker, 0, SHAPE_PHANTOM)
    marker.discovered.count = 0
    if references.soft_clock:
        references.soft_clock[0] = (monotonic_nanos() - references.start_nanos) // NANOS_PER_MILLI
    if references.pending != was_pending:
        event_signal(&references.pending_added)
