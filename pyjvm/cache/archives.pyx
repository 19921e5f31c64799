"""An archive is a chain of batches, each a header, an index and the records.

Bytes that are in the file never change, since other processes may have them mapped: a batch is
appended, under a lock, and counts once it is whole. A record's checksum also covers its key, so
damage to an index can only hide records. Of two with one key, the later counts.
"""

from libc.stdio cimport snprintf
from libc.string cimport strcmp, strdup
from posix.fcntl cimport O_APPEND, O_CLOEXEC, O_CREAT, O_NONBLOCK, O_RDONLY, O_WRONLY, open
from posix.mman cimport MAP_FAILED, MAP_PRIVATE, PROT_READ, mmap
from posix.resource cimport RLIMIT_FSIZE, getrlimit, rlimit
from posix.stat cimport S_IRUSR, S_IWUSR, fstat, struct_stat
from posix.uio cimport iovec, writev
from posix.unistd cimport close, unlink

from pyjvm.cache.digest cimport build_digest, digest_of
from pyjvm.cache.eviction cimport trim_cache, trim_folder
from pyjvm.cache.store cimport PATH_MAX, is_trusted_file, open_store
from pyjvm.system.atomics cimport exchange
from pyjvm.system.buffer cimport Buffer, buffer_append
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport align_up, allocate
from pyjvm.system.types cimport u32

cdef extern from "<sys/file.h>" nogil:
    enum: LOCK_EX, LOCK_NB, O_NOFOLLOW
    int flock(int descriptor, int operation)

cdef enum:
    BATCH_MARK = 0x4D564A50
    ALIGNMENT = 8
    MOST_WAITING = 1 << 19  # bytes of records; this bounds the work that is left for exit
    LARGEST_ARCHIVE = 1 << 30

cdef struct Batch:
    u32 mark
    u32 count
    u64 size  # with this header

cdef struct IndexEntry:
    u64 tag  # the low half of the key
    u32 distance  # from this entry to its record; while it waits, from the first record
    u32 size

cdef struct Record:  # the data follows
    u64 checksum

cdef struct Archive:
    Archives* archives
    char* path
    const char* mapping
    size_t mapped
    u32* table  # by tag and open addressing: the offset of an IndexEntry in the mapping, or 0
    u32 mask
    Lock lock  # for the rest
    u64 known_size  # of the file, as long as nobody else writes to it
    bint is_torn  # it does not end with a whole batch
    bint is_finished  # this VM writes no more to it
    Buffer index
    Buffer records


# ---- Reading

cdef int open_private(const Archive* archive, int flags, u64* size) noexcept nogil:
    cdef struct_stat status
    cdef int descriptor = open(
        archive.path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR)
    if descriptor < 0:
        return -1
    cdef bint is_usable = flags == O_RDONLY or flock(descriptor, LOCK_EX | LOCK_NB) == 0
    if is_usable and fstat(descriptor, &status) == 0:
        if is_trusted_file(&status):
            size[0] = status.st_size
            return descriptor
    close(descriptor)
    return -1


cdef void map_archive(Archive* archive) noexcept nogil:
    cdef int descriptor = open_private(archive, O_RDONLY, &archive.known_size)
    if descriptor < 0:
        return
    cdef size_t size = min(archive.known_size, <u64>LARGEST_ARCHIVE)
    cdef void* mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0)
    close(descriptor)
    if mapping != MAP_FAILED:
        archive.mapping, archive.mapped = <const char*>mapping, size


cdef const Batch* batch_at(const Archive* archive, u64 offset) noexcept nogil:
    cdef const Batch* batch = <const Batch*>(archive.mapping + offset)
    cdef u64 room = archive.mapped - offset
    if room < sizeof(Batch) or batch.mark != BATCH_MARK or batch.size % ALIGNMENT:
        return NULL
    return batch if sizeof(Batch) + batch.count * sizeof(IndexEntry) <= batch.size <= room else NULL


cdef u32* slot_for(const Archive* archive, u64 tag) noexcept nogil:
    cdef u32 i = tag & archive.mask
    while archive.table[i] and (<const IndexEntry*>(archive.mapping + archive.table[i])).tag != tag:
        i = (i + 1) & archive.mask
    return &archive.table[i]


cdef void index_batch(Archive* archive, const Batch* batch) noexcept nogil:
    cdef const IndexEntry* entries = <const IndexEntry*>(batch + 1)
    cdef u32 i
    for i in range(batch.count):
        slot_for(archive, entries[i].tag)[0] = <const char*>&entries[i] - archive.mapping


cdef void index_archive(Archive* archive) noexcept nogil:
    cdef Vector batches = Vector(NULL, 0, 0)
    cdef u64 end = 0
    cdef u32 count = 0, i
    cdef const Batch* batch = batch_at(archive, 0)
    while batch:
        vector_append(&batches, batch)
        count += batch.count
        end += batch.size
        batch = batch_at(archive, end)
    archive.is_torn = end != archive.known_size
    while archive.mask < 2 * count:
        archive.mask = 2 * archive.mask + 1
    archive.table = <u32*>allocate((archive.mask + 1) * sizeof(u32))
    for i in range(batches.count):
        index_batch(archive, <const Batch*>batches.items[i])
    vector_release(&batches)


cdef inline u64 checksum(RecordKey key, const void* data, size_t size) noexcept nogil:
    return digest_of(key.digest, data, size).high


cdef public const void* find_record(RecordKey key) noexcept nogil:
    cdef const Archive* archive = <const Archive*>key.archive
    cdef u64 offset = slot_for(archive, key.digest.low)[0] if archive else 0
    if offset == 0:
        return NULL
    cdef const IndexEntry* entry = <const IndexEntry*>(archive.mapping + offset)
    offset += entry.distance
    if offset % ALIGNMENT or offset + sizeof(Record) + entry.size > archive.mapped:
        return NULL
    cdef const Record* record = <const Record*>(archive.mapping + offset)
    return record + 1 if record.checksum == checksum(key, record + 1, entry.size) else NULL


# ---- Writing

cdef int open_for_appending(Archive* archive) noexcept nogil:
    """If another process has written since we looked, it is probably writing the same: give way."""
    cdef u64 size = 0
    if not exchange(&archive.archives.is_trimmed, True):
        trim_folder(archive.archives.folder, archive.archives.limit)
        trim_cache(archive.archives.cache, archive.archives.cache_limit)
    cdef int descriptor = open_private(archive, O_WRONLY | O_APPEND | O_CREAT, &size)
    if descriptor < 0 or (size == archive.known_size and not archive.is_torn):
        return descriptor
    cdef bint starts_anew = size == archive.known_size and unlink(archive.path) == 0
    close(descriptor)
    archive.known_size, archive.is_torn = 0, False
    return open_for_appending(archive) if starts_anew else -1


cdef bint may_grow_to(const Archive* archive, u64 size) noexcept nogil:
    cdef rlimit file_size  # writing past it is a signal
    getrlimit(RLIMIT_FSIZE, &file_size)
    return size <= min(<u64>LARGEST_ARCHIVE, archive.archives.limit, <u64>file_size.rlim_cur)


cdef bint append_batch(Archive* archive, int descriptor) noexcept nogil:
    cdef IndexEntry* entries = <IndexEntry*>archive.index.data
    cdef u32 count = archive.index.length // sizeof(IndexEntry), i
    cdef u64 size = sizeof(Batch) + archive.index.length + archive.records.length
    cdef Batch batch = Batch(BATCH_MARK, count, size)
    cdef iovec parts[3]
    for i in range(count):
        entries[i].distance += (count - i) * sizeof(IndexEntry)
    parts[0] = iovec(&batch, sizeof(Batch))
    parts[1] = iovec(archive.index.data, archive.index.length)
    parts[2] = iovec(archive.records.data, archive.records.length)
    archive.known_size += size
    if not may_grow_to(archive, archive.known_size):
        return False
    return writev(descriptor, parts, 3) == <ssize_t>size


cdef void flush(Archive* archive) noexcept nogil:
    cdef int descriptor = open_for_appending(archive)
    archive.is_finished = descriptor < 0 or not append_batch(archive, descriptor)
    if descriptor >= 0:
        close(descriptor)
    archive.index.length = archive.records.length = 0


cdef public void add_record(RecordKey key, const void* data, size_t size) noexcept nogil:
    cdef Archive* archive = <Archive*>key.archive
    if archive == NULL or archive.is_finished:
        return
    cdef Record record = Record(checksum(key, data, size))
    cdef u64 padding = 0
    lock_acquire(&archive.lock)
    cdef IndexEntry entry = IndexEntry(key.digest.low, archive.records.length, size)
    buffer_append(&archive.index, &entry, sizeof(entry))
    buffer_append(&archive.records, &record, sizeof(record))
    buffer_append(&archive.records, data, size)
    buffer_append(&archive.records, &padding, align_up(size, ALIGNMENT) - size)
    if archive.records.length > MOST_WAITING:
        flush(archive)
    lock_release(&archive.lock)


cdef public void flush_archives(Archives* archives) noexcept nogil:
    cdef Archive* archive
    cdef u32 i
    lock_acquire(&archives.lock)
    for i in range(archives.open.count):
        archive = <Archive*>archives.open.items[i]
        lock_acquire(&archive.lock)
        if archive.index.length:
            flush(archive)
        lock_release(&archive.lock)
    lock_release(&archives.lock)


# ---- Opening and closing

cdef public Archives* new_archives(
    const char* folder, u64 limit, const char* cache, u64 cache_limit
) noexcept nogil:
    cdef Archives* archives = <Archives*>allocate(sizeof(Archives))
    archives.folder = strdup(folder)
    archives.cache, archives.cache_limit = cache, cache_limit
    limit = min(limit, cache_limit)
    archives.limit = limit if limit and open_store(archives.folder) else 0
    archives.build = build_digest()
    return archives


cdef Archive* archive_at(Archives* archives, const char* path) noexcept nogil:
    cdef u32 i
    for i in range(archives.open.count):
        if strcmp((<Archive*>archives.open.items[i]).path, path) == 0:
            return <Archive*>archives.open.items[i]
    cdef Archive* archive = <Archive*>allocate(sizeof(Archive))
    archive.archives = archives
    archive.path = strdup(path)
    map_archive(archive)
    index_archive(archive)
    vector_append(&archives.open, archive)
    return archive


cdef public RecordKey open_archive(
    Archives* archives, const void* identity, size_t size
) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef RecordKey root = RecordKey(NULL, digest_of(archives.build, identity, size))
    cdef int length = snprintf(path, sizeof(path), "%s/%016lx", archives.folder, root.digest.low)
    if archives.limit and length < PATH_MAX:
        lock_acquire(&archives.lock)
        root.archive = archive_at(archives, path)
        lock_release(&archives.lock)
    return root
