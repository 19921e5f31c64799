"""Vectors of 16, 32 or 64 bytes, by the target. Operators work on lanes of 32 bits.

A unit is 16 bits and a word 32. A comparison sets each lane to all ones or all zeros.
"""

from pyjvm.system.types cimport i8, u16, u32, u64

cdef extern from "pyjvm/routines/vectors.h" nogil:
    ctypedef unsigned long long Vector "Words"
    enum:
        VECTOR_SIZE
        UNIT_LANES
        LANES

    Vector each_byte(i8 value)
    Vector each_unit(u16 value)
    Vector each_word(u32 value)
    Vector each_long(u64 value)
    u32 lane(Vector a, int index)

    Vector load(const void* source)
    void store(void* target, Vector a)
    # For any size up to VECTOR_SIZE. The other lanes are zero.
    Vector load_first(const void* source, u64 size)
    void store_first(void* target, Vector a, u64 size)
    # Faster, for a whole, a half or a quarter. The other lanes hold anything.
    Vector load_part(const void* source, u64 size)

    Vector add_bytes(Vector a, Vector b)
    Vector add_longs(Vector a, Vector b)
    Vector equal_bytes(Vector a, Vector b)
    Vector equal_units(Vector a, Vector b)
    Vector bytes_above(Vector a, i8 bound)  # signed
    Vector shift_signed(Vector a, int bits)
    Vector interleave(Vector a, Vector b, int half)  # the words of that half of each, in turn
    u32 sum_of_lanes(Vector a)
    u64 sign_bits(Vector a)  # one for each byte
    u64 low_bits(u64 count)

    # These widen the first lanes, with zeros.
    Vector bytes_to_units(Vector a)
    Vector bytes_to_words(Vector a)
    Vector units_to_words(Vector a)
    # Into the first half. A unit above 255 gives anything.
    Vector units_to_bytes(Vector a)
