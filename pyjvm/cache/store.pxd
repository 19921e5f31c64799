"""The cache's folders and sealed files, as cache/store.py has them."""

from posix.stat cimport struct_stat

from pyjvm.cache.digest cimport Digest, digest_of
from pyjvm.system.types cimport u64

cdef extern from "<limits.h>":
    enum: PATH_MAX

cdef public struct Mapping:
    const char* start  # NULL if there is none
    size_t size

# Whether the file or folder belongs to this user or to root, and nobody else can write to it.
cdef extern bint is_trusted_file(const struct_stat* status) noexcept nogil
# Creates the folder if need be. False unless it is trusted, and so is the one that it is in.
cdef extern bint open_store(char* folder) noexcept nogil
# All of a trusted file, read-only.
cdef extern Mapping map_trusted(const char* folder, const char* name) noexcept nogil
cdef extern void unmap_file(Mapping mapping) noexcept nogil
# The size of its contents; 0 if the file is missing or damaged.
cdef extern size_t check_sealed(const char* name, Mapping mapping) noexcept nogil
# A copy of the contents, which the caller frees; NULL if there are none.
cdef extern char* read_sealed(const char* folder, const char* name, size_t* size) noexcept nogil
# Like write, for a file that will be mapped. False unless all was written.
cdef extern bint write_in_pieces(int descriptor, const void* data, size_t size) noexcept nogil
# Replaces the file, whole or not at all.
cdef extern bint write_sealed(
    const char* folder, const char* name, const char* contents, size_t size
) noexcept nogil


cdef inline u64 extend_key(u64 key, const void* data, size_t size) noexcept nogil:
    """Adds bytes to a key or a checksum."""
    return digest_of(Digest(key, 0), data, size).low
