"""The table may change while it is read. An entry's checksum covers its key, so that is a miss."""

from pyjvm.cache.store cimport extend_key, map_trusted, unmap_file
from pyjvm.system.types cimport u32

cdef struct Slot:
    u64 key  # 0 if the slot is free
    u32 position  # of the entry, in words
    u32 size  # of its data

cdef struct Table:
    u32 capacity
    u32 count
    u64 packed_size
    Slot slots[1]

cdef struct EntryHeader:  # the data follows
    u64 checksum  # of all that comes after it
    u64 written
    u64 module


cdef public void open_index(Mapping* index, const char* folder) noexcept nogil:
    unmap_file(index[0])
    index[0] = map_trusted(folder, "index")


cdef Slot slot_of(const Mapping* index, u64 key) noexcept nogil:
    cdef const Table* table = <const Table*>index.start
    cdef u64 capacity = table.capacity if index.size >= sizeof(Table) else 0, i
    cdef Slot slot
    for i in range(capacity if (capacity + 1) * sizeof(Slot) <= index.size else 0):
        slot = (&table.slots[0])[(key + i) & (capacity - 1)]
        if slot.key == key or slot.key == 0:
            return slot
    return Slot(0, 0, 0)


cdef public const char* find_entry(const Mapping* index, u64 key, size_t* size) noexcept nogil:
    cdef Slot slot = slot_of(index, key)
    cdef u64 offset = slot.position * sizeof(u64), length = sizeof(EntryHeader) + slot.size
    size[0] = slot.size
    if slot.key == 0 or offset + length > index.size:
        return NULL
    cdef const EntryHeader* header = <const EntryHeader*>(index.start + offset)
    if header.checksum != extend_key(key, &header.written, length - sizeof(header.checksum)):
        return NULL
    return <const char*>(header + 1)
