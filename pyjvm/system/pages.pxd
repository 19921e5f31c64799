"""Address space that costs nothing until it is touched."""

from posix.mman cimport (
    MADV_DONTNEED, MADV_HUGEPAGE, MADV_NOHUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE,
    MAP_PRIVATE, PROT_READ, PROT_WRITE, madvise, mmap, munmap,
)

from pyjvm.system.address_space cimport can_spare_address_space

cdef enum:
    HUGE_PAGE = 2 << 20
    POPULATE_WRITE = 23  # advice that Linux has had since 5.14, and not every libc names


cdef inline char* reserve_pages(size_t size) noexcept nogil:
    """Zeroed, or NULL. They are expected to be touched sparsely."""
    if not can_spare_address_space(size):
        return NULL
    cdef void* memory = mmap(
        NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
    if memory == MAP_FAILED:
        return NULL
    avoid_huge_pages(memory, size)
    return <char*>memory


cdef inline void release_pages(void* memory, size_t size) noexcept nogil:
    munmap(memory, size)


cdef inline void discard_pages(void* memory, size_t size) noexcept nogil:
    """Gives the memory back to the system. The pages stay usable: zeroes, or their file."""
    madvise(memory, size, MADV_DONTNEED)


cdef inline void prefer_huge_pages(void* memory, size_t size) noexcept nogil:
    madvise(memory, size, MADV_HUGEPAGE)


cdef inline void avoid_huge_pages(void* memory, size_t size) noexcept nogil:
    madvise(memory, size, MADV_NOHUGEPAGE)


cdef inline void populate_pages(void* memory, size_t size) noexcept nogil:
    """Takes all their faults in one go."""
    madvise(memory, size, POPULATE_WRITE)
