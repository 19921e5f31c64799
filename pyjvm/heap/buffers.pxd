"""Handing out memory: each thread bumps a pointer through the holes of blocks of its own."""

from pyjvm.heap.layout cimport Mutator
from pyjvm.heap.space cimport Heap
from pyjvm.system.types cimport u64

cdef extern void mutator_start(Heap* heap, Mutator* mutator) noexcept nogil
# Gives the number of bytes that it allocated.
cdef extern u64 mutator_stop(Mutator* mutator) noexcept nogil
cdef extern u64 allocated_bytes(const Mutator* mutator) noexcept nogil
# Gives up the thread's blocks. Every collection starts with this.
cdef extern void retire_buffers(Mutator* mutator) noexcept nogil
# Zeroed memory for an object that does not fit the buffer; the caller must write its header
# before the next safepoint. NULL if a collection is due, unless `has_collected`, and if address
# space has run out.
cdef extern void* allocate_slowly(
    Heap* heap, Mutator* mutator, u64 size, bint has_collected
) noexcept nogil
