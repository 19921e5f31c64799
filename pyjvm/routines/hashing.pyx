# targets: avx512 avx2 portable
"""The hash code of strings and arrays, `hash = 31 * hash + element`, and Adler-32."""

from routine_constants cimport POWERS_OF_31

from pyjvm.routines.scalars cimport unroll_next_loop
from pyjvm.routines.vectors cimport (
    LANES, Vector, bytes_to_words, each_word, lane, load, load_first, load_part, shift_signed,
    sum_of_lanes, units_to_words,
)
from pyjvm.system.types cimport i32, i64, u8, u32, u64

cdef enum:
    CHAINS = 4  # of multiplications, which overlap in time
    HIGHEST_POWER = 64  # the table descends from this
    ADLER_MODULUS = 65521
    ADLER_STEPS = 4096  # so many sums of sums of bytes fit a word


cdef inline Vector as_words(Vector elements, int size, bint is_signed) noexcept nogil:
    cdef int spare = 32 - 8 * size
    if size < 4:
        elements = bytes_to_words(elements) if size == 1 else units_to_words(elements)
    return shift_signed(elements << spare, spare) if is_signed else elements


cdef inline u32 power(i64 exponent) noexcept nogil:
    return POWERS_OF_31[HIGHEST_POWER - exponent]


cdef inline Vector powers_below(i64 exponent) noexcept nogil:
    return load(&POWERS_OF_31[HIGHEST_POWER - exponent + 1])


cdef inline u32 hash_groups(
    const u8* data, i64 groups, u32 code, int size, bint is_signed
) noexcept nogil:
    """Each lane hashes the elements at its place in every group of CHAINS vectors."""
    cdef Vector sums[CHAINS]
    cdef Vector total = each_word(0), factor = each_word(power(CHAINS * LANES))
    cdef int i
    for i in range(CHAINS):
        sums[i] = total
    while groups:
        unroll_next_loop()
        for i in range(CHAINS):
            sums[i] = sums[i] * factor + as_words(load_part(data, LANES * size), size, is_signed)
            data += LANES * size
        code *= power(CHAINS * LANES)
        groups -= 1
    for i in range(CHAINS):
        total += sums[i] * powers_below((CHAINS - i) * LANES)
    return code + sum_of_lanes(total)


cdef inline i32 hash_elements(
    const u8* data, i64 count, u32 code, int size, bint is_signed
) noexcept nogil:
    cdef i64 rest = count % (CHAINS * LANES), at = count - rest, part
    cdef Vector total = each_word(0)
    if at:
        code = hash_groups(data, count // (CHAINS * LANES), code, size, is_signed)
    while at < count:
        part = min(count - at, <i64>LANES)
        total += powers_below(count - at) * as_words(
            load_first(data + at * size, part * size), size, is_signed)
        at += LANES
    return code * power(rest) + sum_of_lanes(total)


cdef public i32 hash_latin1(const u8* data, i32 count, i32 code) noexcept nogil:
    return hash_elements(data, count, code, 1, False)


cdef public i32 hash_bytes(const u8* data, i32 count, i32 code) noexcept nogil:
    return hash_elements(data, count, code, 1, True)


cdef public i32 hash_chars(const u8* data, i32 count, i32 code) noexcept nogil:
    return hash_elements(data, count, code, 2, False)


cdef public i32 hash_shorts(const u8* data, i32 count, i32 code) noexcept nogil:
    return hash_elements(data, count, code, 2, True)


cdef public i32 hash_ints(const u8* data, i32 count, i32 code) noexcept nogil:
    return hash_elements(data, count, code, 4, False)


cdef inline void adler_steps(const u8* data, i64 steps, u64* low, u64* high) noexcept nogil:
    """A byte counts in the high sum once for each byte from it to the end."""
    cdef Vector sums = each_word(0), sums_of_sums = sums
    cdef i64 i
    for i in range(steps):
        sums += bytes_to_words(load_part(data + i * LANES, LANES))
        sums_of_sums += sums
    high[0] += low[0] * steps * LANES
    for i in range(LANES):
        low[0] += lane(sums, i)
        high[0] += <u64>lane(sums_of_sums, i) * LANES - i * lane(sums, i)


cdef public i32 adler32(u32 checksum, const u8* data, i32 size) noexcept nogil:
    """RFC 1950, 8.2."""
    cdef u64 low = checksum & 0xFFFF, high = checksum >> 16
    cdef i64 steps, i
    while size >= LANES:
        steps = min(size // LANES, <i32>ADLER_STEPS)
        adler_steps(data, steps, &low, &high)
        low, high = low % ADLER_MODULUS, high % ADLER_MODULUS
        data += steps * LANES
        size -= steps * LANES
    for i in range(size):
        low += data[i]
        high += low
    return high % ADLER_MODULUS << 16 | low % ADLER_MODULUS
