"""Memory outside the Java heap, on Linux."""

from libc.errno cimport EEXIST, errno
from libc.stdio cimport FILE, fprintf, fputs, stderr
from libc.stdlib cimport abort, calloc, realloc
from libc.string cimport memcpy
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap,
)
from posix.unistd cimport _exit

from pyjvm.system.address_space cimport address_space_limit
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.pages cimport HUGE_PAGE, avoid_huge_pages, populate_pages, prefer_huge_pages
from pyjvm.system.poisoning cimport RED_ZONE, poison
from pyjvm.system.types cimport i64
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from "<stdio.h>" nogil:
    int vfprintf(FILE* stream, const char* format, va_list arguments)

cdef extern from "<sys/mman.h>" nogil:
    """
    /* Above 4 GB no int in a frame looks like a reference. */
    #define LOW_START ((size_t)4 << 30)
    #define LOW_END ((size_t)32 << 30)
    """
    const size_t LOW_START, LOW_END
    enum: MAP_FIXED_NOREPLACE

cdef struct Chunk:
    Chunk* next
    size_t size

cdef enum:
    SEARCH_STEP = 1 << 20
    STALL_NANOS = 1500000  # more than it takes to back a huge page's worth of small ones
    FIRST_DETOUR = 4  # in huge pages; it doubles with each stall
    MOST_DETOURS = 3

# Where the next search for a gap starts. Only a hint: the kernel settles any race.
cdef size_t search_from
# What populate_huge_page has learnt of the machine. Hints too.
cdef int detours, detour_pages


cdef public void fatal(const char* format, ...) noexcept nogil:
    cdef va_list arguments
    fputs("pyjvm: fatal error: ", stderr)
    va_start(arguments, format)
    vfprintf(stderr, format, arguments)
    va_end(arguments)
    fputs("\n", stderr)
    abort()


cdef void* checked(void* memory, size_t size) noexcept nogil:
    if memory == NULL:
        fprintf(stderr, "pyjvm: the system has no memory left for %zu bytes of VM data\n", size)
        _exit(1)
    return memory


cdef public void* allocate(size_t size) noexcept nogil:
    return checked(calloc(1, max(size, 1)), size)


cdef public void* reallocate(void* memory, size_t size) noexcept nogil:
    return checked(realloc(memory, max(size, 1)), size)


cdef public size_t low_end() noexcept nogil:
    """The heap's tables grow with it. Twice the limit allows for gaps that are too small."""
    cdef size_t limit = align_up(min(address_space_limit(), LOW_END), HUGE_PAGE)
    return min(LOW_START + 2 * limit, LOW_END)


cdef char* map_first_gap(size_t start, size_t size, size_t alignment) noexcept nogil:
    global search_from
    cdef int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE
    cdef size_t address = align_up(start, alignment)
    while size <= low_end() and address <= low_end() - size:
        if mmap(<void*>address, size, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED:
            search_from = address + size
            return <char*>address
        if errno != EEXIST:
            break
        address = align_up(address + SEARCH_STEP, alignment)
    return NULL


cdef public char* map_low(size_t size, size_t alignment) noexcept nogil:
    cdef char* memory = map_first_gap(max(search_from, LOW_START), size, alignment)
    return memory if memory else map_first_gap(LOW_START, size, alignment)


cdef public void unmap_low(char* address, size_t size) noexcept nogil:
    munmap(address, size)


cdef public void populate_huge_page(char* page) noexcept nogil:
    """A huge page is far cheaper than small ones, unless the kernel must first compact memory or
    get it back from a hypervisor. After such a stall the next few ranges get small pages, which
    the kernel may merge later.
    """
    global detours, detour_pages
    cdef i64 start = monotonic_nanos()
    if detour_pages > 0:
        detour_pages -= 1
        avoid_huge_pages(page, HUGE_PAGE)
        populate_pages(page, HUGE_PAGE)
        prefer_huge_pages(page, HUGE_PAGE)
        return
    populate_pages(page, HUGE_PAGE)
    if monotonic_nanos() - start > STALL_NANOS and detours < MOST_DETOURS:
        detour_pages = FIRST_DETOUR << detours
        detours += 1


cdef void add_chunk(Arena* arena, size_t needed) noexcept nogil:
    """Chunks double, so that a loader with one small class costs one page.

    They soon fill, and faults for single pages would be a good part of the cost of loading.
    """
    cdef size_t page = HUGE_PAGE if arena.size >= HUGE_PAGE // 2 else getpagesize()
    cdef size_t size = max(needed + sizeof(Chunk), min(arena.size, <size_t>HUGE_PAGE))
    size = align_up(size, page)
    cdef Chunk* chunk = <Chunk*>checked(map_low(size, page), size)
    if page == HUGE_PAGE:
        prefer_huge_pages(chunk, size)
        populate_huge_page(<char*>chunk)
    else:
        populate_pages(chunk, size)
    chunk.next = <Chunk*>arena.chunks
    chunk.size = size
    arena.chunks = chunk
    arena.size += size
    arena.top = <char*>(chunk + 1)
    arena.limit = <char*>chunk + size


cdef public void* arena_allocate(Arena* arena, size_t size) noexcept nogil:
    cdef size_t room = align_up(max(size, 1), 8) + RED_ZONE
    lock_acquire(&arena.lock)
    if room > <size_t>(arena.limit - arena.top):
        add_chunk(arena, room)
    cdef char* memory = arena.top
    arena.top += room
    lock_release(&arena.lock)
    poison(memory + size, room - size)
    return memory


cdef public char* arena_copy_text(Arena* arena, const char* text, size_t length) noexcept nogil:
    return <char*>memcpy(arena_allocate(arena, length + 1), text, length)


cdef public bint arena_contains(Arena* arena, const void* address) noexcept nogil:
    cdef Chunk* chunk = <Chunk*>arena.chunks
    while chunk and <size_t>address - <size_t>chunk >= chunk.size:
        chunk = chunk.next
    return chunk != NULL


cdef public void arena_release(Arena* arena) noexcept nogil:
    cdef Chunk* chunk
    while arena.chunks:
        chunk = <Chunk*>arena.chunks
        arena.chunks = chunk.next
        unmap_low(<char*>chunk, chunk.size)
    arena.top = arena.limit = NULL
    arena.size = 0
