"""Bounds the cache."""

from pyjvm.system.types cimport u64

# Each removes the files that were used longest ago, until at most `limit` bytes are left.
cdef extern void trim_cache(const char* cache, u64 limit) noexcept nogil
cdef extern void trim_folder(const char* path, u64 limit) noexcept nogil
