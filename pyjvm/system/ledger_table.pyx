"""A hash table with linear probing. Its own memory must not pass through a ledger."""

from pyjvm.system.atomics cimport load_acquire
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport fatal

cdef extern from "<pthread.h>" nogil:
    """
    void *__real_calloc(size_t count, size_t size);
    void __real_free(void *memory);
    """
    void* unrecorded_calloc "__real_calloc"(size_t count, size_t size)
    void unrecorded_free "__real_free"(void* memory)
    int pthread_atfork(void* prepare, void* parent, void* child)

cdef enum:
    FIRST_CAPACITY = 1 << 12

cdef struct Table:
    Lock lock
    Entry* entries
    u64 count
    u64 capacity

cdef Table table


cdef void lock_table() noexcept nogil:
    lock_acquire(&table.lock)


cdef void unlock_table() noexcept nogil:
    lock_release(&table.lock)


cdef Entry* new_entries(size_t count) noexcept nogil:
    cdef Entry* entries = <Entry*>unrecorded_calloc(count, sizeof(Entry))
    if entries == NULL:
        fatal("the system has no memory left for a ledger")
    return entries


cdef inline u64 home_of(u64 key) noexcept nogil:
    return key * 0x9E3779B97F4A7C15UL >> 32 & (table.capacity - 1)


cdef u64 probe(u64 key) noexcept nogil:
    """The place of the key, or the unused one where it belongs."""
    cdef u64 i = home_of(key)
    while table.entries[i].key and table.entries[i].key != key:
        i = (i + 1) & (table.capacity - 1)
    return i


cdef void grow() noexcept nogil:
    cdef Entry* old = table.entries
    cdef u64 i, capacity = table.capacity
    if old == NULL:
        pthread_atfork(<void*>lock_table, <void*>unlock_table, <void*>unlock_table)
    table.capacity = max(2 * capacity, FIRST_CAPACITY)
    table.entries = new_entries(table.capacity)
    for i in range(capacity):
        if old[i].key:
            table.entries[probe(old[i].key)] = old[i]
    unrecorded_free(old)


cdef public void put_ledger_entry(const Entry* entry) noexcept nogil:
    lock_table()
    if 2 * table.count >= table.capacity:
        grow()
    cdef Entry* place = &table.entries[probe(entry.key)]
    table.count += place.key == 0
    place[0] = entry[0]
    unlock_table()


cdef void close_gap(u64 gap) noexcept nogil:
    """Moves back the entries that a search would otherwise no longer reach."""
    cdef u64 mask = table.capacity - 1, i = (gap + 1) & mask
    while table.entries[i].key:
        if (i - home_of(table.entries[i].key)) & mask >= (i - gap) & mask:
            table.entries[gap] = table.entries[i]
            gap = i
        i = (i + 1) & mask
    table.entries[gap].key = 0


cdef public Ledger* remove_ledger_entry(u64 key) noexcept nogil:
    cdef Ledger* ledger = NULL
    if key == 0 or load_acquire(&table.count) == 0:
        return NULL
    lock_table()
    cdef u64 i = probe(key)
    if table.entries[i].key:
        ledger = <Ledger*>table.entries[i].ledger
        table.count -= 1
        close_gap(i)
    unlock_table()
    return ledger


cdef public Entry* ledger_entries(Ledger* ledger) noexcept nogil:
    cdef u64 i, count = 0
    lock_table()
    cdef Entry* found = new_entries(table.count + 1)
    for i in range(table.capacity):
        if table.entries[i].key and table.entries[i].ledger == ledger:
            found[count] = table.entries[i]
            count += 1
    unlock_table()
    return found
