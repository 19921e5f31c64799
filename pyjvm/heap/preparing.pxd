"""Making the side tables ready for marking. All roots must have been found by then."""

from pyjvm.heap.pool cimport Pool
from pyjvm.heap.space cimport Heap

# Cleans the dirty cards, and puts those with old objects in the pool.
cdef extern void prepare_young_marking(Heap* heap, Pool* pool) noexcept nogil
cdef extern void prepare_full_marking(Heap* heap) noexcept nogil
