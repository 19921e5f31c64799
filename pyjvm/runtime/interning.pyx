"""The table of interned strings, which holds them weakly. It uses linear probing."""

from libc.stdlib cimport free
from libc.string cimport memcmp, strlen

from pyjvm.heap.layout cimport Object, array_data, array_length, compress, expand
from pyjvm.runtime.collection cimport add_weak_table
from pyjvm.runtime.model cimport VM, Thread, Tracer
from pyjvm.runtime.strings cimport LATIN1, is_ascii, new_string, string_bytes, string_coder
from pyjvm.system.containers cimport Vector, text_hash, vector_append, vector_release
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u8, u32, u64

cdef enum:
    SMALLEST_CAPACITY = 4096

cdef struct Table:
    Lock lock
    u64* entries  # hash << 32 | the compressed string, or 0
    u32 mask
    u32 count
    Vector recent  # the entries added since the last collection

cdef struct Contents:
    const char* data
    size_t size
    u32 hash
    u8 coder


cdef inline Object* string_in(u64 entry) noexcept nogil:
    return <Object*>expand(<u32>entry)


cdef inline u32 hash_in(u64 entry) noexcept nogil:
    return entry >> 32


cdef u32 slot_holding(Table* table, u32 start, u64 entry) noexcept nogil:
    while table.entries[start & table.mask] != entry:
        start += 1
    return start & table.mask


cdef void insert(Table* table, u64 entry) noexcept nogil:
    table.entries[slot_holding(table, hash_in(entry), 0)] = entry
    table.count += 1


cdef void remove(Table* table, u64 entry) noexcept nogil:
    """Inserts the rest of the run anew, so that no probe stops at the gap."""
    cdef u32 slot = slot_holding(table, hash_in(entry), entry)
    table.entries[slot] = 0
    table.count -= 1
    slot = slot + 1 & table.mask
    while table.entries[slot]:
        entry = table.entries[slot]
        table.entries[slot] = 0
        table.count -= 1
        insert(table, entry)
        slot = slot + 1 & table.mask


cdef void rebuild(Table* table) noexcept nogil:
    """Leaves the table between an eighth and a quarter full, or at its smallest."""
    cdef u64* old = table.entries
    cdef size_t old_capacity = <size_t>table.mask + 1 if old else 0, i
    cdef size_t capacity = SMALLEST_CAPACITY
    while capacity < 4 * <size_t>table.count:
        capacity *= 2
    table.entries = <u64*>allocate(capacity * sizeof(u64))
    table.mask = capacity - 1
    table.count = 0
    for i in range(old_capacity):
        if old[i]:
            insert(table, old[i])
    free(old)


cdef void sweep_all(Table* table, Tracer* tracer) noexcept nogil:
    cdef u32 count = table.count
    cdef size_t i
    for i in range(<size_t>table.mask + 1):
        if table.entries[i] and not tracer.is_alive(tracer, string_in(table.entries[i])):
            table.entries[i] = 0
            table.count -= 1
    if table.count < count:
        rebuild(table)


cdef void sweep(Tracer* tracer) noexcept nogil:
    cdef Table* table = <Table*>tracer.vm.strings
    cdef u32 i
    if tracer.is_full:
        sweep_all(table, tracer)
    else:
        for i in range(table.recent.count):
            if not tracer.is_alive(tracer, string_in(<u64>table.recent.items[i])):
                remove(table, <u64>table.recent.items[i])
    vector_release(&table.recent)


cdef public void strings_start(VM* vm) noexcept nogil:
    vm.strings = allocate(sizeof(Table))
    rebuild(<Table*>vm.strings)
    add_weak_table(vm, sweep)


cdef bint has_contents(VM* vm, Object* string, const Contents* contents) noexcept nogil:
    cdef Object* value = string_bytes(vm, string)
    return (<size_t>array_length(value) == contents.size
            and string_coder(vm, string) == contents.coder
            and memcmp(array_data(value), contents.data, contents.size) == 0)


cdef Object* find(VM* vm, Table* table, const Contents* contents) noexcept nogil:
    cdef u32 slot = contents.hash
    cdef u64 entry
    while table.entries[slot & table.mask]:
        entry = table.entries[slot & table.mask]
        if hash_in(entry) == contents.hash and has_contents(vm, string_in(entry), contents):
            return string_in(entry)
        slot += 1
    return NULL


cdef Object* find_or_add(VM* vm, const Contents* contents, Object* string) noexcept nogil:
    """With no string, only finds."""
    cdef Table* table = <Table*>vm.strings
    cdef u64 entry = <u64>contents.hash << 32 | compress(string)
    lock_acquire(&table.lock)
    cdef Object* found = find(vm, table, contents)
    if found == NULL and string:
        if table.count > table.mask // 2:
            rebuild(table)
        insert(table, entry)
        vector_append(&table.recent, <void*>entry)
    lock_release(&table.lock)
    return found if found else string


cdef Contents contents_of(const char* data, size_t size, u8 coder) noexcept nogil:
    return Contents(data, size, text_hash(data, size), coder)


cdef public Object* intern_string(Thread* thread, Object* string) noexcept nogil:
    cdef Object* value = string_bytes(thread.vm, string)
    cdef Contents contents = contents_of(
        <char*>array_data(value), array_length(value), string_coder(thread.vm, string))
    return find_or_add(thread.vm, &contents, string)


cdef public Object* intern_text(Thread* thread, const char* text) noexcept nogil:
    cdef Contents contents = contents_of(text, strlen(text), LATIN1)
    cdef Object* string
    if is_ascii(text, contents.size):
        string = find_or_add(thread.vm, &contents, NULL)
        if string:
            return string
    string = new_string(thread, text)
    return intern_string(thread, string) if string else NULL
