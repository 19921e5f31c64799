"""The files of snapshots. A snapshot is sealed like any other, but is mapped at a fixed address."""

from libc.stdio cimport snprintf
from posix.fcntl cimport O_CLOEXEC, O_NONBLOCK, O_RDONLY, open
from posix.mman cimport MAP_FAILED, MAP_POPULATE, MAP_PRIVATE, PROT_READ, mmap, munmap
from posix.stat cimport fstat, struct_stat
from posix.unistd cimport F_OK, access, close, unlink

from pyjvm.cache.store cimport PATH_MAX, Mapping, check_sealed, is_trusted_file, write_sealed
from pyjvm.jdk.snapshot.state cimport FILE_START, LARGEST_FILE, MAP_FIXED_NOREPLACE, size_of
from pyjvm.system.types cimport u64


cdef public char* name_file(Digest key, const char* suffix, char* name) noexcept nogil:
    snprintf(name, NAME_SIZE, "%016lx%s", key.low, suffix)
    return name


cdef char* path_of(const Snapshot* snapshot, const char* name, char* path) noexcept nogil:
    snprintf(path, PATH_MAX, "%s/%s", snapshot.folder, name)
    return path


cdef public bint has_file(const Snapshot* snapshot, const char* name) noexcept nogil:
    cdef char path[PATH_MAX]
    return access(path_of(snapshot, name, path), F_OK) == 0


cdef public bint remove_file(const Snapshot* snapshot, const char* name) noexcept nogil:
    cdef char path[PATH_MAX]
    return unlink(path_of(snapshot, name, path)) == 0


cdef public void write_snapshot(const Snapshot* snapshot, const Header* header) noexcept nogil:
    cdef char name[NAME_SIZE]
    write_sealed(
        snapshot.folder, name_file(snapshot.key, ".snapshot", name), <const char*>header,
        size_of(header))


cdef size_t map_file(const char* path) noexcept nogil:
    """Gives its size, or 0."""
    cdef struct_stat status
    cdef int flags = MAP_PRIVATE | MAP_POPULATE | MAP_FIXED_NOREPLACE
    cdef int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
    if descriptor < 0:
        return 0
    cdef bint is_mapped = (
        fstat(descriptor, &status) == 0 and sizeof(Header) < <size_t>status.st_size <= LARGEST_FILE
        and is_trusted_file(&status)
        and mmap(FILE_START, status.st_size, PROT_READ, flags, descriptor, 0) != MAP_FAILED)
    close(descriptor)
    return status.st_size if is_mapped else 0


cdef public const Header* map_snapshot(const Snapshot* snapshot) noexcept nogil:
    cdef char name[NAME_SIZE]
    cdef char path[PATH_MAX]
    cdef size_t size = map_file(path_of(snapshot, name_file(snapshot.key, ".snapshot", name), path))
    if size == 0:
        return NULL
    if check_sealed(name, Mapping(FILE_START, size)):
        return <const Header*>FILE_START
    munmap(FILE_START, size)
    return NULL


cdef public void unmap_snapshot(const Header* header) noexcept nogil:
    munmap(FILE_START, size_of(header) + sizeof(u64))
