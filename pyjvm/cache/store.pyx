"""The store on disk, from inside a VM."""

from libc.stdio cimport rename, snprintf
from libc.stdlib cimport free
from libc.string cimport memcpy, strchr, strlen
from posix.fcntl cimport O_CLOEXEC, O_CREAT, O_RDONLY, O_TRUNC, O_WRONLY, open
from posix.stat cimport S_IRUSR, S_IRWXU, S_IWGRP, S_IWOTH, S_IWUSR, fstat, mkdir, stat, struct_stat
from posix.unistd cimport close, geteuid, getpid, read, unlink, write

from pyjvm.system.memory cimport allocate

cdef extern from * nogil:
    """
    #define fold_product(a, b) ((u64)((unsigned __int128)(a) * (b) >> 64) ^ (a) * (b))
    #define shift_in(remainder, digit, bits) \
        ((u64)(((unsigned __int128)(remainder) << (bits) | (digit)) % (u64)-59))
    """
    u64 fold_product(u64 a, u64 b)
    # One more digit of a number that is taken modulo 2**64 - 59.
    u64 shift_in(u64 remainder, u64 digit, int bits)
    u64 swap_bytes "__builtin_bswap64"(u64 word)


cdef public u64 extend_key(u64 key, const void* data, size_t size) noexcept nogil:
    cdef u64 word
    cdef size_t done = 0
    while done < size:
        word = size
        memcpy(&word, <const char*>data + done, min(size - done, sizeof(u64)))
        key += fold_product(key ^ word, 0x9E3779B97F4A7C15UL) + 1
        done += sizeof(u64)
    return key


cdef u64 checksum(u64 remainder, const char* data, size_t size) noexcept nogil:
    cdef u64 word = 0
    cdef size_t i
    for i in range(size // sizeof(u64)):
        memcpy(&word, data + i * sizeof(u64), sizeof(u64))
        remainder = shift_in(remainder, swap_bytes(word), 64)
    for i in range(size - size % sizeof(u64), size):
        remainder = shift_in(remainder, <unsigned char>data[i], 8)
    return remainder


cdef public bint open_store(char* folder) noexcept nogil:
    cdef struct_stat status
    cdef char* slash = folder
    if stat(folder, &status):
        while slash:
            slash = strchr(slash + 1, c'/')
            if slash:
                slash[0] = 0
            mkdir(folder, S_IRWXU)
            if slash:
                slash[0] = c'/'
        if stat(folder, &status):
            return False
    return status.st_uid == geteuid() and not status.st_mode & (S_IWGRP | S_IWOTH)


cdef public char* read_sealed(const char* folder, const char* name, size_t* size) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef struct_stat status
    cdef char* contents = NULL
    cdef u64 seal = 0
    snprintf(path, sizeof(path), "%s/%s", folder, name)
    cdef int descriptor = open(path, O_RDONLY | O_CLOEXEC)
    if descriptor < 0:
        return NULL
    if fstat(descriptor, &status) == 0 and <size_t>status.st_size > sizeof(seal):
        size[0] = status.st_size - sizeof(seal)
        contents = <char*>allocate(status.st_size)
        if read(descriptor, contents, status.st_size) == status.st_size:
            memcpy(&seal, contents + size[0], sizeof(seal))
    close(descriptor)
    if contents and seal == checksum(checksum(0, name, strlen(name)), contents, size[0]):
        return contents
    free(contents)
    return NULL


cdef public bint write_sealed(
    const char* folder, const char* name, const char* contents, size_t size
) noexcept nogil:
    cdef u64 seal = checksum(checksum(0, name, strlen(name)), contents, size)
    return write_with_seal(folder, name, contents, size, seal)


cdef public bint write_with_seal(
    const char* folder, const char* name, const char* contents, size_t size, u64 seal
) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef char partial[PATH_MAX]
    snprintf(path, sizeof(path), "%s/%s", folder, name)
    snprintf(partial, sizeof(partial), "%s.%d.partial", path, getpid())
    cdef int descriptor = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR)
    cdef bint is_whole = (
        write(descriptor, contents, size) == <ssize_t>size
        and write(descriptor, &seal, sizeof(seal)) == sizeof(seal)
    )
    if close(descriptor) == 0 and is_whole and rename(partial, path) == 0:
        return True
    unlink(partial)
    return False
