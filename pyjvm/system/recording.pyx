"""Memory is struck out before it is released, since another thread may get its address at once."""

from libc.string cimport strlen
from posix.mman cimport MAP_FAILED

from pyjvm.system.ledger cimport HEAP_BLOCK, MAPPING, current_ledger, forget_memory, record_memory

cdef extern from "<sys/mman.h>" nogil:
    """
    #define ORIGINAL(name) extern __typeof__(name) __real_##name;
    ORIGINAL(malloc) ORIGINAL(calloc) ORIGINAL(realloc) ORIGINAL(strdup) ORIGINAL(free)
    ORIGINAL(mmap64) ORIGINAL(munmap)
    """
    void* malloc "__real_malloc"(size_t size)
    void* calloc "__real_calloc"(size_t count, size_t size)
    void* realloc "__real_realloc"(void* memory, size_t size)
    char* strdup "__real_strdup"(const char* text)
    void free "__real_free"(void* memory)
    void* mmap "__real_mmap64"(
        void* address, size_t size, int protection, int flags, int descriptor, long offset)
    int munmap "__real_munmap"(void* address, size_t size)


cdef inline void* recorded(void* memory, size_t size) noexcept nogil:
    record_memory(current_ledger(), HEAP_BLOCK, memory, size)
    return memory


cdef public void* recorded_malloc "__wrap_malloc"(size_t size) noexcept nogil:
    return recorded(malloc(size), size)


cdef public void* recorded_calloc "__wrap_calloc"(size_t count, size_t size) noexcept nogil:
    return recorded(calloc(count, size), count * size)


cdef public char* recorded_strdup "__wrap_strdup"(const char* text) noexcept nogil:
    return <char*>recorded(strdup(text), strlen(text) + 1)


cdef public void* recorded_realloc "__wrap_realloc"(void* memory, size_t size) noexcept nogil:
    """A block stays in its ledger, or in none."""
    cdef void* ledger = forget_memory(memory) if memory else current_ledger()
    cdef void* moved = realloc(memory, size)
    record_memory(ledger, HEAP_BLOCK, moved, size)
    return moved


cdef public void recorded_free "__wrap_free"(void* memory) noexcept nogil:
    forget_memory(memory)
    free(memory)


cdef public void* recorded_mmap "__wrap_mmap64"(
    void* address, size_t size, int protection, int flags, int descriptor, long offset
) noexcept nogil:
    cdef void* memory = mmap(address, size, protection, flags, descriptor, offset)
    if memory != MAP_FAILED:
        record_memory(current_ledger(), MAPPING, memory, size)
    return memory


cdef public int recorded_munmap "__wrap_munmap"(void* address, size_t size) noexcept nogil:
    """A mapping must be released as a whole."""
    forget_memory(address)
    return munmap(address, size)
