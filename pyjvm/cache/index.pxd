"""Finds entries in the file that cache/index.py writes, without a system call."""

from pyjvm.cache.store cimport Mapping
from pyjvm.system.types cimport u64

# Maps the folder's index, in place of what `index` was.
cdef extern void open_index(Mapping* index, const char* folder) noexcept nogil
# It is aligned to 8 bytes, and valid as long as the mapping is. NULL with a size of 0 if there is
# none; NULL with another size if it is damaged, or newer than the mapping.
cdef extern const char* find_entry(const Mapping* index, u64 key, size_t* size) noexcept nogil
