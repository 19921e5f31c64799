"""A hash that runs at the speed of memory. It tells accidents apart; it is not cryptographic."""

from pyjvm.system.types cimport u64

cdef public struct Digest:
    u64 low
    u64 high

cdef extern Digest digest_of(Digest seed, const void* data, size_t size) noexcept nogil
# Differs for each build of pyjvm, wherever that is installed.
cdef extern Digest build_digest() noexcept nogil


cdef inline Digest digest_with(Digest seed, u64 number) noexcept nogil:
    return digest_of(seed, &number, sizeof(number))
