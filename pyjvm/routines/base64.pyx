# targets: avx512 aes
"""Base64 (RFC 4648). A lane of a vector is one group: three bytes, or their four letters."""

from routine_constants cimport BASE64_GATHER, BASE64_SPREAD

from pyjvm.routines.blocks cimport permute_bytes
from pyjvm.routines.scalars cimport trailing_zeros
from pyjvm.routines.vectors cimport (
    LANES, Vector, add_bytes, bytes_above, each_byte, equal_bytes, load, load_first, low_bits,
    sign_bits, store_first,
)
from pyjvm.system.types cimport i8, i32, i64, u8, u64

# Where the runs of the alphabet start.
cdef enum:
    LOWER = 26
    DIGITS = 52
    SIGNS = 62


cdef inline i8 sign_letter(int number, bint is_url) noexcept nogil:
    return (<const char*>"-_" if is_url else <const char*>"+/")[number - SIGNS]


cdef inline Vector choose(Vector mask, i8 value, Vector otherwise) noexcept nogil:
    return mask & each_byte(value) | ~mask & otherwise


cdef inline Vector letters_of(Vector numbers, bint is_url) noexcept nogil:
    cdef Vector offsets = choose(bytes_above(numbers, LOWER - 1), c'a' - LOWER, each_byte(c'A'))
    offsets = choose(bytes_above(numbers, DIGITS - 1), c'0' - DIGITS, offsets)
    offsets = choose(bytes_above(numbers, SIGNS - 1), sign_letter(SIGNS, is_url) - SIGNS, offsets)
    offsets = choose(
        bytes_above(numbers, SIGNS), sign_letter(SIGNS + 1, is_url) - SIGNS - 1, offsets)
    return add_bytes(numbers, offsets)


cdef inline void encode_groups(const u8* source, u8* target, i64 count, bint is_url) noexcept nogil:
    cdef Vector bits = permute_bytes(load_first(source, 3 * count), load(BASE64_SPREAD))
    cdef Vector numbers = (
        bits >> 18 & 0x3F | bits >> 4 & 0x3F00 | bits << 10 & 0x3F0000 | bits << 24 & 0x3F000000)
    store_first(target, letters_of(numbers, is_url), 4 * count)


cdef public void encode_base64(
    const u8* source, u8* target, i32 groups, bint is_url
) noexcept nogil:
    cdef i64 at = 0
    while groups - at >= LANES:
        encode_groups(source + 3 * at, target + 4 * at, LANES, is_url)
        at += LANES
    encode_groups(source + 3 * at, target + 4 * at, groups - at, is_url)


cdef inline Vector run_numbers(Vector letters, i8 first, i8 last, int number) noexcept nogil:
    """For each letter of a run its number with the sign bit set, and for the others zero."""
    cdef Vector inside = (
        equal_bytes(letters, each_byte(first)) if first == last
        else bytes_above(letters, first - 1) & ~bytes_above(letters, last))
    return inside & add_bytes(letters, each_byte(0x80 + number - first))


cdef inline i64 decode_groups(const u8* source, u8* target, i64 count, bint is_url) noexcept nogil:
    cdef Vector letters = load_first(source, 4 * count)
    cdef i8 plus = sign_letter(SIGNS, is_url), slash = sign_letter(SIGNS + 1, is_url)
    cdef Vector numbers = (
        run_numbers(letters, c'A', c'Z', 0) | run_numbers(letters, c'a', c'z', LOWER)
        | run_numbers(letters, c'0', c'9', DIGITS) | run_numbers(letters, plus, plus, SIGNS)
        | run_numbers(letters, slash, slash, SIGNS + 1))
    cdef u64 invalid = ~sign_bits(numbers) & low_bits(4 * count)
    cdef Vector bits = (
        numbers << 18 & 0xFC0000 | numbers << 4 & 0x3F000 | numbers >> 10 & 0xFC0
        | numbers >> 24 & 0x3F)
    bits = permute_bytes(bits, load(BASE64_GATHER))
    if invalid:
        count = trailing_zeros(invalid) // 4
    store_first(target, bits, 3 * count)
    return count


cdef public i32 decode_base64(const u8* source, u8* target, i32 groups, bint is_url) noexcept nogil:
    """Stops at a group with a letter that is not of the alphabet. Returns the bytes written."""
    cdef i64 at = 0, done
    while groups - at >= LANES:
        done = decode_groups(source + 4 * at, target + 3 * at, LANES, is_url)
        if done < LANES:
            return 3 * (at + done)
        at += LANES
    return 3 * (at + decode_groups(source + 4 * at, target + 3 * at, groups - at, is_url))
