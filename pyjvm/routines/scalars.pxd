"""Operations on words that Cython has no operator for."""

from pyjvm.system.types cimport u32, u64

cdef extern from * nogil:
    """
    #define finished(value) ({ unsigned v_ = (value); __asm__("" : "+r"(v_)); v_; })
    """
    ctypedef unsigned long long u128 "unsigned __int128"
    ctypedef long long i128 "__int128"
    int trailing_zeros "__builtin_ctzl"(u64 value)
    int leading_zeros "__builtin_clzl"(u64 value)
    u64 reverse_bytes "__builtin_bswap64"(u64 value)
    # The same value. The compiler cannot regroup its terms with those that are added later.
    u32 finished(u32 value)
    # The build turns this into a pragma that unrolls the next `for` completely.
    void unroll_next_loop()


cdef inline u32 rotate_word(u32 value, int left) noexcept nogil:
    return value << (left & 31) | value >> (-left & 31)


cdef inline u64 rotate_long(u64 value, int left) noexcept nogil:
    return value << (left & 63) | value >> (-left & 63)
