"""The files that private libraries are loaded from. Each function gives a handle of dlopen."""

from posix.stat cimport struct_stat

cdef extern from "<limits.h>":
    enum: PATH_MAX

# The copy kept at that path, or NULL unless it was made of `original` and is unchanged.
cdef extern void* open_kept_copy(const char* path, const struct_stat* original) noexcept nogil
# Writes such a copy. NULL if that fails.
cdef extern void* open_new_copy(
    const char* path, const struct_stat* original, const void* data
) noexcept nogil
# From a file in memory. NULL if that fails; then dlerror, or else errno, says why.
cdef extern void* open_from_memory(
    const char* name, const void* data, size_t size, int mode
) noexcept nogil
# False if ld.so keeps it loaded.
cdef extern bint close_copy(void* handle) noexcept nogil
