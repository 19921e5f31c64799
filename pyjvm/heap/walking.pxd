"""Finding objects, dead ones too, while the world is stopped."""

from pyjvm.heap.layout cimport Object
from pyjvm.heap.space cimport Heap

ctypedef public void (*ObjectVisitor)(Object* obj, void* context) noexcept nogil

# The nearest start at or below the address in its block, or else the block's large object.
cdef extern Object* start_before(Heap* heap, const void* address) noexcept nogil
# The object that any word points at or into, or NULL.
cdef extern Object* find_object(Heap* heap, const void* word) noexcept nogil
cdef extern void walk_heap(Heap* heap, ObjectVisitor visit, void* context) noexcept nogil
