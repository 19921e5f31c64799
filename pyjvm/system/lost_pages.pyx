"""Linux can map a shared page a second time, and later move that copy back over the cover."""

from posix.mman cimport MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, PROT_READ, PROT_WRITE

from pyjvm.system.memory cimport getpagesize

cdef extern from "<sys/mman.h>" nogil:
    """
    #include <sys/syscall.h>
    enum { MOST_COVERS = 8 }; /* a copy of memory may be using four pages at once */
    static __thread struct Cover { void *page, *original; } covers[MOST_COVERS];
    static __thread unsigned covers_made;
    """
    enum: MOST_COVERS, MREMAP_FIXED, MREMAP_MAYMOVE, SYS_mmap
    struct Cover:
        void* page
        void* original
    Cover* covers
    unsigned covers_made
    void* mremap(void* address, size_t old_size, size_t new_size, int flags, ...)

cdef extern from "<unistd.h>" nogil:
    long syscall(long number, ...)


cdef void uncover(Cover* cover) noexcept nogil:
    cdef size_t size = getpagesize()
    if cover.page:
        mremap(cover.original, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, cover.page)
        cover.page = NULL


cdef public bint cover_lost_page(void* address) noexcept nogil:
    global covers_made
    cdef size_t size = getpagesize()
    cdef Cover* cover = &covers[covers_made % <unsigned>MOST_COVERS]
    cdef void* page = <void*>(<size_t>address & -size)
    uncover(cover)
    cover.original = mremap(page, 0, size, MREMAP_MAYMOVE)
    if cover.original == MAP_FAILED:
        return False
    cover.page = page
    covers_made += 1
    # Not by mmap, which would enter the page in the VM's ledger.
    return <long>page == syscall(
        SYS_mmap, page, size, <long>(PROT_READ | PROT_WRITE),
        <long>(MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED), -1L, 0L)


cdef public void uncover_lost_pages() noexcept nogil:
    cdef int i
    for i in range(MOST_COVERS):
        uncover(&covers[i])
