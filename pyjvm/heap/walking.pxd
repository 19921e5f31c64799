"""Visiting every object, dead ones too, while the world is stopped."""

from pyjvm.heap.layout cimport Object
from pyjvm.heap.space cimport Heap

ctypedef public void (*ObjectVisitor)(Object* obj, void* context) noexcept nogil

cdef extern void walk_heap(Heap* heap, ObjectVisitor visit, void* context) noexcept nogil
