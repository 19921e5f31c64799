"""Collections as the runtime sees them: stopping the world, roots and weak tables."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread, Tracer

# Runs while the world is stopped, so it must take no lock that a stopped thread may hold.
ctypedef void (*TraceFunction)(Tracer* tracer) noexcept nogil

# Creates the heap. False if its memory cannot be reserved.
cdef extern bint collection_start(VM* vm) noexcept nogil
cdef extern void collect_all(Thread* thread) noexcept nogil
# Keeps an object for the life of the VM. Never collects.
cdef extern void keep_forever(VM* vm, Object* obj) noexcept nogil
# `trace` is called in each collection, to visit roots.
cdef extern void add_roots(VM* vm, TraceFunction trace) noexcept nogil
# `sweep` is called after marking in each collection, to drop what is no longer alive.
cdef extern void add_weak_table(VM* vm, TraceFunction sweep) noexcept nogil
