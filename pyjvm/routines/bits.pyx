# targets: avx2
"""Integer's and Long's compress and expand."""

from pyjvm.system.types cimport u64

cdef extern from "immintrin.h" nogil:
    u64 _pext_u64(u64 value, u64 mask)
    u64 _pdep_u64(u64 value, u64 mask)


cdef public u64 compress_bits(u64 value, u64 mask) noexcept nogil:
    return _pext_u64(value, mask)


cdef public u64 expand_bits(u64 value, u64 mask) noexcept nogil:
    return _pdep_u64(value, mask)
