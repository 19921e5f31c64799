"""Memory outside the Java heap: the C heap, low addresses, and arenas for metadata."""

from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport u64

cdef extern from "memory.gen.h" nogil:
    # Ready to use when zeroed, and thread-safe. Its memory is low, so 32 bits can name it.
    ctypedef struct Arena:
        Lock lock
        char* top
        char* limit
        void* chunks
        u64 size

cdef extern from "<unistd.h>" nogil:
    int getpagesize()

# Prints the message and aborts. Only for states that no Java program can bring about.
cdef extern void fatal(const char* format, ...) noexcept nogil
# Zeroed C heap memory, never NULL: the process ends instead. Release it with free.
cdef extern void* allocate(size_t size) noexcept nogil
cdef extern void* reallocate(void* memory, size_t size) noexcept nogil
# 32 GB, or less where address space is limited.
cdef extern size_t low_end() noexcept nogil
# Zeroed pages from 4 GB to low_end, or NULL. The alignment is a power of two, a page or more.
# The free gaps of that range are the pool that all VMs of the process draw on.
cdef extern char* map_low(size_t size, size_t alignment) noexcept nogil
cdef extern void unmap_low(char* address, size_t size) noexcept nogil
# Backs an untouched range, of the size and alignment of a huge page, with memory.
cdef extern void populate_huge_page(char* page) noexcept nogil
# Zeroed, aligned to 8 bytes, never NULL.
cdef extern void* arena_allocate(Arena* arena, size_t size) noexcept nogil
cdef extern char* arena_copy_text(Arena* arena, const char* text, size_t length) noexcept nogil
cdef extern bint arena_contains(Arena* arena, const void* address) noexcept nogil
cdef extern void arena_release(Arena* arena) noexcept nogil


cdef inline size_t align_up(size_t size, size_t alignment) noexcept nogil:
    return (size + alignment - 1) & ~(alignment - 1)
