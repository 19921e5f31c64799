"""Finding the live objects. Marks are sticky: only a full collection starts without them.

An object gets its start bit when it is found, and its live bits when it is scanned. One thread
begins the marking, and starts others to help it only if that turns out to take long.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.heap.pool cimport Pool
from pyjvm.heap.space cimport Heap
from pyjvm.system.containers cimport Vector
from pyjvm.system.os_threads cimport pthread_t
from pyjvm.system.types cimport u32, u64

cdef enum:
    STACK_SIZE = 2048

cdef struct Marker:
    Heap* heap
    Pool* pool
    u32 referent_offset
    # Instances of java.lang.ref.Reference whose referent was not marked when they were scanned.
    # One may be listed twice.
    Vector discovered
    u32 spare_threads  # how many helpers it may start
    Vector helpers  # the Markers of those that run
    pthread_t thread  # of a helper
    bint is_shared  # other threads set bits too
    u64 effort  # in objects scanned, since it last had helpers or finished
    u32* top
    u32 stack[STACK_SIZE]  # of objects that are found but not yet scanned

cdef extern Marker* new_marker(Heap* heap, u64 threads) noexcept nogil
# The object counts as marked at once, and what it refers to once the marking is finished.
cdef extern void mark_object(Marker* marker, const Object* obj) noexcept nogil
# Marks all that is reachable from what has been marked, and from the cards in the pool.
cdef extern void finish_marking(Marker* marker) noexcept nogil
