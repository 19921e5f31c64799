"""Archives: files of many records that are used where they are mapped.

A record's key is a digest of all that the record was computed from, so none is ever stale. Which
archive holds it decides only what is mapped and evicted together. All is thread-safe, and lasts as
long as the VM, whose ledger gives it back.
"""

from pyjvm.cache.digest cimport Digest, digest_with
from pyjvm.system.containers cimport Vector
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport u64

# The archives that one VM has open in one folder.
cdef public struct Archives:
    Lock lock
    char* folder
    const char* cache  # the folder that that is in
    u64 cache_limit
    u64 limit  # on the bytes in the folder; 0 if it is not to be used
    Digest build
    Vector open
    bint is_trimmed

cdef public struct RecordKey:
    void* archive  # NULL if what it names is not to be cached
    Digest digest

cdef extern Archives* new_archives(
    const char* folder, u64 limit, const char* cache, u64 cache_limit
) noexcept nogil
# Opens the archive for a source that `identity` tells from others. Keys derive from the result.
cdef extern RecordKey open_archive(
    Archives* archives, const void* identity, size_t size
) noexcept nogil
# The record, read-only and aligned to 8 bytes, or NULL if it is missing or damaged.
cdef extern const void* find_record(RecordKey key) noexcept nogil
# Copies it, for later runs to find. Whatever goes wrong only loses the record.
cdef extern void add_record(RecordKey key, const void* data, size_t size) noexcept nogil
# Writes the records that are still waiting, which are few.
cdef extern void flush_archives(Archives* archives) noexcept nogil


cdef inline RecordKey derived_key(RecordKey key, u64 number) noexcept nogil:
    return RecordKey(key.archive, digest_with(key.digest, number)) if key.archive else key
