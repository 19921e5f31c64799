"""Containers for code that runs without the GIL."""

from libc.stdlib cimport free
from libc.string cimport memcpy, memset, strcmp, strlen

from pyjvm.system.memory cimport allocate, reallocate
from pyjvm.system.types cimport u64


cdef public void vector_append(Vector* vector, const void* item) noexcept nogil:
    if vector.count == vector.capacity:
        vector.capacity = max(4, 2 * vector.capacity)
        vector.items = <void**>reallocate(vector.items, vector.capacity * sizeof(void*))
    vector.items[vector.count] = <void*>item
    vector.count += 1


cdef u32 position_of(const Vector* vector, const void* item) noexcept nogil:
    cdef u32 i = 0
    while i < vector.count and vector.items[i] != item:
        i += 1
    return i


cdef public bint vector_contains(const Vector* vector, const void* item) noexcept nogil:
    return position_of(vector, item) < vector.count


cdef public void vector_remove(Vector* vector, const void* item) noexcept nogil:
    cdef u32 i = position_of(vector, item)
    if i < vector.count:
        vector.count -= 1
        vector.items[i] = vector.items[vector.count]


cdef public void vector_release(Vector* vector) noexcept nogil:
    free(vector.items)
    memset(vector, 0, sizeof(Vector))


cdef inline u64 mix(u64 state, u64 word) noexcept nogil:
    state = (state ^ word) * 0x9E3779B97F4A7C15UL
    return state ^ state >> 32


cdef public u32 text_hash(const char* text, size_t length) noexcept nogil:
    cdef u64 state = length, word = 0
    cdef size_t i
    if length < 8:
        for i in range(length):
            word = word << 8 | <unsigned char>text[i]
        return <u32>mix(state, word)
    for i in range(0, length - 8, 8):
        memcpy(&word, text + i, 8)
        state = mix(state, word)
    memcpy(&word, text + length - 8, 8)
    return <u32>mix(state, word)


cdef NameEntry* probe(const NameTable* table, const char* name, u32 hash) noexcept nogil:
    """The entry for the name, or the unused one where it belongs."""
    cdef u32 i = hash
    cdef NameEntry* entry
    while True:
        entry = &table.entries[i & (table.capacity - 1)]
        if entry.name == NULL or (entry.hash == hash and strcmp(entry.name, name) == 0):
            return entry
        i += 1


cdef public void* table_get(const NameTable* table, const char* name) noexcept nogil:
    return probe(table, name, text_hash(name, strlen(name))).value if table.count else NULL


cdef void grow(NameTable* table) noexcept nogil:
    cdef NameTable old = table[0]
    cdef u32 i
    table.capacity = max(8, 2 * old.capacity)
    table.entries = <NameEntry*>allocate(table.capacity * sizeof(NameEntry))
    for i in range(old.capacity):
        if old.entries[i].name:
            probe(table, old.entries[i].name, old.entries[i].hash)[0] = old.entries[i]
    free(old.entries)


cdef public void table_put(NameTable* table, const char* name, const void* value) noexcept nogil:
    if 2 * table.count >= table.capacity:
        grow(table)
    cdef u32 hash = text_hash(name, strlen(name))
    cdef NameEntry* entry = probe(table, name, hash)
    table.count += entry.name == NULL
    entry.name = name
    entry.value = <void*>value
    entry.hash = hash


cdef public void table_release(NameTable* table) noexcept nogil:
    free(table.entries)
    memset(table, 0, sizeof(NameTable))
