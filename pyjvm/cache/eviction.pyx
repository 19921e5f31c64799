"""A file's last use is when it was last read, mapped or written, as the file system has it."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free, qsort
from libc.string cimport strcmp, strdup
from libc.time cimport time
from posix.stat cimport S_ISDIR, S_ISREG, lstat, struct_stat
from posix.unistd cimport rmdir, unlink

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

cdef extern from * nogil:
    """
    /* Whatever else is in the cache's folder is somebody else's. */
    static const char *const CACHE_PARTS[] = {"boot", "classes", "code", "libraries", "spool", 0};
    """
    const char* CACHE_PARTS[]

cdef enum:
    ABANDONED_SECONDS = 24 * 60 * 60  # after which an empty folder goes

cdef struct StoredFile:
    char* path
    i64 last_use
    u64 size


cdef void list_files(const char* folder, Buffer* files) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef struct_stat status
    cdef StoredFile file
    cdef DIR* listing = opendir(folder)
    if listing == NULL:
        return
    cdef dirent* entry = readdir(listing)
    while entry:
        snprintf(path, sizeof(path), "%s/%s", folder, entry.d_name)
        if entry.d_name[0] == c'.' or strcmp(entry.d_name, "lock") == 0 or lstat(path, &status):
            pass
        elif S_ISDIR(status.st_mode):
            if time(NULL) - status.st_mtime < ABANDONED_SECONDS or rmdir(path):
                list_files(path, files)
        elif S_ISREG(status.st_mode):
            file = StoredFile(strdup(path), max(status.st_atime, status.st_mtime), status.st_size)
            buffer_append(files, &file, sizeof(file))
        entry = readdir(listing)
    closedir(listing)


cdef int newest_first(const void* first, const void* second) noexcept nogil:
    cdef i64 lead = (<const StoredFile*>first).last_use - (<const StoredFile*>second).last_use
    return (lead < 0) - (lead > 0)


cdef void keep_newest(Buffer listing, u64 limit) noexcept nogil:
    cdef StoredFile* files = <StoredFile*>listing.data
    cdef size_t count = listing.length // sizeof(StoredFile), i
    cdef u64 total = 0
    if count:
        qsort(files, count, sizeof(StoredFile), newest_first)
    for i in range(count):
        total += files[i].size
        if total > limit:
            unlink(files[i].path)
        free(files[i].path)
    free(files)


cdef public void trim_folder(const char* path, u64 limit) noexcept nogil:
    cdef Buffer listing = empty_buffer()
    list_files(path, &listing)
    keep_newest(listing, limit)


cdef public void trim_cache(const char* cache, u64 limit) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef Buffer listing = empty_buffer()
    cdef int i = 0
    while CACHE_PARTS[i]:
        snprintf(path, sizeof(path), "%s/%s", cache, CACHE_PARTS[i])
        list_files(path, &listing)
        i += 1
    keep_newest(listing, limit)
