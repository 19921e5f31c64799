"""The marking that is left to do and that no marker holds. Markers share their work through it."""

from pyjvm.system.buffer cimport Buffer
from pyjvm.system.events cimport Event
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport u32

cdef enum:
    PORTION_SIZE = 512

cdef public enum WorkKind:
    WORK_OBJECTS  # compressed: they are marked, but not yet scanned
    WORK_ELEMENTS  # what a large array holds
    WORK_CARDS  # the numbers of dirty cards

cdef public struct Portion:
    WorkKind kind
    u32 count
    u32 items[PORTION_SIZE]

# Ready to use when zeroed. Adding and taking are thread-safe.
cdef struct Pool:
    Lock lock
    Event changed
    Buffer objects
    Buffer arrays
    Buffer cards
    u32 busy  # markers that have work of their own
    u32 waiting

cdef extern void add_objects(Pool* pool, const u32* objects, size_t count) noexcept nogil
cdef extern void add_elements(Pool* pool, const u32* elements, size_t count) noexcept nogil
# A busy marker has run out of work, and then may wait for the others. False once all is marked.
cdef extern bint take_portion(Pool* pool, Portion* portion, bint was_busy) noexcept nogil
# If the caller has all the work that is left, tells the others that all is marked.
cdef extern bint dismiss_idle_markers(Pool* pool) noexcept nogil
# Frees what an unusually large collection has left.
cdef extern void trim_pool(Pool* pool) noexcept nogil


cdef inline bint has_work(const Pool* pool) noexcept nogil:
    return (pool.objects.length | pool.arrays.length | pool.cards.length) != 0
