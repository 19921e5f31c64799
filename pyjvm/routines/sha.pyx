# targets: sha
"""One block of SHA-1 or SHA-256 (FIPS 180-4), with the processor's instructions for them."""

from routine_constants cimport SHA256_CONSTANTS

from pyjvm.heap.layout cimport Object
from pyjvm.routines.blocks cimport (
    BLOCK_SIZE, each_pair, high_halves, low_halves, reverse_blocks, reverse_each_word,
    reverse_word_order, sha1_add_e, sha1_rounds, sha1_schedule_end, sha1_schedule_start,
    sha256_rounds, sha256_schedule_end, sha256_schedule_start, swap_halves, words_after_first,
)
from pyjvm.routines.fields cimport SHA1_STATE, SHA256_STATE, elements_in
from pyjvm.routines.scalars cimport unroll_next_loop
from pyjvm.routines.vectors cimport Vector, lane, load, store
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport u8, u32, u64


cdef public void sha1_block(Thread* thread, Object* digest, const u8* block) noexcept nogil:
    cdef u32* state = <u32*>elements_in(thread, digest, SHA1_STATE, "state")
    cdef Vector start = reverse_word_order(load(state)), e = each_pair(0, <u64>state[4] << 32)
    cdef Vector abcd = start, earlier = start, words
    cdef Vector recent[4]
    cdef int i
    unroll_next_loop()
    for i in range(20):
        if i < 4:
            words = reverse_blocks(load(block + i * BLOCK_SIZE))
        else:
            words = sha1_schedule_start(recent[i % 4], recent[(i + 1) % 4]) ^ recent[(i + 2) % 4]
            words = sha1_schedule_end(words, recent[(i + 3) % 4])
        recent[i % 4] = words
        words = sha1_add_e(earlier, words) if i else words + e
        earlier, abcd = abcd, sha1_rounds(abcd, words, i // 5)
    store(state, reverse_word_order(abcd + start))
    state[4] = lane(sha1_add_e(earlier, e), 3)


cdef public void sha256_block(Thread* thread, Object* digest, const u8* block) noexcept nogil:
    cdef u32* state = <u32*>elements_in(thread, digest, SHA256_STATE, "state")
    cdef Vector abcd = reverse_word_order(load(state)), efgh = reverse_word_order(load(state + 4))
    cdef Vector abef = high_halves(efgh, abcd), cdgh = low_halves(efgh, abcd), words
    cdef Vector recent[4]
    cdef int i
    unroll_next_loop()
    for i in range(16):
        if i < 4:
            words = reverse_each_word(load(block + i * BLOCK_SIZE))
        else:
            words = sha256_schedule_start(recent[i % 4], recent[(i + 1) % 4])
            words += words_after_first(recent[(i + 2) % 4], recent[(i + 3) % 4])
            words = sha256_schedule_end(words, recent[(i + 3) % 4])
        recent[i % 4] = words
        words += load(&SHA256_CONSTANTS[4 * i])
        cdgh = sha256_rounds(cdgh, abef, words)
        abef = sha256_rounds(abef, cdgh, swap_halves(words))
    store(state, reverse_word_order(abcd + high_halves(cdgh, abef)))
    store(state + 4, reverse_word_order(efgh + low_halves(cdgh, abef)))
