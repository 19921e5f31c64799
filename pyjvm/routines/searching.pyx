# targets: avx512 avx2 portable
"""Compares and searches arrays and strings. A shift is log2 of an element's size."""

from pyjvm.routines.scalars cimport leading_zeros, trailing_zeros
from pyjvm.routines.vectors cimport (
    UNIT_LANES, VECTOR_SIZE, Vector, bytes_to_units, each_byte, each_unit, equal_bytes, equal_units,
    load, load_first, low_bits, sign_bits,
)
from pyjvm.system.types cimport i32, i64, u8, u16, u64

cdef enum:
    NOT_FOUND = -1
    STRIDE = 4 * VECTOR_SIZE


cdef inline u64 nonzero_bytes(Vector a) noexcept nogil:
    return sign_bits(equal_bytes(a, each_byte(0))) ^ low_bits(VECTOR_SIZE)


cdef inline Vector difference_at(const u8* a, const u8* b, i64 at) noexcept nogil:
    return load(a + at) ^ load(b + at)


cdef inline i64 first_difference(const u8* a, const u8* b, i64 size) noexcept nogil:
    cdef i64 at = 0, part
    cdef u64 found
    while size - at >= STRIDE and not nonzero_bytes(
        difference_at(a, b, at) | difference_at(a, b, at + VECTOR_SIZE)
        | difference_at(a, b, at + 2 * VECTOR_SIZE) | difference_at(a, b, at + 3 * VECTOR_SIZE)
    ):
        at += STRIDE
    while at < size:
        part = min(size - at, <i64>VECTOR_SIZE)
        found = nonzero_bytes(load_first(a + at, part) ^ load_first(b + at, part))
        if found:
            return at + trailing_zeros(found)
        at += VECTOR_SIZE
    return NOT_FOUND


cdef inline i64 first_mixed_difference(const u8* a, const u16* b, i64 count) noexcept nogil:
    cdef i64 at = 0, part
    cdef u64 found
    while at < count:
        part = min(count - at, <i64>UNIT_LANES)
        found = nonzero_bytes(
            bytes_to_units(load_first(a + at, part)) ^ load_first(b + at, 2 * part))
        if found:
            return at + trailing_zeros(found) // 2
        at += UNIT_LANES
    return NOT_FOUND


cdef public i32 mismatch(const u8* a, const u8* b, i32 count, int shift) noexcept nogil:
    return first_difference(a, b, <i64>count << shift) >> shift


cdef public i32 compare_latin1(const u8* a, i32 a_count, const u8* b, i32 b_count) noexcept nogil:
    cdef i64 at = first_difference(a, b, min(a_count, b_count))
    return a_count - b_count if at < 0 else a[at] - b[at]


cdef public i32 compare_utf16(const u16* a, i32 a_count, const u16* b, i32 b_count) noexcept nogil:
    cdef i64 at = first_difference(<u8*>a, <u8*>b, 2L * min(a_count, b_count)) >> 1
    return a_count - b_count if at < 0 else a[at] - b[at]


cdef public i32 compare_mixed(const u8* a, i32 a_count, const u16* b, i32 b_count) noexcept nogil:
    cdef i64 at = first_mixed_difference(a, b, min(a_count, b_count))
    return a_count - b_count if at < 0 else a[at] - b[at]


cdef inline Vector matches(Vector text, u16 wanted, int shift) noexcept nogil:
    return equal_units(text, each_unit(wanted)) if shift else equal_bytes(text, each_byte(wanted))


cdef inline i32 find_element(
    const u8* text, i32 start, i32 end, u16 wanted, int shift
) noexcept nogil:
    cdef i64 at = <i64>start << shift, size = <i64>end << shift, part
    cdef u64 found
    while size - at >= 2 * VECTOR_SIZE and not sign_bits(
        matches(load(text + at), wanted, shift)
        | matches(load(text + at + <i64>VECTOR_SIZE), wanted, shift)
    ):
        at += 2 * VECTOR_SIZE
    while at < size:
        part = min(size - at, <i64>VECTOR_SIZE)
        found = sign_bits(matches(load_first(text + at, part), wanted, shift)) & low_bits(part)
        if found:
            return (at + trailing_zeros(found)) >> shift
        at += VECTOR_SIZE
    return NOT_FOUND


cdef public i32 find_byte(const u8* text, i32 start, i32 end, u8 wanted) noexcept nogil:
    return find_element(text, start, end, wanted, 0)


cdef public i32 find_unit(const u8* text, i32 start, i32 end, u16 wanted) noexcept nogil:
    return find_element(text, start, end, wanted, 1)


cdef public i32 find_last_byte(const u8* text, i32 end, u8 wanted) noexcept nogil:
    cdef i64 part
    cdef u64 found
    while end > 0:
        part = min(end, <i32>VECTOR_SIZE)
        end -= part
        found = sign_bits(matches(load_first(text + end, part), wanted, 0)) & low_bits(part)
        if found:
            return end + 63 - leading_zeros(found)
    return NOT_FOUND


cdef struct Pattern:
    const u8* data
    i32 count
    int shift


cdef inline u16 element_of(Pattern pattern, i32 index) noexcept nogil:
    return (<const u16*>pattern.data)[index] if pattern.shift else <u16>pattern.data[index]


cdef inline bint starts_with(const u8* text, int shift, Pattern pattern) noexcept nogil:
    if shift != pattern.shift:
        return first_mixed_difference(pattern.data, <const u16*>text, pattern.count) < 0
    return first_difference(pattern.data, text, <i64>pattern.count << shift) < 0


cdef inline i32 find_pattern(
    const u8* text, int shift, i32 start, i32 end, Pattern pattern
) noexcept nogil:
    """Compares the whole pattern only where its first and last elements match."""
    cdef u16 first = element_of(pattern, 0), last = element_of(pattern, pattern.count - 1)
    cdef i64 distance = <i64>(pattern.count - 1) << shift
    cdef i64 at = <i64>start << shift, limit = (<i64>end << shift) - distance, part, place
    cdef u64 candidates, element_starts = 0x5555555555555555UL if shift else ~0UL
    while at < limit:
        while limit - at > VECTOR_SIZE and not sign_bits(
            matches(load(text + at), first, shift)
            & matches(load(text + at + distance), last, shift)
        ):
            at += VECTOR_SIZE
        part = min(limit - at, <i64>VECTOR_SIZE)
        candidates = element_starts & low_bits(part) & sign_bits(
            matches(load_first(text + at, part), first, shift)
            & matches(load_first(text + at + distance, part), last, shift))
        while candidates:
            place = at + trailing_zeros(candidates)
            if starts_with(text + place, shift, pattern):
                return place >> shift
            candidates &= candidates - 1
        at += VECTOR_SIZE
    return NOT_FOUND


cdef public i32 find_latin1(
    const u8* text, i32 start, i32 end, const u8* pattern, i32 count
) noexcept nogil:
    return find_pattern(text, 0, start, end, Pattern(pattern, count, 0))


cdef public i32 find_utf16(
    const u8* text, i32 start, i32 end, const u8* pattern, i32 count
) noexcept nogil:
    return find_pattern(text, 1, start, end, Pattern(pattern, count, 1))


cdef public i32 find_latin1_in_utf16(
    const u8* text, i32 start, i32 end, const u8* pattern, i32 count
) noexcept nogil:
    return find_pattern(text, 1, start, end, Pattern(pattern, count, 0))


cdef public i32 count_positives(const u8* text, i32 count) noexcept nogil:
    cdef i64 at = 0
    cdef u64 found
    while count - at >= 2 * VECTOR_SIZE and not sign_bits(
        load(text + at) | load(text + at + <i64>VECTOR_SIZE)
    ):
        at += 2 * VECTOR_SIZE
    while at < count:
        found = sign_bits(load_first(text + at, min(count - at, <i64>VECTOR_SIZE)))
        if found:
            return at + trailing_zeros(found)
        at += VECTOR_SIZE
    return count
