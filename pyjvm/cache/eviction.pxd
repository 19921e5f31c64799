"""Bounds a folder of the cache from inside a VM, where Python cannot be called."""

from pyjvm.system.types cimport u64

# Removes the files that were used longest ago, until at most `limit` bytes are left.
cdef extern void trim_folder(const char* path, u64 limit) noexcept nogil
