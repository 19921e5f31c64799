"""Collections as the runtime sees them: stopping the world, roots and weak tables."""

from pyjvm.heap.layout cimport Object
from pyjvm.heap.walking cimport ObjectVisitor
from pyjvm.runtime.model cimport VM, Thread, Tracer
from pyjvm.system.types cimport i64, u64

cdef public struct Pause:
    i64 start_nanos
    i64 end_nanos
    u64 used_before
    u64 used_after

cdef public struct HeapUsage:
    u64 used
    u64 committed
    u64 maximum
    u64 collections[2]  # this and the rest: of the young objects, then full
    i64 pause_nanos[2]
    Pause last[2]

# Runs while the world is stopped, so it must take no lock that a stopped thread may hold.
ctypedef public void (*TraceFunction)(Tracer* tracer) noexcept nogil

# Creates the heap. False if its memory cannot be reserved.
cdef extern bint collection_start(VM* vm) noexcept nogil
cdef extern void collect_all(Thread* thread) noexcept nogil
# The same, when it is the VM that wants classes unloaded.
cdef extern void collect_classes(Thread* thread) noexcept nogil
# Keeps an object for the life of the VM. Never collects.
cdef extern void keep_forever(VM* vm, Object* obj) noexcept nogil
# `trace` is called in each collection, to visit roots. Whatever a collection keeps stays
# until the next full one, so others need visit only the roots that are new since the last.
cdef extern void add_roots(VM* vm, TraceFunction trace) noexcept nogil
# `sweep` is called after marking in each collection, to drop what is no longer alive.
cdef extern void add_weak_table(VM* vm, TraceFunction sweep) noexcept nogil
cdef extern HeapUsage heap_usage(VM* vm) noexcept nogil
# Since the last full collection, or else since the heap was made.
cdef extern i64 nanos_since_full_collection(VM* vm) noexcept nogil
# Dead objects may be among them. The world must be stopped.
cdef extern void each_object(VM* vm, ObjectVisitor visit, void* context) noexcept nogil
# By all threads, ever. The world must be stopped.
cdef extern u64 total_allocated_bytes(VM* vm) noexcept nogil
# Zeroed memory for an object that does not fit the thread's buffer, or NULL with OutOfMemoryError
# pending. The caller must write the header before the next safepoint.
cdef extern void* allocate_or_collect(Thread* thread, u64 size) noexcept nogil
