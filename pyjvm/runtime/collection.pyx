"""Running collections, and choosing which kind to run."""

from libc.stdio cimport fflush, printf, stdout

from pyjvm.heap.buffers cimport allocate_slowly, allocated_bytes, retire_buffers
from pyjvm.heap.marking cimport Marker, mark_object, new_marker
from pyjvm.heap.pool cimport trim_pool
from pyjvm.heap.preparing cimport prepare_full_marking, prepare_young_marking
from pyjvm.heap.sizing cimport (
    Sizing, has_room, is_full_collection_due, resize_after_full, resize_after_young,
)
from pyjvm.heap.space cimport BLOCK_SIZE, Heap, heap_create, is_marked
from pyjvm.heap.sweeping cimport sweep_heap
from pyjvm.heap.walking cimport find_object, walk_heap
from pyjvm.runtime.continuations cimport trace_suspended
from pyjvm.runtime.exhaustion cimport run_out_of_memory
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.references cimport KEEP_NO_SOFT, References, process_references
from pyjvm.runtime.roots cimport trace_mounted
from pyjvm.runtime.thread_records cimport Registry, registry_of, request_scrub
from pyjvm.runtime.threads cimport (
    enter_native, enter_vm, mounted_on, platform_threads, resume_the_world, stop_the_world,
)
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.events cimport NO_DEADLINE
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport UNLIKELY, u32

cdef enum Kind:
    YOUNG
    FULL
    LAST_RESORT  # a full one that clears every soft reference

cdef enum Cause:
    ALLOCATION
    REQUEST
    CLASSES

cdef enum:
    MEGABYTE = 1 << 20
    SOFT_MILLIS_PER_FREE_MEGABYTE = 1000
    USUAL_MARKERS = 8  # more would wait for memory, and for the pool
    # Under CollectAtEveryChance, so many allocations collect; then the gap between collections
    # doubles at each period, so that a program that allocates gigabytes still ends.
    STRESS_COLLECTIONS = 40000
    STRESS_PERIOD = 2000
    STRESS_DOUBLINGS = 24

cdef struct Collector:
    Tracer tracer
    Heap* heap
    Marker* marker
    Sizing sizing
    References references
    Vector roots  # of the collection under way
    Lock lock  # for the next four
    Vector kept_forever
    u32 kept_and_old
    Vector root_tracers
    Vector weak_tables
    u64 collections[2]
    i64 pause_nanos[2]
    Pause last[2]
    i64 resumed_nanos
    bint is_stressed


cdef inline Collector* collector_of(VM* vm) noexcept nogil:
    return <Collector*>vm.collection


cdef void visit_root(Tracer* tracer, const void* word) noexcept nogil:
    cdef Collector* collector = <Collector*>tracer
    cdef Heap* heap = collector.heap
    cdef Object* obj = find_object(heap, word)
    if obj and (tracer.is_full or not is_marked(heap, obj)):
        vector_append(&collector.roots, obj)


cdef bint has_survived(Tracer* tracer, const Object* obj) noexcept nogil:
    return is_marked((<Collector*>tracer).heap, obj)


cdef u64 marking_threads(VM* vm) noexcept nogil:
    return flag(vm, "ParallelGCThreads") or min(flag(vm, "ActiveProcessorCount"), USUAL_MARKERS)


cdef public bint collection_start(VM* vm) noexcept nogil:
    cdef Heap* heap = heap_create(flag(vm, "MaxHeapSize"))
    if heap == NULL:
        return False
    cdef Collector* collector = <Collector*>allocate(sizeof(Collector))
    collector.tracer.visit = visit_root
    collector.tracer.is_alive = has_survived
    collector.tracer.vm = vm
    collector.heap = heap
    collector.marker = new_marker(heap, marking_threads(vm))
    collector.references.start_nanos = collector.resumed_nanos = monotonic_nanos()
    collector.is_stressed = flag(vm, "CollectAtEveryChance")
    resize_after_full(&collector.sizing, heap, False)
    vm.heap = heap
    vm.collection = collector
    return True


cdef void append_locked(Collector* collector, Vector* vector, const void* item) noexcept nogil:
    lock_acquire(&collector.lock)
    vector_append(vector, item)
    lock_release(&collector.lock)


cdef public void keep_forever(VM* vm, Object* obj) noexcept nogil:
    append_locked(collector_of(vm), &collector_of(vm).kept_forever, obj)


cdef public void add_roots(VM* vm, TraceFunction trace) noexcept nogil:
    append_locked(collector_of(vm), &collector_of(vm).root_tracers, <void*>trace)


cdef public void add_weak_table(VM* vm, TraceFunction sweep) noexcept nogil:
    append_locked(collector_of(vm), &collector_of(vm).weak_tables, <void*>sweep)


cdef public References* references_of(Thread* thread) noexcept nogil:
    return &collector_of(thread.vm).references


cdef void call_each(const Vector* functions, Tracer* tracer) noexcept nogil:
    cdef u32 i
    for i in range(functions.count):
        (<TraceFunction>functions.items[i])(tracer)


cdef void find_roots(Collector* collector) noexcept nogil:
    cdef Tracer* tracer = &collector.tracer
    cdef const Vector* threads = platform_threads(tracer.vm)
    cdef u32 i
    collector.roots.count = 0
    for i in range(threads.count):
        retire_buffers(&mounted_on(<Thread*>threads.items[i]).mutator)
        trace_mounted(<Thread*>threads.items[i], tracer)
    trace_suspended(tracer)
    visit_root(tracer, registry_of(tracer.vm).virtual_threads.unblocked)
    for i in range(0 if tracer.is_full else collector.kept_and_old, collector.kept_forever.count):
        visit_root(tracer, collector.kept_forever.items[i])
    collector.kept_and_old = collector.kept_forever.count
    call_each(&collector.root_tracers, tracer)


cdef i64 soft_millis(Heap* heap, Kind kind) noexcept nogil:
    if kind == FULL:
        return (
            (heap.maximum - min(heap.old_bytes, heap.maximum)) // MEGABYTE
            * SOFT_MILLIS_PER_FREE_MEGABYTE)
    return NO_DEADLINE if kind == YOUNG else KEEP_NO_SOFT


cdef void mark_and_sweep(Collector* collector, Kind kind) noexcept nogil:
    cdef Marker* marker = collector.marker
    cdef u32 i
    collector.tracer.is_full = kind != YOUNG
    marker.referent_offset = collector.tracer.vm.known.referent
    find_roots(collector)
    if kind == YOUNG:
        prepare_young_marking(marker.heap, marker.pool)
    else:
        prepare_full_marking(marker.heap)
    for i in range(collector.roots.count):
        mark_object(marker, <Object*>collector.roots.items[i])
    process_references(&collector.references, marker, soft_millis(marker.heap, kind))
    call_each(&collector.weak_tables, &collector.tracer)
    trim_pool(marker.pool)
    sweep_heap(marker.heap, kind != YOUNG, collector.is_stressed)


cdef inline u64 collection_count(Collector* collector) noexcept nogil:
    return collector.collections[<int>YOUNG] + collector.collections[<int>FULL]


cdef const char* cause_name(Cause cause) noexcept nogil:
    if cause == REQUEST:
        return "System.gc()"
    if cause == CLASSES:
        return "Metadata GC Threshold"
    return "Allocation Failure"


cdef void collect(Collector* collector, Kind kind, Cause cause) noexcept nogil:
    cdef Heap* heap = collector.heap
    cdef u64 before = heap.old_bytes + heap.young_bytes
    cdef i64 start = monotonic_nanos()
    collector.sizing.allocated += heap.young_bytes
    mark_and_sweep(collector, kind)
    cdef i64 pause = monotonic_nanos() - start
    if kind == YOUNG:
        resize_after_young(&collector.sizing, heap, pause, start - collector.resumed_nanos)
    else:
        resize_after_full(&collector.sizing, heap, cause == REQUEST)
    collector.resumed_nanos = start + pause
    if flag(collector.tracer.vm, "PrintGC"):
        printf(
            "[%.3fs][info][gc] GC(%lu) Pause %s (%s) %luM->%luM(%luM) %.3fms\n",
            (start + pause - collector.references.start_nanos) / 1e9, collection_count(collector),
            <const char*>"Young" if kind == YOUNG else <const char*>"Full", cause_name(cause),
            before // MEGABYTE, heap.old_bytes // MEGABYTE, heap.committed_bytes // MEGABYTE,
            pause / 1e6)
        fflush(stdout)
    collector.collections[kind != YOUNG] += 1
    collector.pause_nanos[kind != YOUNG] += pause
    collector.last[kind != YOUNG] = Pause(start, start + pause, before, heap.old_bytes)


cdef void collect_fully(Thread* thread, Cause cause) noexcept nogil:
    stop_the_world(thread)
    enter_native(thread)
    collect(collector_of(thread.vm), FULL, cause)
    enter_vm(thread)
    resume_the_world(thread)
    request_scrub(thread)


cdef public void collect_all(Thread* thread) noexcept nogil:
    collect_fully(thread, REQUEST)


cdef public void collect_classes(Thread* thread) noexcept nogil:
    collect_fully(thread, CLASSES)


cdef bint make_room(Collector* collector, u64 size, Kind first) noexcept nogil:
    """Tries ever more thorough collections."""
    cdef Heap* heap = collector.heap
    cdef int kind
    cdef Pause* full = &collector.last[<int>FULL]
    if is_full_collection_due(&collector.sizing, heap, size, full.end_nanos - full.start_nanos):
        first = max(first, FULL)
    for kind in range(first, LAST_RESORT + 1):
        collect(collector, <Kind>kind, ALLOCATION)
        if has_room(heap, size):
            return True
    return False


cdef void* collect_and_allocate(Thread* thread, u64 size, Kind first) noexcept nogil:
    """The thread stays in the VM state as the world resumes, so the room that it made is its."""
    cdef Collector* collector = collector_of(thread.vm)
    cdef Heap* heap = collector.heap
    cdef u64 count = collection_count(collector)
    cdef void* memory = NULL
    stop_the_world(thread)
    if collection_count(collector) != count:
        memory = allocate_slowly(heap, &thread.mutator, size, False)
    cdef bint is_possible = memory != NULL
    if not is_possible:
        enter_native(thread)
        is_possible = make_room(collector, size, first)
        enter_vm(thread)
    resume_the_world(thread)
    request_scrub(thread)
    if is_possible and memory == NULL:
        memory = allocate_slowly(heap, &thread.mutator, size, True)
        if memory == NULL and first != LAST_RESORT:
            return collect_and_allocate(thread, size, LAST_RESORT)
    return memory


cdef void* allocate_under_stress(Thread* thread, u64 size) noexcept nogil:
    """Full collections get as much time as the others do."""
    cdef Collector* collector = collector_of(thread.vm)
    cdef Heap* heap = collector.heap
    cdef u64 count = collection_count(collector), gap = 0
    cdef i64* spent = collector.pause_nanos
    cdef void* memory = NULL
    if count > STRESS_COLLECTIONS:
        gap = <u64>8 << min((count - STRESS_COLLECTIONS) // STRESS_PERIOD, STRESS_DOUBLINGS)
    if gap > BLOCK_SIZE and heap.young_bytes < gap:
        memory = allocate_slowly(heap, &thread.mutator, size, False)
    if memory == NULL:
        memory = collect_and_allocate(
            thread, size, FULL if spent[<int>FULL] < spent[<int>YOUNG] else YOUNG)
    thread.mutator.limit = min(thread.mutator.limit, thread.mutator.top + gap)
    return memory


cdef public void* allocate_or_collect(Thread* thread, u64 size) noexcept nogil:
    cdef Collector* collector = collector_of(thread.vm)
    cdef Heap* heap = collector.heap
    cdef void* memory
    if UNLIKELY(size > heap.maximum):
        memory = NULL
    elif UNLIKELY(collector.is_stressed):
        memory = allocate_under_stress(thread, size)
    else:
        memory = allocate_slowly(heap, &thread.mutator, size, False)
        if memory == NULL:
            memory = collect_and_allocate(thread, size, YOUNG)
    if memory == NULL:
        run_out_of_memory(thread, "Java heap space")
    elif UNLIKELY(size >= MEGABYTE):
        request_scrub(thread)
    return memory


cdef public HeapUsage heap_usage(VM* vm) noexcept nogil:
    """The bytes that may be allocated before the next collection count as committed."""
    cdef Collector* collector = collector_of(vm)
    cdef Heap* heap = collector.heap
    cdef HeapUsage usage
    usage.maximum = heap.maximum
    usage.used = min(heap.old_bytes + heap.young_bytes, heap.maximum)
    usage.committed = min(
        max(heap.committed_bytes, heap.old_bytes + heap.young_limit, usage.used), heap.maximum)
    usage.collections = collector.collections
    usage.pause_nanos = collector.pause_nanos
    usage.last = collector.last
    return usage


cdef public i64 nanos_since_full_collection(VM* vm) noexcept nogil:
    cdef Collector* collector = collector_of(vm)
    return monotonic_nanos() - max(
        collector.last[<int>FULL].end_nanos, collector.references.start_nanos)


cdef public void each_object(VM* vm, ObjectVisitor visit, void* context) noexcept nogil:
    walk_heap(<Heap*>vm.heap, visit, context)


cdef public u64 total_allocated_bytes(VM* vm) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    cdef u64 total = registry.allocated_by_dead
    cdef u32 i
    for i in range(registry.platform_threads.count):
        total += allocated_bytes(&mounted_on(<Thread*>registry.platform_threads.items[i]).mutator)
    return total
