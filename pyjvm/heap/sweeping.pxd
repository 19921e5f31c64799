"""Ending a collection: sorting blocks by what is left in them. No object is touched."""

from pyjvm.heap.space cimport Heap

# `poison` overwrites all that is dead, so that a reference which the collection missed shows.
cdef extern void sweep_heap(Heap* heap, bint is_full, bint poison) noexcept nogil
