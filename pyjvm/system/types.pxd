"""Fixed-width integers and branch hints."""

cdef extern from "types.h" nogil:
    ctypedef signed char i8
    ctypedef short i16
    ctypedef int i32
    ctypedef long i64
    ctypedef unsigned char u8
    ctypedef unsigned short u16
    ctypedef unsigned int u32
    ctypedef unsigned long u64
    bint LIKELY(bint condition)
    bint UNLIKELY(bint condition)
