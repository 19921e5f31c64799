"""When to collect: the size of the nursery, and how far the old objects may pile up."""

from pyjvm.heap.space cimport Heap
from pyjvm.system.types cimport i64, u64

cdef struct Sizing:
    u64 nursery  # bytes allocated between collections, if the heap has the room
    u64 allocated  # in all, up to the last collection
    u64 old_limit  # the old bytes past which a full collection is due
    u64 early_old_limit  # the same, once there have been several young collections
    u64 young_collections  # since the last full one
    i64 young_nanos  # what the last young one took; it fades with each full one
    u64 needed_bytes  # the most that has lately been in use
    i64 needed_at
    bint is_settled  # the program has allocated enough to count as long-running

cdef extern void resize_after_young(
    Sizing* sizing, Heap* heap, i64 pause_nanos, i64 running_nanos
) noexcept nogil
# Also gives a new heap its first sizes. One that the program asked for gives more memory back.
cdef extern void resize_after_full(Sizing* sizing, Heap* heap, bint is_asked_for) noexcept nogil
# Before an object of this size is made. `full_nanos` is what the last one took.
cdef extern bint is_full_collection_due(
    const Sizing* sizing, Heap* heap, u64 size, i64 full_nanos
) noexcept nogil
# Whether an object of this size still fits, with enough to spare for the program to get on.
cdef extern bint has_room(Heap* heap, u64 size) noexcept nogil
