"""A sealed file ends with a checksum of its name and contents, and appears whole or not at all."""

from libc.stdio cimport rename, snprintf
from libc.string cimport memcmp, memcpy, strchr, strlen
from posix.fcntl cimport O_CLOEXEC, O_CREAT, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY, open
from posix.mman cimport MAP_FAILED, MAP_SHARED, PROT_READ, mmap, munmap
from posix.stat cimport S_IRUSR, S_IRWXU, S_IWGRP, S_IWOTH, S_IWUSR, fstat, mkdir, stat
from posix.unistd cimport close, geteuid, getpid, unlink, write

from pyjvm.system.memory cimport allocate

cdef enum:
    PIECE = 64 << 10  # what a fault maps in any case


cdef public bint is_trusted_file(const struct_stat* status) noexcept nogil:
    cdef bint is_ours = status.st_uid == 0 or status.st_uid == geteuid()
    return is_ours and not status.st_mode & (S_IWGRP | S_IWOTH)


cdef void make_folders(char* path) noexcept nogil:
    cdef char* slash = strchr(path + 1, c'/')
    while slash:
        slash[0] = 0
        mkdir(path, S_IRWXU)
        slash[0] = c'/'
        slash = strchr(slash + 1, c'/')
    mkdir(path, S_IRWXU)


cdef bint is_trusted_folder(const char* path) noexcept nogil:
    cdef struct_stat status
    return stat(path, &status) == 0 and is_trusted_file(&status)


cdef public bint open_store(char* folder) noexcept nogil:
    cdef char parent[PATH_MAX]
    snprintf(parent, sizeof(parent), "%s/..", folder)
    if is_trusted_folder(folder):
        return is_trusted_folder(parent)
    make_folders(folder)
    return is_trusted_folder(folder) and is_trusted_folder(parent)


cdef public Mapping map_trusted(const char* folder, const char* name) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef struct_stat status
    cdef void* start = MAP_FAILED
    snprintf(path, sizeof(path), "%s/%s", folder, name)
    cdef int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    if descriptor >= 0:
        if fstat(descriptor, &status) == 0 and is_trusted_file(&status):
            start = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, descriptor, 0)
        close(descriptor)
    return Mapping(NULL, 0) if start == MAP_FAILED else Mapping(<const char*>start, status.st_size)


cdef public void unmap_file(Mapping mapping) noexcept nogil:
    if mapping.start:
        munmap(<void*>mapping.start, mapping.size)


cdef inline u64 seal_of(const char* name, const char* contents, size_t size) noexcept nogil:
    return extend_key(extend_key(0, name, strlen(name)), contents, size)


cdef public size_t check_sealed(const char* name, Mapping mapping) noexcept nogil:
    if mapping.size < sizeof(u64):
        return 0
    cdef size_t size = mapping.size - sizeof(u64)
    cdef u64 seal = seal_of(name, mapping.start, size)
    return 0 if memcmp(&seal, mapping.start + size, sizeof(seal)) else size


cdef public char* read_sealed(const char* folder, const char* name, size_t* size) noexcept nogil:
    cdef Mapping file = map_trusted(folder, name)
    size[0] = check_sealed(name, file)
    cdef void* contents = memcpy(allocate(size[0]), file.start, size[0]) if size[0] else NULL
    unmap_file(file)
    return <char*>contents


cdef public bint write_in_pieces(int descriptor, const void* data, size_t size) noexcept nogil:
    """The kernel caches a file in runs as long as the writes, and a fault maps a whole run."""
    cdef size_t done = 0, piece
    while done < size:
        piece = min(size - done, <size_t>PIECE)
        if write(descriptor, <const char*>data + done, piece) != <ssize_t>piece:
            return False
        done += piece
    return True


cdef public bint write_sealed(
    const char* folder, const char* name, const char* contents, size_t size
) noexcept nogil:
    cdef u64 seal = seal_of(name, contents, size)
    cdef char path[PATH_MAX]
    cdef char partial[PATH_MAX]
    snprintf(path, sizeof(path), "%s/%s", folder, name)
    snprintf(partial, sizeof(partial), "%s.%d.partial", path, getpid())
    cdef int descriptor = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)
    cdef bint is_whole = (
        write_in_pieces(descriptor, contents, size)
        and write_in_pieces(descriptor, &seal, sizeof(seal))
    )
    if close(descriptor) == 0 and is_whole and rename(partial, path) == 0:
        return True
    unlink(partial)
    return False
