"""Entering resources in a ledger, and giving them back."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from posix.fcntl cimport F_GETFL, O_ACCMODE, O_CLOEXEC, O_RDONLY, fcntl, open
from posix.stat cimport S_ISREG, fstat, struct_stat
from posix.unistd cimport SEEK_CUR, SEEK_SET, close, getpid, lseek

from pyjvm.system.containers cimport vector_release
from pyjvm.system.ledger_table cimport (
    Entry, ledger_entries, put_ledger_entry, remove_ledger_entry,
)
from pyjvm.system.memory cimport align_up, allocate, getpagesize
from pyjvm.system.pages cimport discard_pages, release_pages
from pyjvm.system.types cimport u64

cdef extern from "<malloc.h>" nogil:
    """
    __thread void *thread_ledger;
    """
    int dup3(int old, int new, int flags)
    int malloc_trim(size_t pad)

cdef enum:
    NO_OFFSET = -1
    LONGEST_LINK = 64

ctypedef void (*DescriptorVisitor)(Entry* entry, int descriptor) noexcept nogil


cdef public Ledger* new_ledger() noexcept nogil:
    cdef Ledger* ledger = <Ledger*>allocate(sizeof(Ledger))
    forget_memory(ledger)  # the caller may be inside another VM
    ledger.process = getpid()
    return ledger


cdef public void record_memory(
    void* ledger, Resource kind, void* start, size_t size
) noexcept nogil:
    cdef Entry entry = Entry(<u64>start, <Ledger*>ledger, size, NO_OFFSET, kind)
    if ledger and start:
        put_ledger_entry(&entry)


cdef public void* forget_memory(void* start) noexcept nogil:
    return remove_ledger_entry(<u64>start)


cdef inline u64 key_of(int descriptor) noexcept nogil:
    return 2 * <u64>descriptor + 1


cdef u64 identity_of(int descriptor) noexcept nogil:
    """Somebody may close a descriptor behind our back, and its number then goes to another."""
    cdef struct_stat facts
    return 0 if fstat(descriptor, &facts) else <u64>facts.st_dev << 40 ^ facts.st_ino


cdef public void record_descriptor(int descriptor) noexcept nogil:
    cdef Ledger* ledger = <Ledger*>current_ledger()
    cdef Entry entry
    if ledger and descriptor >= 0:
        entry = Entry(key_of(descriptor), ledger, identity_of(descriptor), NO_OFFSET, DESCRIPTOR)
        put_ledger_entry(&entry)


cdef public void* forget_descriptor(int descriptor) noexcept nogil:
    return remove_ledger_entry(key_of(descriptor))


cdef void each_descriptor(Ledger* ledger, DescriptorVisitor visit) noexcept nogil:
    cdef Entry* entries = ledger_entries(ledger)
    cdef Entry* entry = entries
    while entry.key:
        if entry.kind == DESCRIPTOR and entry.size == identity_of(entry.key // 2):
            visit(entry, entry.key // 2)
        entry += 1
    free(entries)


cdef void note_offset(Entry* entry, int descriptor) noexcept nogil:
    cdef struct_stat facts
    if fstat(descriptor, &facts) == 0 and S_ISREG(facts.st_mode):
        if fcntl(descriptor, F_GETFL) & O_ACCMODE == O_RDONLY:
            entry.offset = lseek(descriptor, 0, SEEK_CUR)
            put_ledger_entry(entry)


cdef public void note_file_offsets(Ledger* ledger) noexcept nogil:
    each_descriptor(ledger, note_offset)


cdef void open_anew(Entry* entry, int descriptor) noexcept nogil:
    cdef char path[LONGEST_LINK]
    if entry.offset == NO_OFFSET:
        return
    snprintf(path, sizeof(path), "/proc/self/fd/%d", descriptor)
    cdef int own = open(path, O_RDONLY | O_CLOEXEC)
    if own >= 0:
        lseek(own, entry.offset, SEEK_SET)
        dup3(own, descriptor, O_CLOEXEC)
        close(own)


cdef public void inherit_ledger(Ledger* ledger) noexcept nogil:
    ledger.process = getpid()
    each_descriptor(ledger, open_anew)


cdef void discard_between(char* start, char* end) noexcept nogil:
    cdef size_t first = align_up(<size_t>start, getpagesize())
    cdef size_t last = <size_t>end & -<size_t>getpagesize()
    if first < last:
        discard_pages(<void*>first, last - first)


cdef bint spare_spans(const Entry* entry, const KeptMemory* kept, size_t count) noexcept nogil:
    """If spans, which are in order, lie in the memory, discards the pages around them."""
    cdef char* start = <char*>entry.key
    cdef char* end = start + entry.size
    cdef bint is_kept = False
    cdef size_t i
    for i in range(count):
        if entry.key <= <u64>kept[i].start <= <u64>end:
            is_kept = True
            discard_between(start, kept[i].start)
            start = max(start, kept[i].start + kept[i].size)
    if is_kept:
        discard_between(start, end)
    return is_kept


cdef void give_back(const Entry* entry) noexcept nogil:
    if entry.kind == HEAP_BLOCK:
        free(<void*>entry.key)
    elif entry.kind == MAPPING:
        release_pages(<void*>entry.key, entry.size)
    elif remove_ledger_entry(entry.key) and entry.size == identity_of(entry.key // 2):
        close(entry.key // 2)


cdef public void release_ledger(
    Ledger* ledger, const KeptMemory* kept, size_t count
) noexcept nogil:
    vector_release(&ledger.threads)
    cdef Entry* entries = ledger_entries(ledger)
    cdef Entry* entry = entries
    while entry.key:
        if entry.kind == DESCRIPTOR or not spare_spans(entry, kept, count):
            give_back(entry)
        entry += 1
    free(entries)
    if count == 0:
        free(ledger)
    malloc_trim(0)
