# targets: avx512 aes
"""AES (FIPS 197) and its modes (SP 800-38A), on the state of the JDK's cipher objects."""

from libc.string cimport strcmp

from pyjvm.heap.layout cimport Object, array_data, array_length
from pyjvm.routines.blocks cimport (
    BLOCK_SIZE, BLOCKS, aes_inverse_round, aes_last_inverse_round, aes_last_round, aes_round,
    block_numbers, each_block, each_pair, reverse_blocks, reverse_each_word, shift_in, store_block,
)
from pyjvm.routines.fields cimport (
    AES_KEYS, CBC_PREVIOUS, CTR_COUNTER, CTR_KEY_STREAM, CTR_USED, MODE_CIPHER, elements_in,
    number_in, object_in,
)
from pyjvm.routines.scalars cimport reverse_bytes, u128, unroll_next_loop
from pyjvm.routines.vectors cimport VECTOR_SIZE, Vector, add_longs, load_first, store_first
from pyjvm.runtime.model cimport Thread, class_of
from pyjvm.system.types cimport i32, i64, u8, u32, u64

cdef enum:
    MOST_KEYS = 15
    BATCH = 8  # vectors, whose rounds overlap in time

cdef enum Mode:
    ECB_ENCRYPT
    ECB_DECRYPT
    CBC_DECRYPT
    COUNTER

cdef struct Schedule:
    Vector keys[MOST_KEYS]
    int rounds


cdef inline Object* cipher_of(Thread* thread, Object* mode) noexcept nogil:
    return object_in(thread, mode, MODE_CIPHER, "embeddedCipher")


cdef public bint uses_aes(Thread* thread, Object* mode) noexcept nogil:
    return strcmp(class_of(cipher_of(thread, mode)).name, "com/sun/crypto/provider/AESCrypt") == 0


cdef inline void read_keys(
    Thread* thread, Object* cipher, bint decrypts, Schedule* schedule
) noexcept nogil:
    """The JDK keeps big-endian words, and for decryption has the last round's key first."""
    cdef Object* array = object_in(thread, cipher, AES_KEYS, "K")
    cdef const u32* words = <u32*>array_data(array)
    cdef int i, count = array_length(array) // 4
    schedule.rounds = count - 1
    for i in range(count):
        schedule.keys[schedule.rounds if decrypts and i == 0 else i - decrypts] = (
            reverse_each_word(each_block(words + 4 * i)))


cdef inline void run_rounds(
    const Schedule* schedule, bint decrypts, Vector* data, int count
) noexcept nogil:
    cdef int i, number
    cdef Vector key = schedule.keys[0]
    unroll_next_loop()
    for i in range(count):
        data[i] ^= key
    for number in range(1, schedule.rounds):
        key = schedule.keys[number]
        unroll_next_loop()
        for i in range(count):
            data[i] = aes_inverse_round(data[i], key) if decrypts else aes_round(data[i], key)
    key = schedule.keys[schedule.rounds]
    unroll_next_loop()
    for i in range(count):
        data[i] = aes_last_inverse_round(data[i], key) if decrypts else aes_last_round(data[i], key)


cdef inline void run_batch(
    const Schedule* schedule, Mode mode, Vector* chain, const u8* source, u8* target, int count,
    i64 size,
) noexcept nogil:
    """For `count` vectors of `size` bytes. `chain` is the next counters, or the last input."""
    cdef Vector data[BATCH]
    cdef Vector given
    cdef int i
    unroll_next_loop()
    for i in range(count):
        if mode == COUNTER:
            data[i] = reverse_blocks(chain[0])
            chain[0] = add_longs(chain[0], each_pair(BLOCKS, 0))
        else:
            data[i] = load_first(source + i * VECTOR_SIZE, size)
    run_rounds(schedule, mode == ECB_DECRYPT or mode == CBC_DECRYPT, data, count)
    unroll_next_loop()
    for i in range(count):
        given = load_first(source + i * VECTOR_SIZE, size)
        if mode == COUNTER:
            data[i] ^= given
        elif mode == CBC_DECRYPT:
            data[i] ^= shift_in(chain[0], given)
            chain[0] = given
        store_first(target + i * VECTOR_SIZE, data[i], size)


cdef inline void run_mode(
    const Schedule* schedule, Mode mode, Vector chain, const u8* source, u8* target, i64 size
) noexcept nogil:
    cdef i64 at = 0
    while size - at >= BATCH * VECTOR_SIZE:
        run_batch(schedule, mode, &chain, source + at, target + at, BATCH, VECTOR_SIZE)
        at += BATCH * VECTOR_SIZE
    while at < size:
        run_batch(
            schedule, mode, &chain, source + at, target + at, 1, min(size - at, <i64>VECTOR_SIZE))
        at += VECTOR_SIZE


cdef inline void run_block(
    const Schedule* schedule, bint decrypts, const u8* source, u8* target
) noexcept nogil:
    cdef Vector block = each_block(source)
    run_rounds(schedule, decrypts, &block, 1)
    store_block(target, block)


cdef public void aes_block(
    Thread* thread, Object* cipher, bint decrypts, const u8* source, u8* target
) noexcept nogil:
    cdef Schedule schedule
    read_keys(thread, cipher, decrypts, &schedule)
    run_block(&schedule, decrypts, source, target)


cdef public i32 ecb_encrypt(
    Thread* thread, Object* mode, const u8* source, u8* target, i32 size
) noexcept nogil:
    cdef Schedule schedule
    read_keys(thread, cipher_of(thread, mode), False, &schedule)
    run_mode(&schedule, ECB_ENCRYPT, each_pair(0, 0), source, target, size)
    return size


cdef public i32 ecb_decrypt(
    Thread* thread, Object* mode, const u8* source, u8* target, i32 size
) noexcept nogil:
    cdef Schedule schedule
    read_keys(thread, cipher_of(thread, mode), True, &schedule)
    run_mode(&schedule, ECB_DECRYPT, each_pair(0, 0), source, target, size)
    return size


cdef public i32 cbc_encrypt(
    Thread* thread, Object* mode, const u8* source, u8* target, i32 size
) noexcept nogil:
    cdef Schedule schedule
    read_keys(thread, cipher_of(thread, mode), False, &schedule)
    cdef void* previous = elements_in(thread, mode, CBC_PREVIOUS, "r")
    cdef Vector block = each_block(previous)
    cdef i64 i
    for i in range(size // BLOCK_SIZE):
        block ^= each_block(source + i * BLOCK_SIZE)
        run_rounds(&schedule, False, &block, 1)
        store_block(target + i * BLOCK_SIZE, block)
    store_block(previous, block)
    return size


cdef public i32 cbc_decrypt(
    Thread* thread, Object* mode, const u8* source, u8* target, i32 size
) noexcept nogil:
    cdef Schedule schedule
    read_keys(thread, cipher_of(thread, mode), True, &schedule)
    cdef void* previous = elements_in(thread, mode, CBC_PREVIOUS, "r")
    cdef Vector chain = each_block(previous)
    if size:
        store_block(previous, each_block(source + size - <i64>BLOCK_SIZE))
    run_mode(&schedule, CBC_DECRYPT, chain, source, target, size)
    return size


cdef void count_blocks(
    const Schedule* schedule, u64* counter, const u8* source, u8* target, u64 blocks
) noexcept nogil:
    """The counter is big-endian. The vectors count in its low half, so a run ends if that wraps."""
    cdef u128 number = <u128>reverse_bytes(counter[0]) << 64 | reverse_bytes(counter[1])
    cdef u64 run
    cdef Vector counters
    while blocks:
        run = min(blocks - 1, ~<u64>number) + 1
        counters = add_longs(each_pair(number, number >> 64), block_numbers())
        run_mode(schedule, COUNTER, counters, source, target, run * BLOCK_SIZE)
        source += run * BLOCK_SIZE
        target += run * BLOCK_SIZE
        number += run
        blocks -= run
    counter[0], counter[1] = reverse_bytes(number >> 64), reverse_bytes(number)


cdef inline i32 use_key_stream(
    const u8* stream, i32* used, const u8* source, u8* target, i32 size
) noexcept nogil:
    cdef i32 start = min(<u32>used[0], <u32>BLOCK_SIZE), i
    size = min(size, BLOCK_SIZE - start)
    for i in range(size):
        target[i] = source[i] ^ stream[start + i]
    used[0] = start + size
    return size


cdef public i32 ctr_crypt(
    Thread* thread, Object* mode, const u8* source, u8* target, i32 size
) noexcept nogil:
    cdef u64* counter = <u64*>elements_in(thread, mode, CTR_COUNTER, "counter")
    cdef u8* stream = <u8*>elements_in(thread, mode, CTR_KEY_STREAM, "encryptedCounter")
    cdef i32* used = <i32*>number_in(thread, mode, CTR_USED, "used")
    cdef Schedule schedule
    read_keys(thread, cipher_of(thread, mode), False, &schedule)
    cdef i32 at = use_key_stream(stream, used, source, target, size)
    count_blocks(&schedule, counter, source + at, target + at, (size - at) // BLOCK_SIZE)
    at = size - (size - at) % BLOCK_SIZE
    if at < size:
        store_block(stream, each_pair(0, 0))
        count_blocks(&schedule, counter, stream, stream, 1)
        used[0] = 0
        use_key_stream(stream, used, source + at, target + at, size - at)
    return size
