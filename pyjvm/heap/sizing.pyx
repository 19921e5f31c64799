"""The heap's sizes. Only objects count against the maximum, never the gaps between them."""

from pyjvm.heap.space cimport discard_free_blocks, merge_small_pages
from pyjvm.system.locks cimport monotonic_nanos

cdef enum:
    FIRST_NURSERY = 4 << 20
    SMALL_NURSERY = 8 << 20  # stays in the last-level cache
    MODEST_NURSERY = 32 << 20  # a larger one must be in proportion to what survives
    LARGEST_NURSERY = 512 << 20
    NURSERY_USES = 16  # fresh memory is dear: a nursery has to be earned, by filling it so often
    SMALL_USES = 64  # so often, and a small one is earned even if pauses are short
    GROW_PERCENT = 4  # pauses that take more of the time than this double the nursery
    SHRINK_PERMILLE = 3
    FIRST_OLD_LIMIT = 48 << 20  # what survives a program's start mostly stays
    LEAST_OLD_GROWTH = 16 << 20
    # Where old objects pile up slowly, a full collection adds little to the young ones' cost.
    YOUNG_BEFORE_EARLY_FULL = 6  # more of them while the nursery is less than small
    FIRST_EARLY_OLD_LIMIT = 6 << 20
    TOLERATED_GAPS = 4 << 20  # filling small holes slows both allocation and collection
    ZEROED_PER_NANO = 16  # bytes
    FAULTED_PER_NANO = 4
    SPARE_PERCENT = 2
    FADING = 8  # the part of a remembered figure that may go at a full collection
    NEEDED_NANOS = 1000000000  # how long free memory is kept after it was last needed
    SETTLED_AFTER = 1 << 30  # bytes allocated


cdef u64 room_left(Heap* heap) noexcept nogil:
    return heap.maximum - min(heap.old_bytes, heap.maximum)


cdef void set_limits(Sizing* sizing, Heap* heap) noexcept nogil:
    cdef u64 largest = min(max(2 * heap.old_bytes, MODEST_NURSERY), LARGEST_NURSERY)
    largest = min(largest, max(sizing.allocated // NURSERY_USES, heap.old_bytes // 2))
    cdef u64 smallest = min(max(sizing.allocated // SMALL_USES, FIRST_NURSERY), SMALL_NURSERY)
    sizing.nursery = max(min(sizing.nursery, largest, heap.maximum // 2), smallest)
    heap.young_limit = min(sizing.nursery, room_left(heap))
    cdef u64 gaps = heap.old_bytes // 2 + min(sizing.nursery // 2, TOLERATED_GAPS)
    heap.used_goal = heap.old_bytes + sizing.nursery + gaps


cdef void settle_if_due(Sizing* sizing, Heap* heap) noexcept nogil:
    """The stalls that a short program avoids by taking small pages are worth it to a long one."""
    if sizing.allocated >= SETTLED_AFTER and not sizing.is_settled:
        sizing.is_settled = True
        merge_small_pages(heap)


cdef u64 lately_needed(Sizing* sizing, Heap* heap) noexcept nogil:
    cdef i64 now = monotonic_nanos()
    cdef u64 nearly = sizing.needed_bytes - sizing.needed_bytes // FADING
    if heap.peak_used_bytes >= nearly or now - sizing.needed_at > NEEDED_NANOS:
        sizing.needed_bytes = heap.peak_used_bytes
        sizing.needed_at = now
    return sizing.needed_bytes


cdef public void resize_after_young(
    Sizing* sizing, Heap* heap, i64 pause_nanos, i64 running_nanos
) noexcept nogil:
    sizing.young_collections += 1
    sizing.young_nanos = pause_nanos
    settle_if_due(sizing, heap)
    if pause_nanos * 100 > running_nanos * GROW_PERCENT:
        sizing.nursery *= 2
    elif pause_nanos * 1000 < running_nanos * SHRINK_PERMILLE:
        sizing.nursery -= sizing.nursery // 4
    set_limits(sizing, heap)


cdef public void resize_after_full(Sizing* sizing, Heap* heap, bint is_asked_for) noexcept nogil:
    cdef u64 growth = max(heap.old_bytes, LEAST_OLD_GROWTH) if heap.old_bytes else FIRST_OLD_LIMIT
    growth = min(growth, room_left(heap) // 4 * 3)
    sizing.old_limit = heap.old_bytes + growth
    sizing.early_old_limit = max(heap.old_bytes + heap.old_bytes // 2, FIRST_EARLY_OLD_LIMIT)
    sizing.young_collections = 0
    sizing.young_nanos -= sizing.young_nanos // FADING
    set_limits(sizing, heap)
    cdef u64 spare = growth + heap.young_limit
    if is_asked_for:
        sizing.needed_bytes = 0
    else:  # what has just been needed may be again, and is dear to get back
        spare = max(spare, lately_needed(sizing, heap) - heap.used_bytes)
    discard_free_blocks(heap, min(spare, room_left(heap)))
    heap.peak_used_bytes = heap.used_bytes


cdef public bint is_full_collection_due(
    const Sizing* sizing, Heap* heap, u64 size, i64 full_nanos
) noexcept nogil:
    cdef bint is_fresh = heap.used_bytes + size > heap.committed_bytes
    cdef u64 bytes_per_nano = FAULTED_PER_NANO if is_fresh else ZEROED_PER_NANO
    if size >= max(<u64>full_nanos * bytes_per_nano, SMALL_NURSERY):
        return True  # it costs less than the object, and may free the last such
    if 0 < full_nanos <= sizing.young_nanos:
        return True  # dead old objects keep young ones alive, or many old ones are written to
    cdef u64 young_bytes = sizing.young_collections * min(sizing.nursery, SMALL_NURSERY)
    if young_bytes >= YOUNG_BEFORE_EARLY_FULL * SMALL_NURSERY:
        return heap.old_bytes > min(sizing.old_limit, sizing.early_old_limit)
    return heap.old_bytes > sizing.old_limit


cdef public bint has_room(Heap* heap, u64 size) noexcept nogil:
    return size + heap.maximum // 100 * SPARE_PERCENT <= room_left(heap)
