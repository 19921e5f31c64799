"""Finding the live objects. Marks are sticky: only a full collection starts without them.

A collection finds all its roots first, since marking hides where the holes that were handed
out begin. Then it calls mark_from_cards or clear_marks, and marks the roots.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.heap.space cimport Heap
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u32

cdef struct Marker:
    Heap* heap
    u32* top  # of the stack of objects that are marked but not yet scanned
    u32 referent_offset
    # Instances of java.lang.ref.Reference whose referent was not marked when they were scanned.
    # One may be listed twice.
    Vector discovered

# The object that any word points at or into, or NULL.
cdef extern Object* find_object(Heap* heap, const void* word) noexcept nogil
# Marks the young objects that old ones refer to.
cdef extern void mark_from_cards(Marker* marker) noexcept nogil
cdef extern void clear_marks(Heap* heap) noexcept nogil
cdef extern void mark_object(Marker* marker, const Object* obj) noexcept nogil
# Marks all that is reachable from what has been marked.
cdef extern void finish_marking(Marker* marker) noexcept nogil
