# targets: avx2 portable
"""One block of the digests that have no instructions of their own: MD5, SHA-512 and SHA-3."""

from routine_constants cimport (
    KECCAK_CONSTANTS, KECCAK_ROTATIONS, MD5_CONSTANTS, MD5_ROTATIONS, SHA512_CONSTANTS,
)

from pyjvm.heap.layout cimport Object
from pyjvm.routines.fields cimport MD5_STATE, SHA512_STATE, elements_in
from pyjvm.routines.scalars cimport (
    finished, reverse_bytes, rotate_long, rotate_word, unroll_next_loop,
)
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport u32, u64
from pyjvm.system.unaligned cimport loose_u32, loose_u64


cdef public void md5_block(Thread* thread, Object* digest, const u32* data) noexcept nogil:
    """RFC 1321, 3.4. Each function is written so that as little as may be waits for `b`."""
    cdef const loose_u32* block = <const loose_u32*>data
    cdef u32* state = <u32*>elements_in(thread, digest, MD5_STATE, "state")
    cdef u32 a = state[0], b = state[1], c = state[2], d = state[3], mixed
    cdef int i
    unroll_next_loop()
    for i in range(64):
        if i < 16:
            a, mixed = a + block[i], d ^ b & (c ^ d)
        elif i < 32:
            a, mixed = a + block[(5 * i + 1) % 16] + (c & ~d), b & d
        elif i < 48:
            a, mixed = a + block[(3 * i + 5) % 16], b ^ (c ^ d)
        else:
            a, mixed = a + block[7 * i % 16], c ^ (b | ~d)
        mixed += finished(a + MD5_CONSTANTS[i])
        a, b, c, d = d, b + rotate_word(mixed, MD5_ROTATIONS[i // 16 * 4 + i % 4]), b, c
    state[0], state[1], state[2], state[3] = state[0] + a, state[1] + b, state[2] + c, state[3] + d


cdef inline u64 two_rotations(u64 value, int first, int second) noexcept nogil:
    return rotate_long(value, -first) ^ rotate_long(value, -second)


cdef inline u64 next_word(const u64* recent, int i) noexcept nogil:
    cdef u64 early = recent[(i + 1) % 16], late = recent[(i + 14) % 16]
    return (recent[i] + (two_rotations(early, 1, 8) ^ early >> 7)
            + recent[(i + 9) % 16] + (two_rotations(late, 19, 61) ^ late >> 6))


cdef public void sha512_block(Thread* thread, Object* digest, const u64* data) noexcept nogil:
    """FIPS 180-4, 6.4.2."""
    cdef const loose_u64* block = <const loose_u64*>data
    cdef u64* state = <u64*>elements_in(thread, digest, SHA512_STATE, "state")
    cdef u64 a = state[0], b = state[1], c = state[2], d = state[3]
    cdef u64 e = state[4], f = state[5], g = state[6], h = state[7], first, second
    cdef u64 recent[16]
    cdef int i, stage
    unroll_next_loop()
    for stage in range(5):
        unroll_next_loop()
        for i in range(16):
            recent[i] = next_word(recent, i) if stage else reverse_bytes(block[i])
            first = (h + SHA512_CONSTANTS[16 * stage + i] + recent[i] + (g ^ e & (f ^ g))
                     + (two_rotations(e, 14, 18) ^ rotate_long(e, -41)))
            second = (two_rotations(a, 28, 34) ^ rotate_long(a, -39)) + (b ^ (a ^ b) & (b ^ c))
            a, b, c, d, e, f, g, h = first + second, a, b, c, d + first, e, f, g
    state[0], state[1], state[2], state[3] = state[0] + a, state[1] + b, state[2] + c, state[3] + d
    state[4], state[5], state[6], state[7] = state[4] + e, state[5] + f, state[6] + g, state[7] + h


cdef inline void keccak_round(const u64* old, u64* new, u64 constant) noexcept nogil:
    """FIPS 202, 3.2. A row is made whole before the next, so that little is live at once."""
    cdef u64 parities[5]
    cdef u64 changes[5]
    cdef u64 row[5]
    cdef int x, y, column
    unroll_next_loop()
    for x in range(5):
        parities[x] = old[x] ^ old[x + 5] ^ old[x + 10] ^ old[x + 15] ^ old[x + 20]
    unroll_next_loop()
    for x in range(5):
        changes[x] = parities[(x + 4) % 5] ^ rotate_long(parities[(x + 1) % 5], 1)
    unroll_next_loop()
    for y in range(5):
        unroll_next_loop()
        for x in range(5):
            column = (x + 3 * y) % 5
            row[x] = rotate_long(
                old[column + 5 * x] ^ changes[column], KECCAK_ROTATIONS[column + 5 * x])
        unroll_next_loop()
        for x in range(5):
            new[x + 5 * y] = row[x] ^ ~row[(x + 1) % 5] & row[(x + 2) % 5]
    new[0] ^= constant


cdef public void keccak(u64* state) noexcept nogil:
    cdef u64 other[25]
    cdef int i
    for i in range(0, 24, 2):
        keccak_round(state, other, KECCAK_CONSTANTS[i])
        keccak_round(other, state, KECCAK_CONSTANTS[i + 1])
