"""The memory pools and their managers: the heap with its two collectors, and class metadata."""

from pyjvm.heap.layout cimport Object, Value
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.jni.environment cimport resolve_handle
from pyjvm.jdk.management.state cimport (
    COLLECTOR_COUNT, HEAP_POOL, MANAGER_COUNT, METASPACE_MANAGER, METASPACE_POOL, POOL_COUNT,
    Management, collector_of, management_of,
)
from pyjvm.jdk.reflection.objects cimport new_array_named
from pyjvm.runtime.calls cimport construct
from pyjvm.runtime.classes cimport find_boot_class
from pyjvm.runtime.collection cimport HeapUsage, Pause, heap_usage, keep_forever
from pyjvm.runtime.model cimport VM, Class, Thread, store_element
from pyjvm.runtime.strings cimport new_string
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.atomics cimport compare_and_set_pointer
from pyjvm.system.events cimport NANOS_PER_MILLI
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i32, i64, u64

cdef extern from * nogil:
    """
    static const char *const POOL_NAMES[] = {"Heap", "Metaspace"};
    static const char *const MANAGER_NAMES[] = {
        "Young Collector", "Full Collector", "Metaspace Manager"};
    #define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
    """
    const char* const* POOL_NAMES
    const char* const* MANAGER_NAMES
    const char* EXTENDED_COLLECTOR

cdef enum:
    UNDEFINED = -1

# The layouts of these two are libmanagement's.
cdef struct CollectorAttribute:
    const char* name
    char type
    const char* description

cdef struct CollectionRecord:
    i64 number
    i64 start_millis
    i64 end_millis
    void* usages_before
    void* usages_after
    i32 attribute_capacity
    Value* attributes
    i32 attribute_count

ctypedef Object* (*MakeBean)(Thread* thread, int index) noexcept nogil


cdef Object* new_pool(Thread* thread, int index) noexcept nogil:
    cdef Object* name = new_string(thread, POOL_NAMES[index])
    cdef i64 threshold = 0 if index == HEAP_POOL else UNDEFINED
    return NULL if name == NULL else construct(
        thread, "sun/management/MemoryPoolImpl", "(Ljava/lang/String;ZJJ)V",
        name, <int>(index == HEAP_POOL), threshold, threshold,
    )


cdef Object* new_manager(Thread* thread, int index) noexcept nogil:
    cdef const char* cls = "sun/management/GarbageCollectorImpl"
    if index == METASPACE_MANAGER:
        cls = "sun/management/MemoryManagerImpl"
    elif find_boot_class(thread, EXTENDED_COLLECTOR):
        cls = EXTENDED_COLLECTOR
    cdef Object* name = NULL if thread.pending else new_string(thread, MANAGER_NAMES[index])
    return construct(thread, cls, "(Ljava/lang/String;)V", name) if name else NULL


cdef Object* bean_array(
    Thread* thread, const char* type, Object** beans, MakeBean make, int start, int end
) noexcept nogil:
    cdef Object* array = new_array_named(thread, type, end - start)
    cdef Object* bean
    cdef int i
    for i in range(start, end):
        if beans[i] == NULL and thread.pending == NULL:
            bean = make(thread, i)
            if bean and compare_and_set_pointer(&beans[i], NULL, bean):
                keep_forever(thread.vm, bean)
        if thread.pending:
            return NULL
        store_element(thread, array, i - start, beans[i])
    return array


cdef public Object* Management_GetMemoryPools(Thread* thread, Object* manager) noexcept nogil:
    cdef Management* state = management_of(thread.vm)
    cdef int start = 0, end = POOL_COUNT
    if manager:
        start = METASPACE_POOL if manager == state.managers[METASPACE_MANAGER] else HEAP_POOL
        end = start + 1
    return bean_array(
        thread, "java/lang/management/MemoryPoolMXBean", state.pools, new_pool, start, end
    )


cdef public Object* Management_GetMemoryManagers(Thread* thread, Object* pool) noexcept nogil:
    cdef Management* state = management_of(thread.vm)
    cdef int start = 0, end = MANAGER_COUNT
    if pool and pool == state.pools[HEAP_POOL]:
        end = COLLECTOR_COUNT
    elif pool:
        start = METASPACE_MANAGER
    return bean_array(
        thread, "java/lang/management/MemoryManagerMXBean", state.managers, new_manager, start, end
    )


cdef Object* new_usage(Thread* thread, i64 used, i64 committed, i64 maximum) noexcept nogil:
    return construct(
        thread, "java/lang/management/MemoryUsage", "(JJJJ)V", <i64>0, used, committed, maximum
    )


cdef public Object* heap_memory_usage(Thread* thread, u64 used) noexcept nogil:
    cdef HeapUsage usage = heap_usage(thread.vm)
    used = min(used, usage.maximum)
    return new_usage(thread, used, min(max(used, usage.committed), usage.maximum), usage.maximum)


cdef void add_metadata(Class* cls, void* total) noexcept nogil:
    if cls.file:
        (<u64*>total)[0] += (
            sizeof(Class) + cls.file.size + cls.file.constant_count * sizeof(void*)
            + cls.method_count * sizeof(cls.methods[0]) + cls.field_count * sizeof(cls.fields[0])
        )


cdef u64 bytes_in(VM* vm, int pool) noexcept nogil:
    cdef u64 used = 0
    if pool == HEAP_POOL:
        used = heap_usage(vm).used
    else:
        each_class(vm, add_metadata, &used)
    management_of(vm).peaks[pool] = max(management_of(vm).peaks[pool], used)
    return used


cdef Object* pool_usage(Thread* thread, int pool, u64 used) noexcept nogil:
    if pool == HEAP_POOL:
        return heap_memory_usage(thread, used)
    return new_usage(thread, used, used, UNDEFINED)


cdef int pool_of(VM* vm, const Object* bean) noexcept nogil:
    return HEAP_POOL if bean == management_of(vm).pools[HEAP_POOL] else METASPACE_POOL


cdef public Object* Management_GetMemoryUsage(Thread* thread, bint is_heap) noexcept nogil:
    cdef int pool = HEAP_POOL if is_heap else METASPACE_POOL
    return pool_usage(thread, pool, bytes_in(thread.vm, pool))


cdef public Object* Management_GetMemoryPoolUsage(Thread* thread, Object* bean) noexcept nogil:
    return Management_GetMemoryUsage(thread, pool_of(thread.vm, bean) == HEAP_POOL)


cdef public void note_heap_peak(VM* vm) noexcept nogil:
    """The heap is at its fullest just before a collection."""
    cdef Management* state = management_of(vm)
    cdef HeapUsage usage = heap_usage(vm)
    cdef int i
    for i in range(<int>COLLECTOR_COUNT):
        if usage.last[i].start_nanos > state.heap_peak_since:
            state.peaks[HEAP_POOL] = max(state.peaks[HEAP_POOL], usage.last[i].used_before)


cdef public void reset_pool_peak(VM* vm, Object* pool) noexcept nogil:
    if pool_of(vm, pool) == HEAP_POOL:
        management_of(vm).heap_peak_since = monotonic_nanos()
    management_of(vm).peaks[pool_of(vm, pool)] = 0


cdef public Object* Management_GetPeakMemoryPoolUsage(Thread* thread, Object* bean) noexcept nogil:
    cdef int pool = pool_of(thread.vm, bean)
    note_heap_peak(thread.vm)
    bytes_in(thread.vm, pool)
    return pool_usage(thread, pool, management_of(thread.vm).peaks[pool])


cdef public Object* Management_GetPoolCollectionUsage(Thread* thread, Object* bean) noexcept nogil:
    if pool_of(thread.vm, bean) != HEAP_POOL:
        return NULL
    cdef HeapUsage usage = heap_usage(thread.vm)
    cdef int latest = usage.last[1].end_nanos > usage.last[0].end_nanos
    return heap_memory_usage(thread, usage.last[latest].used_after)


cdef public i32 Management_GetGCExtAttributeInfo(
    Thread* thread, Object* collector, void* result, i32 capacity
) noexcept nogil:
    """The JDK insists on at least one."""
    (<CollectorAttribute*>result)[0] = CollectorAttribute(
        "GcThreadCount", c'I', "Number of GC threads"
    )
    return 1


cdef void fill_usages(Thread* thread, Object* usages, u64 heap_used) noexcept nogil:
    cdef Object* usage
    cdef int pool
    for pool in range(<int>POOL_COUNT):
        if thread.pending == NULL:
            usage = pool_usage(
                thread, pool, heap_used if pool == HEAP_POOL else bytes_in(thread.vm, pool)
            )
            store_element(thread, usages, pool, usage)


cdef public void Management_GetLastGCStat(
    Thread* thread, Object* collector, void* result
) noexcept nogil:
    cdef CollectionRecord* record = <CollectionRecord*>result
    cdef HeapUsage usage = heap_usage(thread.vm)
    cdef Pause* pause = &usage.last[collector_of(thread.vm, collector)]
    record.number = usage.collections[collector_of(thread.vm, collector)]
    record.start_millis = (pause.start_nanos - boot_state(thread.vm).start_nanos) // NANOS_PER_MILLI
    record.end_millis = (pause.end_nanos - boot_state(thread.vm).start_nanos) // NANOS_PER_MILLI
    fill_usages(thread, resolve_handle(record.usages_before), pause.used_before)
    fill_usages(thread, resolve_handle(record.usages_after), pause.used_after)
    record.attribute_count = 1
    record.attributes[0].i = 1
