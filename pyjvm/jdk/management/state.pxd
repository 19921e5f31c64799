"""What the management beans keep. It exists from when libmanagement is loaded."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.events cimport Event
from pyjvm.system.types cimport i64, u32, u64

cdef enum:
    HEAP_POOL, METASPACE_POOL, POOL_COUNT

# The collectors are numbered as in HeapUsage.
cdef enum:
    YOUNG_COLLECTOR, FULL_COLLECTOR, METASPACE_MANAGER, MANAGER_COUNT

cdef enum:
    COLLECTOR_COUNT = 2

cdef enum:
    USAGE_THRESHOLD, COLLECTION_THRESHOLD, THRESHOLD_COUNT

cdef struct Threshold:
    Object* sensor  # a sun.management.Sensor, which the heap's pool bean keeps alive
    u64 bytes  # 0 is off
    bint is_exceeded

cdef struct Management:
    Object* pools[POOL_COUNT]  # each bean is made when it is first asked for
    Object* managers[MANAGER_COUNT]
    u64 peaks[POOL_COUNT]
    i64 heap_peak_since
    Threshold thresholds[THRESHOLD_COUNT]
    bint notifies[COLLECTOR_COUNT]
    u64 notified[COLLECTOR_COUNT]  # the number of the last collection that was dealt with
    u32 has_notifier
    Event news
    bint monitors_contention
    bint hides_cpu_time
    bint hides_allocations

# A MemoryUsage of the heap with `used` bytes in it, or NULL with an exception pending.
cdef extern Object* heap_memory_usage(Thread* thread, u64 used) noexcept nogil
cdef extern void note_heap_peak(VM* vm) noexcept nogil
cdef extern void reset_pool_peak(VM* vm, Object* pool) noexcept nogil


cdef inline Management* management_of(VM* vm) noexcept nogil:
    return <Management*>vm.management


cdef inline int collector_of(VM* vm, const Object* bean) noexcept nogil:
    return FULL_COLLECTOR if bean == management_of(vm).managers[FULL_COLLECTOR] else YOUNG_COLLECTOR
