"""Executable memory on Linux: a view of an anonymous file, which is written through pwrite."""

from libc.string cimport memcpy
from posix.fcntl cimport O_CLOEXEC, O_WRONLY, open
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_EXEC,
    PROT_NONE, PROT_READ, PROT_WRITE, mmap, mprotect,
)
from posix.resource cimport RLIMIT_FSIZE, getrlimit, rlimit
from posix.unistd cimport close, ftruncate, pwrite

from pyjvm.system.ledger cimport forget_descriptor, record_descriptor
from pyjvm.system.memory cimport align_up, getpagesize

cdef extern from "<sys/mman.h>" nogil:
    enum: MFD_CLOEXEC
    int memfd_create(const char* name, unsigned int flags)

cdef enum:
    CAPACITY = 120 << 20  # within the reach of an aarch64 jump
    CODE_ALIGNMENT = 16


cdef bint map_file(CodeSpace* space) noexcept nogil:
    """Puts a new file, with the code so far, behind the space."""
    cdef rlimit file_size
    getrlimit(RLIMIT_FSIZE, &file_size)
    if file_size.rlim_cur < CAPACITY:
        return False
    space.descriptor = memfd_create("pyjvm-stubs", MFD_CLOEXEC)
    if space.descriptor < 0:
        return False
    cdef void* view = MAP_FAILED
    ftruncate(space.descriptor, min(space.initial, <u64>CAPACITY))
    if pwrite(space.descriptor, <void*>space.base, space.used, 0) == <ssize_t>space.used:
        view = mmap(
            <void*>space.base, CAPACITY, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED,
            space.descriptor, 0,
        )
    if view == MAP_FAILED:
        close(space.descriptor)
    else:
        record_descriptor(space.descriptor)
    return view != MAP_FAILED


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
    if space.used + size > CAPACITY or 0 < space.limit < space.used + size:
        space.failed = space.is_at_limit = True
    return 0 if space.failed else space.base + space.used


cdef bint fill_fresh_pages(char* address, const void* code, size_t size) noexcept nogil:
    if mprotect(address, size, PROT_READ | PROT_WRITE):
        return False
    memcpy(address, code, size)
    return mprotect(address, size, PROT_READ | PROT_EXEC) == 0


cdef public bint code_space_append(CodeSpace* space, const void* code, size_t size) noexcept nogil:
    cdef char* address = <char*>(space.base + space.used)
    cdef u64 offset = <u64>address if space.is_anonymous else space.used
    if space.descriptor < 0:
        space.failed = not fill_fresh_pages(address, code, size)
        space.used += align_up(size, getpagesize())
    else:
        space.failed = pwrite(space.descriptor, code, size, offset) != <ssize_t>size
        space.used += align_up(size, CODE_ALIGNMENT)
    if not space.failed:
        clear_instruction_cache(address, address + size)
    return not space.failed


cdef public void code_space_unshare(CodeSpace* space) noexcept nogil:
    """If that fails, the code so far goes on running from the parent's file, which only grows."""
    if space.base and not space.failed and space.descriptor >= 0:
        forget_descriptor(space.descriptor)
        close(space.descriptor)
        space.failed = not open_file(space)
