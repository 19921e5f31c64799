"""RLIMIT_AS."""

from posix.mman cimport MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_NONE, mmap, munmap
from posix.resource cimport RLIM_INFINITY, RLIMIT_AS, getrlimit, rlimit

cdef enum:
    HEADROOM = 96 << 20  # more than malloc takes for a new thread

cdef u64 known_limit


cdef public u64 address_space_limit() noexcept nogil:
    global known_limit
    cdef rlimit limit
    if known_limit == 0:
        getrlimit(RLIMIT_AS, &limit)
        known_limit = limit.rlim_cur
    return known_limit


cdef public bint can_spare_address_space(size_t size) noexcept nogil:
    if address_space_limit() == <u64>RLIM_INFINITY:
        return True
    cdef void* trial = mmap(NULL, size + HEADROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    return trial != MAP_FAILED and munmap(trial, size + HEADROOM) == 0
