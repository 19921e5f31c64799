"""Growing the tables, and showing them to the collector."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free

from pyjvm.bridge.machine.crossing cimport Machine, machine_of
from pyjvm.heap.layout cimport Object, expand
from pyjvm.runtime.collection cimport add_roots, add_weak_table
from pyjvm.runtime.model cimport Tracer
from pyjvm.system.containers cimport vector_append
from pyjvm.system.memory cimport fatal

cdef enum:
    SMALLEST_MAP = 256
    SPARSENESS = 4  # of a map that has just been rebuilt


cdef Entry* free_entry(Map* map, u32 key) noexcept:
    cdef u32 i = first_place(map, key)
    while map.entries[i].key > REMOVED:
        i = (i + 1) & map.mask
    map.used += map.entries[i].key == UNUSED
    map.count += 1
    return &map.entries[i]


cdef void rebuild(Map* map) noexcept:
    cdef Map old = map[0]
    cdef size_t size = SMALLEST_MAP, i
    while size < <size_t>old.count * SPARSENESS:
        size *= 2
    map[0] = Map(<Entry*>PyMem_Calloc(size, sizeof(Entry)), size - 1, 0, 0)
    if map.entries == NULL:
        fatal("no memory is left for the table of Java objects in Python")
    for i in range(old.mask + 1 if old.entries else 0):
        if old.entries[i].key > REMOVED:
            free_entry(map, old.entries[i].key)[0] = old.entries[i]
    PyMem_Free(old.entries)


cdef void map_add(Map* map, const void* key, PyObject* value) noexcept:
    if map.used > map.mask // 2:
        rebuild(map)
    free_entry(map, compress(key))[0] = Entry(compress(key), HOLD_NEW, value)


cdef inline Tables* tables_of(Tracer* tracer) noexcept nogil:
    return <Tables*>(<Machine>machine_of(tracer.vm)).tables


cdef void trace_wrappers(Tracer* tracer) noexcept nogil:
    cdef Map* wrappers = &tables_of(tracer).wrappers
    cdef Hold last = HOLD_OLD if tracer.is_full else HOLD_NEW
    cdef Entry* entry
    cdef u32 i, key
    for i in range(wrappers.mask + 1):
        entry = &wrappers.entries[i]
        key = entry.key
        if key > REMOVED and entry.hold <= last:
            tracer.visit(tracer, expand(key))
            entry.hold = HOLD_OLD


cdef inline bint has_died(Tracer* tracer, const Entry* entry) noexcept nogil:
    cdef u32 key = entry.key
    return key > REMOVED and not tracer.is_alive(tracer, <Object*>expand(key))


cdef void sweep_tables(Tracer* tracer) noexcept nogil:
    cdef Tables* tables = tables_of(tracer)
    cdef Entry* entry
    cdef u32 i
    for i in range(tables.peers.mask + 1):
        entry = &tables.peers.entries[i]
        if has_died(tracer, entry):
            vector_append(&tables.released, entry.value)
            map_remove(&tables.peers, entry)
    for i in range(tables.wrappers.mask + 1 if tables.has_weak_wrappers else 0):
        entry = &tables.wrappers.entries[i]
        if entry.hold == HOLD_WEAK and has_died(tracer, entry):
            entry.hold = HOLD_LOST


cdef void tables_start(Tables* tables, VM* vm) noexcept:
    rebuild(&tables.wrappers)
    rebuild(&tables.peers)
    rebuild(&tables.classes)
    (<Machine>machine_of(vm)).tables = tables
    add_roots(vm, trace_wrappers)
    add_weak_table(vm, sweep_tables)


cdef void tables_release(Tables* tables) noexcept:
    PyMem_Free(tables.wrappers.entries)
    PyMem_Free(tables.peers.entries)
    PyMem_Free(tables.classes.entries)
