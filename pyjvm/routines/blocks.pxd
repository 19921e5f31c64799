"""Vectors as one block of 16 bytes or, with AVX-512, four. Operations work on each block."""

from pyjvm.routines.vectors cimport Vector
from pyjvm.system.types cimport u64

cdef extern from "pyjvm/routines/blocks.h" nogil:
    enum:
        BLOCK_SIZE
        BLOCKS

    Vector each_pair(u64 low, u64 high)
    Vector each_block(const void* source)
    void store_block(void* target, Vector a)  # the first

    # These work across blocks.
    Vector block_numbers()  # in the low halves
    Vector first_everywhere(Vector a)
    Vector shift_in(Vector earlier, Vector a)  # the last block of `earlier`, then those of `a`
    Vector xor_of_blocks(Vector a)  # in the first; the others are zero
    Vector permute_bytes(Vector a, Vector order)

    Vector reverse_blocks(Vector a)
    Vector reverse_each_word(Vector a)
    Vector reverse_word_order(Vector a)
    Vector swap_halves(Vector a)
    Vector low_halves(Vector a, Vector b)
    Vector high_halves(Vector a, Vector b)
    Vector words_after_first(Vector a, Vector b)  # three of `a`, and one of `b`

    # Products of halves, without carries.
    Vector low_times_low(Vector a, Vector b)
    Vector low_times_high(Vector a, Vector b)
    Vector high_times_high(Vector a, Vector b)

    Vector aes_round(Vector a, Vector key)
    Vector aes_last_round(Vector a, Vector key)
    Vector aes_inverse_round(Vector a, Vector key)
    Vector aes_last_inverse_round(Vector a, Vector key)

    # For the target `sha` only.
    Vector sha1_schedule_start(Vector a, Vector b)
    Vector sha1_schedule_end(Vector a, Vector b)
    Vector sha1_add_e(Vector earlier, Vector words)
    Vector sha1_rounds(Vector abcd, Vector words, int stage)  # four
    Vector sha256_schedule_start(Vector a, Vector b)
    Vector sha256_schedule_end(Vector a, Vector b)
    Vector sha256_rounds(Vector cdgh, Vector abef, Vector words)  # two
