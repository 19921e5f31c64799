"""Keeps the edited copies of libraries in the cache, or else in memory.

A kept copy has the size and the modification time of its original. It is complete on the disk
before it gets its name, and any later write changes its time, so no checksum is needed.
"""

from libc.stdio cimport rename, snprintf, sscanf
from posix.dlfcn cimport RTLD_NOW, dlclose, dlopen
from posix.fcntl cimport O_CLOEXEC
from posix.stat cimport lstat
from posix.time cimport timespec
from posix.unistd cimport close, fsync, readlink, unlink, write

from pyjvm.cache.store cimport is_trusted_file

cdef extern from "<link.h>" nogil:
    struct link_map:
        const char* l_name

    enum: RTLD_DI_LINKMAP, RTLD_NOLOAD
    int dlinfo(void* handle, int request, void* result)

cdef extern from "<stdlib.h>" nogil:
    int mkostemp(char* template, int flags)

cdef extern from "<sys/mman.h>" nogil:
    enum: MFD_CLOEXEC
    int memfd_create(const char* name, unsigned flags)

cdef extern from "<sys/stat.h>" nogil:
    int futimens(int descriptor, const timespec* times)


cdef bint write_fully(int descriptor, const void* data, size_t size) noexcept nogil:
    cdef size_t done = 0
    cdef ssize_t written
    while done < size:
        written = write(descriptor, <const char*>data + done, size - done)
        if written <= 0:
            return False
        done += written
    return True


cdef public void* open_kept_copy(const char* path, const struct_stat* original) noexcept nogil:
    cdef struct_stat copy
    if lstat(path, &copy) != 0 or not is_trusted_file(&copy):
        return NULL
    if copy.st_size != original.st_size or copy.st_mtim.tv_sec != original.st_mtim.tv_sec:
        return NULL
    return dlopen(path, RTLD_NOW) if copy.st_mtim.tv_nsec == 0 else NULL


cdef public void* open_new_copy(
    const char* path, const struct_stat* original, const void* data
) noexcept nogil:
    cdef char draft[PATH_MAX]
    cdef timespec times[2]
    snprintf(draft, sizeof(draft), "%s.XXXXXX", path)
    cdef int descriptor = mkostemp(draft, O_CLOEXEC)
    if descriptor < 0:
        return NULL
    times[0].tv_sec = times[1].tv_sec = original.st_mtim.tv_sec
    times[0].tv_nsec = times[1].tv_nsec = 0  # not every file system keeps these
    if not (
        write_fully(descriptor, data, original.st_size)
        and futimens(descriptor, times) == 0
        and fsync(descriptor) == 0
        and rename(draft, path) == 0
    ):
        unlink(draft)
    close(descriptor)
    return open_kept_copy(path, original)


cdef public void* open_from_memory(
    const char* name, const void* data, size_t size, int mode
) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef char process[32]
    cdef void* handle = NULL
    cdef int descriptor = memfd_create(name, MFD_CLOEXEC)
    if descriptor < 0:
        return NULL
    # A debugger would take /proc/self for its own.
    cdef int length = readlink("/proc/self", process, sizeof(process))
    snprintf(path, sizeof(path), "/proc/%.*s/fd/%d", length, process, descriptor)
    if length > 0 and write_fully(descriptor, data, size):
        handle = dlopen(path, mode)
    # Otherwise it stays open: ld.so would take the next file with this number for the same.
    if handle == NULL:
        close(descriptor)
    return handle


cdef public bint close_copy(void* handle) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef link_map* loaded
    cdef int descriptor
    dlinfo(handle, RTLD_DI_LINKMAP, &loaded)
    snprintf(path, sizeof(path), "%s", loaded.l_name)
    dlclose(handle)
    if dlopen(path, RTLD_NOW | RTLD_NOLOAD):
        return False
    if sscanf(path, "/proc/%*d/fd/%d", &descriptor) == 1:
        close(descriptor)
    return True
