"""An archive is a chain of batches: a header, slots, records, and the last directory's offset.

A directory is a batch whose slots are a hash table of all the records before it.

Bytes that are in the file never change, since other processes may have them mapped: a batch is
appended, under a lock, and counts once it is whole. A record's checksum also covers its key, so
damage to a slot can only hide records. Of two with one key, the later counts.
"""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport memset, strcmp, strdup
from posix.fcntl cimport O_APPEND, O_CLOEXEC, O_CREAT, O_NONBLOCK, O_RDONLY, O_WRONLY, open
from posix.mman cimport MAP_FAILED, MAP_PRIVATE, PROT_READ, mmap, munmap
from posix.resource cimport RLIMIT_FSIZE, getrlimit, rlimit
from posix.stat cimport S_IRUSR, S_IWUSR, fstat, struct_stat
from posix.unistd cimport close, unlink

from pyjvm.cache.digest cimport build_digest, digest_of
from pyjvm.cache.eviction cimport trim_cache, trim_folder
from pyjvm.cache.store cimport PATH_MAX, is_trusted_file, open_store, write_in_pieces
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
    RECORDS_MARK = 0x4D564A50
    DIRECTORY_MARK = 0x44564A50
    ALIGNMENT = 8
    MOST_WAITING = 1 << 19  # bytes of records; this bounds the work that is left for exit
    MOST_UNLISTED = 2048  # records after the directory, which each run has to index
    OFFSET_BITS = 27
    LARGEST_ARCHIVE = ALIGNMENT << OFFSET_BITS

# The top bits of a key's low half, as its tag, and its record's offset in units of ALIGNMENT. While
# the record waits, that counts from the first that does.
ctypedef u64 Slot

cdef struct Table:  # by tag and open addressing, or just a list
    Slot* slots
    u64 size

cdef struct Batch:
    u32 mark
    u32 count  # of its slots
    u64 size  # with this header

cdef struct Record:  # the data follows
    u64 checksum
    u64 size

cdef struct Archive:
    Archives* archives
    char* path
    const char* mapping
    size_t mapped
    Table directory  # in the mapping
    Table recent  # for the batches after that
    Lock lock  # for the rest
    u64 directory_offset
    u64 unlisted  # how many records the directory lacks
    u64 known_size  # of the file, as long as nobody else writes to it
    bint is_torn  # it does not end with a whole batch
    bint is_finished  # this VM writes no more to it
    Buffer index
    Buffer records


cdef inline u64 size_of_batch(u64 slot_count, u64 records_size) noexcept nogil:
    return sizeof(Batch) + slot_count * sizeof(Slot) + records_size + sizeof(u64)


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
    if offset % ALIGNMENT or offset > archive.mapped or archive.mapped - offset < sizeof(Batch):
        return NULL
    cdef bint is_marked = batch.mark == RECORDS_MARK or (
        batch.mark == DIRECTORY_MARK and batch.count and batch.count & batch.count - 1 == 0)
    if not is_marked or batch.size % ALIGNMENT:
        return NULL
    return batch if size_of_batch(batch.count, 0) <= batch.size <= archive.mapped - offset else NULL


cdef inline Table slots_of(const Batch* batch) noexcept nogil:
    return Table(<Slot*>(batch + 1), batch.count)


cdef Slot* slot_for(Table table, u64 tagged) noexcept nogil:
    """The slot with that tag, or the free one where it belongs. A damaged table may lack both."""
    cdef u64 tag = tagged >> OFFSET_BITS, i
    cdef Slot* slot
    for i in range(table.size):
        slot = &table.slots[tag + i & table.size - 1]
        if slot[0] == 0 or slot[0] >> OFFSET_BITS == tag:
            return slot
    return NULL


cdef Table new_table(u64 count) noexcept nogil:
    cdef u64 size = 1
    while 3 * size <= 4 * count:
        size *= 2
    return Table(<Slot*>allocate(size * sizeof(Slot)), size)


cdef void enter_slots(Table table, Table source) noexcept nogil:
    cdef u64 i
    for i in range(source.size):
        if source.slots[i]:
            slot_for(table, source.slots[i])[0] = source.slots[i]


cdef u64 last_directory(const Archive* archive) noexcept nogil:
    """Its offset as the end of the file has it, or 0."""
    if archive.mapped == 0 or archive.mapped % ALIGNMENT:
        return 0
    cdef u64 offset = (<const u64*>(archive.mapping + archive.mapped))[-1]
    cdef const Batch* batch = batch_at(archive, offset)
    return offset if batch and batch.mark == DIRECTORY_MARK else 0


cdef void index_archive(Archive* archive) noexcept nogil:
    cdef Vector batches = Vector(NULL, 0, 0)
    cdef u64 end = last_directory(archive), i
    cdef const Batch* batch = batch_at(archive, end)
    while batch:
        if batch.mark == DIRECTORY_MARK:
            archive.directory, archive.directory_offset = slots_of(batch), end
            archive.unlisted = batches.count = 0
        else:
            vector_append(&batches, batch)
            archive.unlisted += batch.count
        end += batch.size
        batch = batch_at(archive, end)
    archive.is_torn = end != archive.known_size
    archive.recent = new_table(archive.unlisted)
    for i in range(batches.count):
        enter_slots(archive.recent, slots_of(<const Batch*>batches.items[i]))
    vector_release(&batches)


cdef inline u64 checksum(RecordKey key, const void* data, size_t size) noexcept nogil:
    return digest_of(key.digest, data, size).high


cdef public const void* find_record(RecordKey key) noexcept nogil:
    cdef const Archive* archive = <const Archive*>key.archive
    cdef const Slot* slot = slot_for(archive.recent, key.digest.low) if archive else NULL
    if slot and slot[0] == 0:
        slot = slot_for(archive.directory, key.digest.low)
    if slot == NULL or slot[0] == 0:
        return NULL
    cdef u64 start = slot[0] % (1 << OFFSET_BITS) * ALIGNMENT + sizeof(Record)
    cdef const Record* record = <const Record*>(archive.mapping + start) - 1
    if start > archive.mapped or record.size > archive.mapped - start:
        return NULL
    return record + 1 if record.checksum == checksum(key, record + 1, record.size) else NULL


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
    archive.known_size, archive.directory_offset, archive.is_torn = 0, 0, False
    return open_for_appending(archive) if starts_anew else -1


cdef bint may_grow_to(const Archive* archive, u64 size) noexcept nogil:
    cdef rlimit file_size  # writing past it is a signal
    getrlimit(RLIMIT_FSIZE, &file_size)
    return size <= min(<u64>LARGEST_ARCHIVE, archive.archives.limit, <u64>file_size.rlim_cur)


cdef bint append_batch(Archive* archive, int descriptor, u32 mark, Table table) noexcept nogil:
    cdef u64 start = archive.known_size, i
    cdef Batch batch = Batch(mark, table.size, size_of_batch(table.size, archive.records.length))
    if mark == DIRECTORY_MARK:
        archive.directory_offset = start
    for i in range(table.size if mark == RECORDS_MARK else 0):
        table.slots[i] += (start + sizeof(Batch) + table.size * sizeof(Slot)) // ALIGNMENT
    archive.known_size += batch.size
    return (
        may_grow_to(archive, archive.known_size)
        and write_in_pieces(descriptor, &batch, sizeof(Batch))
        and write_in_pieces(descriptor, table.slots, table.size * sizeof(Slot))
        and write_in_pieces(descriptor, archive.records.data, archive.records.length)
        and write_in_pieces(descriptor, &archive.directory_offset, sizeof(u64)))


cdef void write_batch(Archive* archive, u32 mark, Table table) noexcept nogil:
    cdef int descriptor = open_for_appending(archive)
    archive.is_finished = descriptor < 0 or not append_batch(archive, descriptor, mark, table)
    if descriptor >= 0:
        close(descriptor)


cdef void flush(Archive* archive) noexcept nogil:
    cdef Table waiting = Table(<Slot*>archive.index.data, archive.index.length // sizeof(Slot))
    write_batch(archive, RECORDS_MARK, waiting)
    archive.unlisted += waiting.size
    archive.index.length = archive.records.length = 0


cdef void write_directory(Archive* archive) noexcept nogil:
    """The file is mapped anew, to see the batches that this VM has added."""
    cdef Archive whole
    memset(&whole, 0, sizeof(whole))
    whole.path = archive.path
    map_archive(&whole)
    index_archive(&whole)
    cdef u64 count = whole.unlisted, i
    for i in range(whole.directory.size):
        count += whole.directory.slots[i] != 0
    cdef Table table = new_table(count)
    enter_slots(table, whole.directory)
    enter_slots(table, whole.recent)
    if whole.known_size == archive.known_size and not whole.is_torn:
        write_batch(archive, DIRECTORY_MARK, table)
    archive.unlisted = 0
    free(table.slots)
    free(whole.recent.slots)
    if whole.mapping:
        munmap(<void*>whole.mapping, whole.mapped)


cdef public void add_record(RecordKey key, const void* data, size_t size) noexcept nogil:
    cdef Archive* archive = <Archive*>key.archive
    if archive == NULL or archive.is_finished:
        return
    cdef Record record = Record(checksum(key, data, size), size)
    cdef u64 padding = 0
    lock_acquire(&archive.lock)
    cdef Slot slot = (
        key.digest.low >> OFFSET_BITS << OFFSET_BITS | archive.records.length // ALIGNMENT)
    buffer_append(&archive.index, &slot, sizeof(slot))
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
        if archive.unlisted > MOST_UNLISTED and not archive.is_finished:
            write_directory(archive)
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
