"""Soft, weak, final and phantom references, and the list of those that are due to be enqueued."""

from pyjvm.heap.layout cimport Object
from pyjvm.heap.marking cimport Marker
from pyjvm.runtime.model cimport Thread
from pyjvm.system.events cimport Event
from pyjvm.system.types cimport i64, u32

cdef enum:
    KEEP_NO_SOFT = -1

cdef struct References:
    Object* pending  # linked through Reference.discovered
    Event pending_added
    i64 start_nanos  # when the clock of soft references read 0
    u32 next_offset  # this and the rest are found once they are needed
    u32 discovered_offset
    u32 timestamp_offset
    i64* soft_clock

# Finishes marking. A soft reference is kept if it was used within `soft_millis`.
cdef extern void process_references(
    References* references, Marker* marker, i64 soft_millis
) noexcept nogil
# The VM's one References.
cdef extern References* references_of(Thread* thread) noexcept nogil
