# targets: avx2 portable
"""BigInteger's inner loops. It has 32-bit words, highest first; limbs have 64 bits, lowest first.

Products are summed a column at a time, which stores each limb once.
"""

from libc.stdlib cimport free, malloc

from pyjvm.routines.scalars cimport rotate_long, u128
from pyjvm.routines.vectors cimport LANES, load, store
from pyjvm.system.types cimport i32, i64, u32, u64
from pyjvm.system.unaligned cimport loose_u64

cdef extern from "pyjvm/routines/columns.h" nogil:
    ctypedef struct Column:
        u64 low, middle, high

    void add_to_column(Column* total, u64 low, u64 middle, u64 high)

cdef enum:
    MOST_LIMBS = 256  # of a modulus, as opcodes/routines.py checks, and of what fits the stack


cdef inline i64 read_limbs(const u32* words, i64 count, u64* limbs) noexcept nogil:
    """Returns their number."""
    cdef i64 i
    for i in range(count // 2):
        limbs[i] = rotate_long((<const loose_u64*>(words + count))[-1 - i], 32)
    if count % 2:
        limbs[count // 2] = words[0]
    return (count + 1) // 2


cdef inline void write_words(const u64* limbs, u32* words, i64 count) noexcept nogil:
    cdef i64 i
    for i in range(count // 2):
        (<loose_u64*>(words + count))[-1 - i] = rotate_long(limbs[i], 32)
    if count % 2:
        words[0] = limbs[count // 2]


cdef inline void add_product(Column* total, u64 a, u64 b) noexcept nogil:
    cdef u128 product = <u128>a * b
    add_to_column(total, product, product >> 64, 0)


cdef inline void add_products(
    Column* total, const u64* rising, const u64* falling, i64 count
) noexcept nogil:
    cdef Column other = Column(0, 0, 0)  # two chains of carries overlap in time
    cdef const u64* end = rising + count
    if count & 1:
        add_product(total, rising[0], falling[0])
        rising, falling = rising + 1, falling - 1
    while rising < end:
        add_product(total, rising[0], falling[0])
        add_product(&other, rising[1], falling[-1])
        rising, falling = rising + 2, falling - 2
    add_to_column(total, other.low, other.middle, other.high)


cdef inline u64 next_column(Column* total) noexcept nogil:
    """Returns the finished limb, and keeps the carry."""
    cdef u64 limb = total.low
    total[0] = Column(total.middle, total.high, 0)
    return limb


cdef void multiply(const u64* a, i64 a_count, const u64* b, i64 b_count, u64* out) noexcept nogil:
    cdef Column total = Column(0, 0, 0)
    cdef i64 column, first
    for column in range(a_count + b_count):
        first = max(column - b_count + 1, 0)
        add_products(&total, a + first, b + column - first, min(column + 1, a_count) - first)
        out[column] = next_column(&total)


cdef void square(const u64* a, i64 count, u64* out) noexcept nogil:
    cdef Column total = Column(0, 0, 0), half
    cdef i64 column, first
    for column in range(2 * count):
        first, half = max(column - count + 1, 0), Column(0, 0, 0)
        add_products(&half, a + first, a + column - first, (column + 1) // 2 - first)
        add_to_column(&half, half.low, half.middle, half.high)
        if column % 2 == 0:
            add_product(&half, a[column // 2], a[column // 2])
        add_to_column(&total, half.low, half.middle, half.high)
        out[column] = next_column(&total)


cdef void product_of(
    const u32* a, i64 a_count, const u32* b, i64 b_count, u64* out, u64* room
) noexcept nogil:
    cdef i64 a_limbs = read_limbs(a, a_count, room)
    if a == b and a_count == b_count:
        square(room, a_limbs, out)
    else:
        multiply(room, a_limbs, room + a_limbs, read_limbs(b, b_count, room + a_limbs), out)


cdef public void multiply_words(
    const u32* a, i32 a_count, const u32* b, i32 b_count, u32* product
) noexcept nogil:
    cdef u64 nearby[2 * MOST_LIMBS]
    cdef i64 count = <i64>a_count + b_count, limbs = count // 2 + 1
    cdef u64* room = &nearby[0] if limbs <= MOST_LIMBS else <u64*>malloc(2 * limbs * sizeof(u64))
    product_of(a, a_count, b, b_count, room, room + limbs)
    write_words(room, product, count)
    if room != nearby:
        free(room)


cdef u64 reduce(u64* value, const u64* modulus, i64 count, u64 inverse) noexcept nogil:
    """Adds the multiple of the modulus that clears the lower half. Returns the carry."""
    cdef Column total = Column(0, 0, 0)
    cdef u64* factors = value  # which take the place of that half
    cdef i64 column, first
    for column in range(2 * count):
        first = max(column - count + 1, 0)
        add_to_column(&total, value[column], 0, 0)
        add_products(&total, factors + first, modulus + column - first, min(column, count) - first)
        if column < count:
            factors[column] = total.low * inverse
            add_product(&total, factors[column], modulus[0])
            next_column(&total)
        else:
            value[column] = next_column(&total)
    return total.low


cdef inline u64 subtract(const u64* a, const u64* b, u64* out, i64 count) noexcept nogil:
    """Returns the borrow."""
    cdef u128 difference = 0
    cdef i64 i
    for i in range(count):
        difference = <u128>a[i] - b[i] - <u64>(difference >> 127)
        out[i] = difference
    return difference >> 127


cdef public void montgomery_multiply(
    const u32* a, const u32* b, const u32* modulus_words, i32 words, u64 inverse, u32* result
) noexcept nogil:
    cdef u64 value[2 * MOST_LIMBS]
    cdef u64 room[2 * MOST_LIMBS]
    product_of(a, words, b, words, value, room)
    cdef i64 count = read_limbs(modulus_words, words, room)
    cdef u64 carry = reduce(value, room, count, inverse)
    # Both factors are below the modulus, so the upper half is below twice that.
    cdef bint was_reduced = subtract(value + count, room, value, count) > carry
    write_words(&value[count if was_reduced else 0], result, words)


cdef public void shift_words_left(
    const u32* source, u32* target, i32 count, int bits
) noexcept nogil:
    """Reads one word more than it writes. The target may be the source."""
    cdef i64 at = 0
    while count - at >= LANES:
        store(target + at, load(source + at) << bits | load(source + at + 1) >> (32 - bits))
        at += LANES
    while at < count:
        target[at] = source[at] << bits | source[at + 1] >> (32 - bits)
        at += 1


cdef public void shift_words_right(
    const u32* source, u32* target, i32 count, int bits
) noexcept nogil:
    """Likewise, but the target may start a word after the source."""
    while count >= LANES:
        count -= LANES
        store(
            target + count, load(source + count + 1) >> bits | load(source + count) << (32 - bits))
    while count:
        count -= 1
        target[count] = source[count + 1] >> bits | source[count] << (32 - bits)
