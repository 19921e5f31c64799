# targets: avx512 avx2 portable
"""ChaCha20 and Poly1305 (RFC 8439)."""

from pyjvm.routines.scalars cimport i128, u128, unroll_next_loop
from pyjvm.routines.vectors cimport LANES, VECTOR_SIZE, Vector, each_word, interleave, load, store
from pyjvm.system.types cimport i32, i64, u32, u64
from pyjvm.system.unaligned cimport loose_u64

cdef enum:
    STATE_WORDS = 16
    COUNTER_WORD = 12
    DOUBLE_ROUNDS = 10
    LIMB_BITS = 26  # the JDK has five limbs, which are signed and may be too large
    LIMB_MASK = (1 << LIMB_BITS) - 1

cdef struct Accumulator:
    u128 low
    u64 high


cdef inline void mix(Vector* x, int total, int addend, int mixed, int bits) noexcept nogil:
    x[total] += x[addend]
    x[mixed] ^= x[total]
    x[mixed] = x[mixed] << bits | x[mixed] >> (32 - bits)


cdef inline void quarter_round(Vector* x, int a, int slant) noexcept nogil:
    cdef int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4
    mix(x, a, b, d, 16)
    mix(x, c, d, b, 12)
    mix(x, a, b, d, 8)
    mix(x, c, d, b, 7)


cdef public i32 chacha20_blocks(const u32* state, u32* stream) noexcept nogil:
    """Makes a block of the key stream in each lane. Returns the number of bytes."""
    cdef Vector x[STATE_WORDS]
    cdef u32 numbers[LANES]
    cdef int i, _
    for i in range(LANES):
        numbers[i] = i
    unroll_next_loop()
    for i in range(STATE_WORDS):
        x[i] = each_word(state[i])
    x[<int>COUNTER_WORD] += load(numbers)
    for _ in range(DOUBLE_ROUNDS):
        unroll_next_loop()
        for i in range(8):
            quarter_round(x, i % 4, i // 4)
    x[<int>COUNTER_WORD] += load(numbers)
    unroll_next_loop()
    for i in range(STATE_WORDS):
        x[i] += each_word(state[i])
    transpose(x)
    unroll_next_loop()
    for i in range(STATE_WORDS):
        store(stream + i * LANES, x[i])
    return STATE_WORDS * VECTOR_SIZE


cdef inline void transpose(Vector* x) noexcept nogil:
    """From a vector for each word to whole blocks, by four perfect shuffles."""
    cdef Vector old[STATE_WORDS]
    cdef int i, _
    unroll_next_loop()
    for _ in range(4):
        unroll_next_loop()
        for i in range(STATE_WORDS):
            old[i] = x[i]
        unroll_next_loop()
        for i in range(STATE_WORDS):
            x[i] = interleave(old[i // 2], old[i // 2 + STATE_WORDS // 2], i % 2)


cdef inline Accumulator folded(Accumulator a) noexcept nogil:
    """2^130 is 5 modulo the prime."""
    cdef u128 low = a.low + (a.high >> 2) * 5
    return Accumulator(low, (a.high & 3) + (low < a.low))


cdef inline Accumulator from_limbs(const i64* limbs, i64 primes) noexcept nogil:
    """Their value and that many times the prime, which must not be negative."""
    cdef i128 low = -5 * primes
    cdef i64 top = limbs[4] + (primes << <int>LIMB_BITS)
    cdef int i
    for i in range(4):
        low += <i128>limbs[i] << LIMB_BITS * i
    cdef i128 upper = (low >> 64) + (<i128>top << (4 * LIMB_BITS - 64))
    return folded(Accumulator(<u128>upper << 64 | <u64>low, upper >> 64))


cdef inline Accumulator times_key(Accumulator a, u64 key0, u64 key1) noexcept nogil:
    """The key's high half is a multiple of 4, so 2^128 times it is 5/4 of it."""
    cdef u64 a0 = a.low, a1 = a.low >> 64, wrapped = key1 + (key1 >> 2)
    cdef u128 first = <u128>a0 * key0 + <u128>a1 * wrapped
    cdef u128 second = <u128>a0 * key1 + <u128>a1 * key0 + a.high * wrapped + <u64>(first >> 64)
    return folded(Accumulator(second << 64 | <u64>first, a.high * key0 + <u64>(second >> 64)))


cdef public void poly1305_blocks(
    const u64* data, i32 blocks, i64* limbs, const i64* key_limbs
) noexcept nogil:
    cdef const loose_u64* words = <const loose_u64*>data
    cdef Accumulator total = from_limbs(limbs, LIMB_MASK)
    cdef u128 key = from_limbs(key_limbs, 0).low, block
    cdef i64 i
    for i in range(blocks):
        block = <u128>words[2 * i + 1] << 64 | words[2 * i]
        total.low += block
        total.high += 1 + (total.low < block)
        total = times_key(total, key, key >> 64)
    for i in range(4):
        limbs[i] = <u64>(total.low >> LIMB_BITS * i) & LIMB_MASK
    limbs[4] = <u64>(total.low >> 4 * LIMB_BITS) | total.high << (128 - 4 * LIMB_BITS)
