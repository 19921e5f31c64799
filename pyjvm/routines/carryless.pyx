# targets: avx512 aes
"""GHASH and the CRCs, which are both remainders of polynomials over the field of two elements."""

from routine_constants cimport CRC_FOLDS, CRC_TABLES

from pyjvm.routines.blocks cimport (
    BLOCK_SIZE, BLOCKS, each_block, each_pair, first_everywhere, high_times_high, low_times_high,
    low_times_low, reverse_blocks, store_block, swap_halves, xor_of_blocks,
)
from pyjvm.routines.scalars cimport unroll_next_loop
from pyjvm.routines.vectors cimport VECTOR_SIZE, Vector, each_long, load, load_first, store
from pyjvm.system.types cimport i32, i64, u8, u32, u64
from pyjvm.system.unaligned cimport loose_u64

cdef enum:
    BATCH = 4  # vectors
    BATCH_SIZE = BATCH * VECTOR_SIZE
    BATCH_BLOCKS = BATCH * BLOCKS
    SLICES = 8  # tables of a CRC, for as many bytes at once
    FOLD_DISTANCES = 17  # in blocks, from none

cdef struct Product:
    Vector low, middle, high


cdef inline u64 ghash_polynomial() noexcept nogil:
    return 0xC200000000000000UL


cdef inline void add_product(Product* total, Vector a, Vector b) noexcept nogil:
    total.low ^= low_times_low(a, b)
    total.middle ^= low_times_high(a, b) ^ low_times_high(b, a)
    total.high ^= high_times_high(a, b)


cdef inline Product no_product() noexcept nogil:
    cdef Product zero
    zero.low = zero.middle = zero.high = each_long(0)
    return zero


cdef inline Vector reduced(Product product) noexcept nogil:
    """Divides by x^128 modulo the polynomial of POLYVAL, a half at a time."""
    cdef Vector polynomial = each_long(ghash_polynomial())
    cdef Vector middle = (
        product.middle ^ swap_halves(product.low) ^ low_times_low(product.low, polynomial))
    return product.high ^ swap_halves(middle) ^ low_times_low(middle, polynomial)


cdef inline Vector times(Vector a, Vector b) noexcept nogil:
    cdef Product product = no_product()
    add_product(&product, a, b)
    return reduced(product)


cdef Vector ghash_batches(Vector state, Vector key, const u8* data, i64 batches) noexcept nogil:
    """Multiplies each block by its own power of the key, to reduce only once for a batch."""
    cdef u8 powers[BATCH_SIZE]
    cdef Vector power = key, blocks
    cdef Product total
    cdef i64 i
    for i in range(1, BATCH_BLOCKS + 1):
        store_block(&powers[BATCH_SIZE - i * BLOCK_SIZE], power)
        power = times(power, key)
    state = load_first(&state, BLOCK_SIZE)
    while batches:
        total = no_product()
        unroll_next_loop()
        for i in range(BATCH - 1, -1, -1):
            blocks = reverse_blocks(load(data + i * VECTOR_SIZE))
            add_product(&total, blocks if i else blocks ^ state, load(&powers[i * VECTOR_SIZE]))
        state = xor_of_blocks(reduced(total))
        data += <i64>BATCH_SIZE
        batches -= 1
    return first_everywhere(state)


cdef public void ghash(const u8* data, i32 blocks, u64* halves, const u64* subkey) noexcept nogil:
    """Computed as POLYVAL: RFC 8452, appendix A. The JDK keeps the high half of a number first."""
    cdef u64 carry = <u64>(<i64>subkey[0] >> 63)
    cdef Vector key = each_pair(
        subkey[1] << 1 ^ carry & 1, (subkey[0] << 1 | subkey[1] >> 63) ^ carry & ghash_polynomial())
    cdef Vector state = swap_halves(each_block(halves))
    cdef i64 i, batches = blocks // BATCH_BLOCKS
    if batches:
        state = ghash_batches(state, key, data, batches)
    for i in range(batches * BATCH_BLOCKS, blocks):
        state = times(state ^ reverse_blocks(each_block(data + i * BLOCK_SIZE)), key)
    store_block(halves, swap_halves(state))


cdef inline u32 crc_by_tables(int kind, u32 crc, const u8* data, i64 size) noexcept nogil:
    cdef const u32* tables = &CRC_TABLES[kind * SLICES * 256]
    cdef u64 word
    cdef i64 i, at = 0
    while size - at >= SLICES:
        word, crc = (<const loose_u64*>(data + at))[0] ^ crc, 0
        unroll_next_loop()
        for i in range(SLICES):
            crc ^= tables[(SLICES - 1 - i) * 256 + <u8>(word >> 8 * i)]
        at += SLICES
    for i in range(at, size):
        crc = crc >> 8 ^ tables[<u8>crc ^ data[i]]
    return crc


cdef inline Vector fold(int kind, Vector earlier, int vectors) noexcept nogil:
    """What counts the same as `earlier`, but lies that many vectors further on."""
    cdef Vector factors = each_block(&CRC_FOLDS[2 * (kind * FOLD_DISTANCES + vectors * BLOCKS)])
    return low_times_low(earlier, factors) ^ high_times_high(earlier, factors)


cdef public u32 update_crc(int kind, u32 crc, const u8* data, i32 size) noexcept nogil:
    """Kind 0 is CRC-32 and 1 is CRC-32C. Inverting the register is left to the caller."""
    cdef Vector sums[BATCH]
    cdef i64 i, at = BATCH_SIZE
    if size < BATCH_SIZE:
        return crc_by_tables(kind, crc, data, size)
    for i in range(BATCH):
        sums[i] = load(data + i * VECTOR_SIZE)
    sums[0] ^= load_first(&crc, sizeof(crc))
    while size - at >= BATCH_SIZE:
        unroll_next_loop()
        for i in range(BATCH):
            sums[i] = fold(kind, sums[i], BATCH) ^ load(data + at + i * VECTOR_SIZE)
        at += BATCH_SIZE
    cdef Vector total = sums[0]
    for i in range(1, BATCH):
        total = fold(kind, total, 1) ^ sums[i]
    while size - at >= VECTOR_SIZE:
        total = fold(kind, total, 1) ^ load(data + at)
        at += VECTOR_SIZE
    cdef u8 folded[VECTOR_SIZE]
    store(folded, total)
    return crc_by_tables(kind, crc_by_tables(kind, 0, folded, VECTOR_SIZE), data + at, size - at)


cdef public u32 update_crc_by_byte(u32 crc, u8 byte) noexcept nogil:
    return crc_by_tables(0, crc, &byte, 1)
