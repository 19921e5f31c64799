"""Executable memory on Linux: a view of an anonymous file, which is written through pwrite."""

from libc.stdlib cimport qsort
from libc.string cimport memcpy
from posix.fcntl cimport O_CLOEXEC, O_WRONLY, open
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_EXEC,
    PROT_NONE, PROT_READ, PROT_WRITE, mmap, mprotect,
)
from posix.resource cimport RLIMIT_FSIZE, getrlimit, rlimit
from posix.unistd cimport close, ftruncate, pwrite

from pyjvm.system.buffer cimport buffer_append
from pyjvm.system.ledger cimport forget_descriptor, record_descriptor
from pyjvm.system.memory cimport align_up, getpagesize

cdef extern from "<sys/mman.h>" nogil:
    enum: MFD_CLOEXEC
    int memfd_create(const char* name, unsigned int flags)

cdef enum:
    CAPACITY = 120 << 20  # within the reach of an aarch64 jump
    CODE_ALIGNMENT = 16
    DEAD_SHARE = 4  # dead code is worth a new file once it is this part of all

cdef struct Piece:
    u32 start
    u32 end
    void* owner  # NULL once it is dead


cdef inline Piece* piece_at(const CodeSpace* space, u32 index) noexcept nogil:
    return <Piece*>space.pieces.data + index


cdef inline u32 piece_count(const CodeSpace* space) noexcept nogil:
    return space.pieces.length // sizeof(Piece)


cdef int compare_pieces(const void* first, const void* second) noexcept nogil:
    return <int>(<const Piece*>first).start - <int>(<const Piece*>second).start


cdef void settle_pieces(CodeSpace* space) noexcept nogil:
    """Makes room of the dead ones."""
    cdef u32 kept = 0, i
    for i in range(piece_count(space)):
        if piece_at(space, i).owner:
            piece_at(space, kept)[0] = piece_at(space, i)[0]
            kept += 1
    if kept:
        qsort(space.pieces.data, kept, sizeof(Piece), compare_pieces)
    space.pieces.length = kept * sizeof(Piece)
    space.settled = kept
    space.used -= space.dead
    space.dead = space.next = space.ahead = 0


cdef bint copy_range(const CodeSpace* space, int descriptor, u32 start, u32 end) noexcept nogil:
    return pwrite(descriptor, <char*>space.base + start, end - start, start) == end - start


cdef bint copy_pieces(const CodeSpace* space, int descriptor) noexcept nogil:
    """Each run of live neighbours takes one write."""
    cdef u32 start = 0, end = 0, i
    cdef const Piece* piece
    for i in range(piece_count(space)):
        piece = piece_at(space, i)
        if piece.owner == NULL:
            continue
        if piece.start != end:
            if not copy_range(space, descriptor, start, end):
                return False
            start = piece.start
        end = piece.end
    return copy_range(space, descriptor, start, end)


cdef bint map_file(CodeSpace* space) noexcept nogil:
    """Puts a new file, with the code so far, behind the space."""
    cdef rlimit file_size
    getrlimit(RLIMIT_FSIZE, &file_size)
    if file_size.rlim_cur < CAPACITY:
        return False
    cdef int descriptor = memfd_create("pyjvm-stubs", MFD_CLOEXEC)
    if descriptor < 0:
        return False
    cdef void* view = MAP_FAILED
    ftruncate(descriptor, min(space.initial, <u64>CAPACITY))
    if copy_pieces(space, descriptor):
        view = mmap(
            <void*>space.base, CAPACITY, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED,
            descriptor, 0,
        )
    if view == MAP_FAILED:
        close(descriptor)
        return False
    space.descriptor = descriptor
    record_descriptor(descriptor)
    return True


cdef bint open_own_memory(CodeSpace* space) noexcept nogil:
    """Writes code as a debugger does, if the kernel allows that."""
    cdef char probe = 0
    space.descriptor = open("/proc/self/mem", O_WRONLY | O_CLOEXEC)
    if space.descriptor < 0:
        return False
    if (
        mprotect(<void*>space.base, CAPACITY, PROT_READ | PROT_EXEC)
        or pwrite(space.descriptor, &probe, 1, space.base + CAPACITY - 1) != 1
    ):
        close(space.descriptor)
        return False
    record_descriptor(space.descriptor)
    return True


cdef bint open_file(CodeSpace* space) noexcept nogil:
    return open_own_memory(space) if space.is_anonymous else map_file(space)


cdef void reserve(CodeSpace* space) noexcept nogil:
    cdef int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
    cdef void* base = mmap(NULL, CAPACITY, PROT_NONE, flags, -1, 0)
    space.failed = base == MAP_FAILED
    space.base = <u64>base
    if not space.failed and not open_file(space):
        space.descriptor = -1


cdef public u64 code_space_next(CodeSpace* space, size_t size) noexcept nogil:
    if not space.base:
        reserve(space)
    while space.ahead < space.settled and space.next + size > piece_at(space, space.ahead).start:
        space.next = piece_at(space, space.ahead).end
        space.ahead += 1
    if space.next + size > CAPACITY or 0 < space.limit < space.used + size:
        space.failed = space.is_at_limit = True
    return 0 if space.failed else space.base + space.next


cdef bint fill_fresh_pages(char* address, const void* code, size_t size) noexcept nogil:
    if mprotect(address, size, PROT_READ | PROT_WRITE):
        return False
    memcpy(address, code, size)
    return mprotect(address, size, PROT_READ | PROT_EXEC) == 0


cdef public bint code_space_append(
    CodeSpace* space, const void* code, size_t size, void* owner
) noexcept nogil:
    cdef char* address = <char*>(space.base + space.next)
    cdef u64 offset = <u64>address if space.is_anonymous else space.next
    cdef size_t room = align_up(size, getpagesize() if space.descriptor < 0 else CODE_ALIGNMENT)
    cdef Piece piece = Piece(space.next, space.next + room, owner)
    if space.descriptor < 0:
        space.failed = not fill_fresh_pages(address, code, size)
    else:
        space.failed = pwrite(space.descriptor, code, size, offset) != <ssize_t>size
    if space.failed:
        return False
    clear_instruction_cache(address, address + size)
    buffer_append(&space.pieces, &piece, sizeof(Piece))
    space.next += room
    space.used += room
    return True


cdef public void* code_space_owner(const CodeSpace* space, const void* address) noexcept nogil:
    cdef u64 offset = <u64>address - space.base
    cdef u32 i
    for i in reversed(range(piece_count(space) if offset < CAPACITY else 0)):
        if piece_at(space, i).start <= offset < piece_at(space, i).end:
            return piece_at(space, i).owner
    return NULL


cdef void close_file(int descriptor) noexcept nogil:
    forget_descriptor(descriptor)
    close(descriptor)


cdef public void code_space_purge(CodeSpace* space, OwnerTest is_dead) noexcept nogil:
    """A map for perf can give an address only one name."""
    cdef int old_file = space.descriptor
    cdef Piece* piece
    cdef u32 i
    for i in range(piece_count(space)):
        piece = piece_at(space, i)
        if piece.owner and is_dead(piece.owner):
            piece.owner = NULL
            space.dead += piece.end - piece.start
    if space.failed or space.is_anonymous or space.dead * DEAD_SHARE <= space.used:
        return
    if old_file >= 0 and map_file(space):
        close_file(old_file)
        settle_pieces(space)


cdef public void code_space_unshare(CodeSpace* space) noexcept nogil:
    """If that fails, the code so far goes on running from the parent's file."""
    if space.base and not space.failed and space.descriptor >= 0:
        close_file(space.descriptor)
        space.failed = not open_file(space)
