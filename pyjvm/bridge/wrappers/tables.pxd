"""Tables from Java objects and classes to Python objects, and what collections do with them.

All changes are made with the GIL. A collection may run at any time outside the VM state, so there
the only change allowed is to remove a wrapper, which moves no other entry.
"""

from cpython.object cimport PyObject

from pyjvm.heap.layout cimport compress
from pyjvm.runtime.model cimport VM
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u32, u64

cdef enum:  # keys that no object has
    UNUSED
    REMOVED

cdef enum Hold:  # how a wrapper holds its object
    HOLD_NEW  # no collection has seen it yet
    HOLD_OLD
    HOLD_WEAK  # while cycles are being collected
    HOLD_LOST  # it was weak, and the object has died

cdef struct Entry:
    u32 key  # the compressed address
    Hold hold
    PyObject* value

cdef struct Map:
    Entry* entries
    u32 mask
    u32 count
    u32 used  # with the removed ones

cdef struct Tables:
    Map wrappers  # keeps the Java object; the wrapper removes itself
    Map peers  # keeps the Python object, for as long as the Java object lives
    Map classes  # keeps both
    Vector released  # the Python objects of peers that have died
    bint has_weak_wrappers

# In the VM state.
cdef void tables_start(Tables* tables, VM* vm) noexcept
cdef void tables_release(Tables* tables) noexcept
# The key must be new. Entries may move.
cdef void map_add(Map* map, const void* key, PyObject* value) noexcept


cdef inline u32 first_place(const Map* map, u32 key) noexcept nogil:
    return (key * <u64>0x9E3779B97F4A7C15UL >> 32) & map.mask


cdef inline Entry* map_find(const Map* map, const void* address) noexcept nogil:
    cdef u32 key = compress(address), i = first_place(map, key)
    while map.entries[i].key != key:
        if map.entries[i].key == UNUSED:
            return NULL
        i = (i + 1) & map.mask
    return &map.entries[i]


cdef inline void map_remove(Map* map, Entry* entry) noexcept nogil:
    map.count -= 1
    if map.entries[(entry - map.entries + 1) & map.mask].key == UNUSED:
        entry.key = UNUSED
        map.used -= 1
    else:
        entry.key = REMOVED
