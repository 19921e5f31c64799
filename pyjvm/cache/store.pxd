"""Reads the files that cache/store.py writes, and makes the keys that name them."""

from pyjvm.system.types cimport u64

cdef extern from "<limits.h>":
    enum: PATH_MAX

# Creates the folder if need be. False unless it belongs to this user and only they can write to it.
cdef extern bint open_store(char* folder) noexcept nogil
# The contents, which the caller frees; NULL if the file is missing or damaged.
cdef extern char* read_sealed(const char* folder, const char* name, size_t* size) noexcept nogil
# Replaces the file, whole or not at all.
cdef extern bint write_sealed(
    const char* folder, const char* name, const char* contents, size_t size
) noexcept nogil
# The same, with a checksum of the caller's.
cdef extern bint write_with_seal(
    const char* folder, const char* name, const char* contents, size_t size, u64 seal
) noexcept nogil
# Adds bytes to a key.
cdef extern u64 extend_key(u64 key, const void* data, size_t size) noexcept nogil
