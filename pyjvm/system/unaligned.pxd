"""Words at any address. Of other types, a C compiler may assume that they are aligned."""

cdef extern from "unaligned.h" nogil:
    ctypedef unsigned short loose_u16
    ctypedef unsigned int loose_u32
    ctypedef unsigned long loose_u64
