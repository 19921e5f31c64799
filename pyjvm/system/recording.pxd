"""The C library's allocators, made to keep the ledgers. The linker sends our own calls to them."""

cdef extern void* recorded_malloc "__wrap_malloc"(size_t size) noexcept nogil
cdef extern void* recorded_calloc "__wrap_calloc"(size_t count, size_t size) noexcept nogil
cdef extern void* recorded_realloc "__wrap_realloc"(void* memory, size_t size) noexcept nogil
cdef extern char* recorded_strdup "__wrap_strdup"(const char* text) noexcept nogil
cdef extern void recorded_free "__wrap_free"(void* memory) noexcept nogil
cdef extern void* recorded_mmap "__wrap_mmap64"(
    void* address, size_t size, int protection, int flags, int descriptor, long offset
) noexcept nogil
cdef extern int recorded_munmap "__wrap_munmap"(void* address, size_t size) noexcept nogil
