# targets: portable
"""Sorts numbers by distribution, which spares the mispredicted branches of comparing them.

Numbers become unsigned keys in the same order. Keys are dealt into about as many buckets as there
are keys, by their highest bits that differ. Large buckets are dealt again, and insertion finishes.
"""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from pyjvm.routines.scalars cimport leading_zeros
from pyjvm.system.types cimport i32, i64, u32, u64

cdef enum:
    SMALL_BUCKET = 24
    MOST_BITS = 12
    # Levels of buckets share the 64 bits, and need the most counters if each takes all it may.
    MOST_COUNTERS = (64 // MOST_BITS + 1) << MOST_BITS

ctypedef fused Number:
    i32
    i64


cdef inline void insert_all(const u64* keys, u64* ordered, i64 count) noexcept nogil:
    cdef i64 i, place
    cdef u64 key, largest = keys[0]
    for i in range(1, count):
        # The first step takes no branch, and is often the only one.
        key, largest = min(keys[i], largest), max(keys[i], largest)
        place = i - 1
        while place and ordered[place - 1] > key:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = key
    ordered[count - 1] = largest


cdef void distribute(u64* keys, u64* spare, i64 count, u32* ends) noexcept nogil:
    """Leaves the keys in `spare`, in order but for small buckets. `ends` is room to work in."""
    cdef u64 least = keys[0], most = keys[0]
    cdef i64 i, start = 0
    for i in range(count):
        least, most = min(least, keys[i]), max(most, keys[i])
    if least == most:
        memcpy(spare, keys, count * sizeof(u64))
        return
    cdef int bits = min(64 - leading_zeros(count), <int>MOST_BITS)
    cdef int shift = max(64 - leading_zeros(most - least) - bits, 0)
    cdef i64 buckets = ((most - least) >> shift) + 1
    cdef u32 size, largest = 0
    memset(ends, 0, buckets * sizeof(u32))
    for i in range(count):
        ends[(keys[i] - least) >> shift] += 1
    for i in range(buckets):
        size, ends[i] = ends[i], start
        start += size
        largest = max(largest, size)
    cdef u32* end
    for i in range(count):
        end = &ends[(keys[i] - least) >> shift]
        spare[end[0]] = keys[i]
        end[0] += 1
    if shift and largest > SMALL_BUCKET:
        distribute_buckets(spare, keys, ends, buckets)


cdef void distribute_buckets(u64* keys, u64* spare, u32* ends, i64 buckets) noexcept nogil:
    cdef i64 i, start = 0, size
    for i in range(buckets):
        size = ends[i] - start
        if size > SMALL_BUCKET:
            memcpy(spare + start, keys + start, size * sizeof(u64))
            distribute(spare + start, keys + start, size, ends + buckets)
        start += size


cdef inline Number ordered_bits(Number bits, bint is_floating) noexcept nogil:
    """Makes negative floating-point numbers compare as integers do. It is its own inverse."""
    cdef Number magnitude = ~0UL >> (65 - 8 * sizeof(Number))
    return bits ^ (magnitude if is_floating and bits < 0 else 0)


cdef inline void sort_numbers(Number* values, i64 count, bint is_floating) noexcept nogil:
    cdef u64 sign = 1UL << 63
    cdef i64 i = 1
    while i < count and (
        ordered_bits(values[i - 1], is_floating) <= ordered_bits(values[i], is_floating)
    ):
        i += 1
    if i >= count:
        return
    cdef u64 nearby[SMALL_BUCKET]
    cdef u64* keys = nearby
    if count > SMALL_BUCKET:
        keys = <u64*>malloc(2 * count * sizeof(u64) + MOST_COUNTERS * sizeof(u32))
    for i in range(count):
        keys[i] = <u64><i64>ordered_bits(values[i], is_floating) ^ sign
    if count > SMALL_BUCKET:
        distribute(keys, keys + count, count, <u32*>(keys + 2 * count))
    insert_all(keys + count if count > SMALL_BUCKET else keys, keys, count)
    for i in range(count):
        values[i] = ordered_bits(<Number>(keys[i] ^ sign), is_floating)
    if keys != nearby:
        free(keys)


cdef public void sort_words(i32* values, i32 count, bint is_floating) noexcept nogil:
    sort_numbers(values, count, is_floating)


cdef public void sort_longs(i64* values, i32 count, bint is_floating) noexcept nogil:
    sort_numbers(values, count, is_floating)
