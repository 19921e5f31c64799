"""A file's last use is when it was last read, mapped or written, as the file system has it."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free, qsort
from libc.string cimport strdup
from posix.stat cimport S_ISREG, lstat, struct_stat
from posix.unistd cimport unlink

from pyjvm.cache.store cimport PATH_MAX
from pyjvm.system.buffer cimport Buffer, buffer_append, empty_buffer
from pyjvm.system.types cimport i64

cdef extern from "<dirent.h>" nogil:
    ctypedef struct DIR

    cdef struct dirent:
        char* d_name

    DIR* opendir(const char* path)
    dirent* readdir(DIR* folder)
    int closedir(DIR* folder)

cdef struct StoredFile:
    char* path
    i64 last_use
    u64 size


cdef Buffer list_files(const char* folder) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef struct_stat status
    cdef StoredFile file
    cdef Buffer files = empty_buffer()
    cdef DIR* listing = opendir(folder)
    if listing == NULL:
        return files
    cdef dirent* entry = readdir(listing)
    while entry:
        snprintf(path, sizeof(path), "%s/%s", folder, entry.d_name)
        if lstat(path, &status) == 0 and S_ISREG(status.st_mode):
            file = StoredFile(strdup(path), max(status.st_atime, status.st_mtime), status.st_size)
            buffer_append(&files, &file, sizeof(file))
        entry = readdir(listing)
    closedir(listing)
    return files


cdef int newest_first(const void* first, const void* second) noexcept nogil:
    cdef i64 lead = (<const StoredFile*>first).last_use - (<const StoredFile*>second).last_use
    return (lead < 0) - (lead > 0)


cdef public void trim_folder(const char* path, u64 limit) noexcept nogil:
    cdef Buffer listing = list_files(path)
    cdef StoredFile* files = <StoredFile*>listing.data
    cdef size_t count = listing.length // sizeof(StoredFile), i
    cdef u64 total = 0
    qsort(files, count, sizeof(StoredFile), newest_first)
    for i in range(count):
        total += files[i].size
        if total > limit:
            unlink(files[i].path)
        free(files[i].path)
    free(files)
