"""The thread bean: times, ThreadInfo and deadlocks. It knows only of platform threads.

All is read with the world stopped, and becomes Java objects once it runs again. In between,
thread.local_references keeps what was found.
"""

from libc.stdlib cimport free

from pyjvm.heap.layout cimport Object, array_data, array_length
from pyjvm.jdk.management.locks cimport (
    awaited_lock, awaited_owner, find_locked_objects, find_owned_synchronizers, list_held_monitors,
    synchronizer_owner,
)
from pyjvm.jdk.management.state cimport management_of
from pyjvm.jdk.reflection.objects cimport new_array_named
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.arrays cimport array_copy
from pyjvm.runtime.backtraces cimport capture_frames, trace_elements
from pyjvm.runtime.calls cimport construct
from pyjvm.runtime.classes cimport array_class_of, primitive_class
from pyjvm.runtime.collection cimport total_allocated_bytes
from pyjvm.runtime.frames cimport NATIVE_BCI, FrameCursor, frames_of, next_frame
from pyjvm.runtime.java_threads cimport (
    STATUS_BLOCKED, STATUS_RUNNABLE, ThreadFacts, thread_facts, thread_of,
)
from pyjvm.runtime.members cimport field_named, get_reference
from pyjvm.runtime.model cimport VM, Class, Thread, store_element
from pyjvm.runtime.threads cimport platform_threads, resume_the_world, stop_the_world
from pyjvm.system.containers cimport Vector, vector_append, vector_contains, vector_release
from pyjvm.system.events cimport NANOS_PER_MILLI
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, i64, u32

cdef enum:
    UNAVAILABLE = -1
    CURRENT_THREAD = 0  # as an id
    IN_NATIVE = 0x400000  # added to a status

cdef enum Measure:
    CPU_TIME
    USER_TIME
    ALLOCATED_BYTES

cdef struct Snapshot:
    Object* java_thread  # NULL if there is no such thread
    ThreadFacts facts
    bint is_in_native
    Object* lock
    Object* owner
    Vector frames
    Vector monitors  # see list_held_monitors
    Vector synchronizers

cdef struct Request:
    i32 depth  # or -1 for all
    Vector locked  # empty unless held monitors are wanted, and so for the next
    Vector synchronizers


cdef bint is_live(Thread* platform) noexcept nogil:
    return (
        platform.carrier != NULL and get_reference(platform.carrier, "name") != NULL
        and thread_of(platform.vm, platform.carrier) != NULL
    )


cdef Thread* thread_with_id(VM* vm, i64 id) noexcept nogil:
    cdef const Vector* threads = platform_threads(vm)
    cdef Thread* platform
    cdef u32 i
    for i in range(threads.count):
        platform = <Thread*>threads.items[i]
        if is_live(platform) and (<i64*>field_named(platform.carrier, "tid"))[0] == id:
            return platform
    return NULL


# ---- Times and allocation

cdef i64 measure(Thread* platform, Measure kind) noexcept nogil:
    if platform == NULL:
        return UNAVAILABLE
    cdef ThreadFacts facts = thread_facts(platform)
    if kind == ALLOCATED_BYTES:
        return facts.allocated_bytes
    return facts.cpu_nanos if kind == CPU_TIME else facts.user_nanos


cdef void measure_all(
    Thread* thread, const i64* ids, i64* results, i32 count, Measure kind
) noexcept nogil:
    cdef i32 i
    stop_the_world(thread)
    for i in range(count):
        results[i] = measure(thread_with_id(thread.vm, ids[i]), kind)
    resume_the_world(thread)


cdef i64 measure_one(Thread* thread, i64 id, Measure kind) noexcept nogil:
    cdef i64 result = 0
    if id == CURRENT_THREAD:
        return measure(thread, kind)
    measure_all(thread, &id, &result, 1, kind)
    return result


cdef void measure_array(Thread* thread, Object* ids, Object* results, Measure kind) noexcept nogil:
    measure_all(thread, <i64*>array_data(ids), <i64*>array_data(results), array_length(ids), kind)


cdef public i64 Management_GetThreadCpuTime(Thread* thread, i64 id, bint is_total) noexcept nogil:
    return measure_one(thread, id, CPU_TIME if is_total else USER_TIME)


cdef public void Management_GetThreadCpuTimes(
    Thread* thread, Object* ids, Object* results, bint is_total
) noexcept nogil:
    measure_array(thread, ids, results, CPU_TIME if is_total else USER_TIME)


cdef public i64 Management_GetOneThreadAllocatedMemory(Thread* thread, i64 id) noexcept nogil:
    return measure_one(thread, id, ALLOCATED_BYTES)


cdef public void Management_GetThreadAllocatedMemory(
    Thread* thread, Object* ids, Object* results
) noexcept nogil:
    measure_array(thread, ids, results, ALLOCATED_BYTES)


cdef public i64 Management_GetTotalThreadAllocatedMemory(Thread* thread) noexcept nogil:
    stop_the_world(thread)
    cdef i64 total = total_allocated_bytes(thread.vm)
    resume_the_world(thread)
    return total


# ---- ThreadInfo

cdef Object* keep(Thread* thread, Object* obj) noexcept nogil:
    if obj:
        vector_append(&thread.local_references, obj)
    return obj


cdef Snapshot* take_snapshot(Thread* thread, Thread* target, const Request* request) noexcept nogil:
    cdef Snapshot* snapshot = <Snapshot*>allocate(sizeof(Snapshot))
    cdef Object* synchronizer
    cdef u32 i
    if target == NULL:
        return snapshot
    cdef FrameCursor top = frames_of(target)
    snapshot.java_thread = keep(thread, target.carrier)
    snapshot.facts = thread_facts(target)
    if snapshot.facts.status == STATUS_RUNNABLE and target != thread:
        snapshot.is_in_native = next_frame(&top) and top.bci == NATIVE_BCI
    snapshot.lock = keep(thread, awaited_lock(target))
    snapshot.owner = keep(thread, awaited_owner(target))
    capture_frames(thread, target, request.depth, &snapshot.frames)
    if request.locked.count:
        list_held_monitors(target, &request.locked, &snapshot.monitors)
    for i in range(request.synchronizers.count):
        synchronizer = <Object*>request.synchronizers.items[i]
        if synchronizer_owner(thread.vm, synchronizer) == target.carrier:
            vector_append(&snapshot.synchronizers, keep(thread, synchronizer))
    for i in range(0, snapshot.monitors.count, 2):
        keep(thread, <Object*>snapshot.monitors.items[i])
    return snapshot


cdef void take_snapshots(
    Thread* thread, Object* ids, const Request* request, Vector* snapshots
) noexcept nogil:
    """Of the threads with those ids, or of all."""
    cdef const Vector* threads = platform_threads(thread.vm)
    cdef Thread* target
    cdef u32 i
    for i in range(<u32>array_length(ids) if ids else threads.count):
        if ids:
            target = thread_with_id(thread.vm, (<i64*>array_data(ids))[i])
        else:
            target = <Thread*>threads.items[i]
        if ids or is_live(target):
            vector_append(snapshots, take_snapshot(thread, target, request))


cdef Object* object_array(
    Thread* thread, const char* element, const Vector* objects, u32 stride
) noexcept nogil:
    cdef Object* array = new_array_named(thread, element, objects.count // stride)
    cdef u32 i
    for i in range(objects.count // stride if array else 0):
        store_element(thread, array, i, <Object*>objects.items[i * stride])
    return array


cdef Object* monitor_depths(Thread* thread, const Vector* monitors, i32 shown) noexcept nogil:
    """A frame beyond the `shown` ones has no depth."""
    cdef Class* cls = array_class_of(thread, primitive_class(thread.vm, c'I'))
    cdef Object* array = new_array(thread, cls, monitors.count // 2) if cls else NULL
    cdef long depth
    cdef u32 i
    for i in range(monitors.count // 2 if array else 0):
        depth = <long>monitors.items[2 * i + 1]
        (<i32*>array_data(array))[i] = depth if depth < shown else UNAVAILABLE
    return array


cdef i64 contention_millis(VM* vm, i64 nanos) noexcept nogil:
    return nanos // NANOS_PER_MILLI if management_of(vm).monitors_contention else UNAVAILABLE


cdef Object* new_thread_info(Thread* thread, Snapshot* snapshot) noexcept nogil:
    cdef ThreadFacts* facts = &snapshot.facts
    cdef Object* trace = trace_elements(thread, &snapshot.frames)
    if trace == NULL:
        return NULL
    cdef Object* depths = monitor_depths(thread, &snapshot.monitors, array_length(trace))
    cdef Object* monitors = object_array(thread, "java/lang/Object", &snapshot.monitors, 2)
    cdef Object* others = object_array(thread, "java/lang/Object", &snapshot.synchronizers, 1)
    return NULL if thread.pending else construct(
        thread, "java/lang/management/ThreadInfo",
        "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
        "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
        snapshot.java_thread, <int>facts.status | (IN_NATIVE if snapshot.is_in_native else 0),
        snapshot.lock, snapshot.owner,
        facts.blocked_count, contention_millis(thread.vm, facts.blocked_nanos),
        facts.waited_count, contention_millis(thread.vm, facts.waited_nanos),
        trace, monitors, depths, others,
    )


cdef Object* take_infos(Thread* thread, Vector* snapshots) noexcept nogil:
    """Makes a ThreadInfo[], and releases the snapshots in any case."""
    cdef Object* infos = new_array_named(thread, "java/lang/management/ThreadInfo", snapshots.count)
    cdef Snapshot* snapshot
    cdef u32 i
    for i in range(snapshots.count):
        snapshot = <Snapshot*>snapshots.items[i]
        if snapshot.java_thread and thread.pending == NULL:
            store_element(thread, infos, i, new_thread_info(thread, snapshot))
        vector_release(&snapshot.frames)
        vector_release(&snapshot.monitors)
        vector_release(&snapshot.synchronizers)
        free(snapshot)
    vector_release(snapshots)
    return NULL if thread.pending else infos


cdef public Object* Management_DumpThreads(
    Thread* thread, Object* ids, bint wants_monitors, bint wants_synchronizers, i32 depth
) noexcept nogil:
    cdef Vector snapshots = Vector(NULL, 0, 0)
    cdef Request request = Request(depth, snapshots, snapshots)
    cdef u32 references = thread.local_references.count
    stop_the_world(thread)
    if wants_monitors:
        find_locked_objects(thread.vm, &request.locked)
    if wants_synchronizers:
        find_owned_synchronizers(thread.vm, &request.synchronizers)
    take_snapshots(thread, ids, &request, &snapshots)
    resume_the_world(thread)
    vector_release(&request.locked)
    vector_release(&request.synchronizers)
    cdef Object* infos = take_infos(thread, &snapshots)
    thread.local_references.count = references
    return infos


cdef public i32 Management_GetThreadInfo(
    Thread* thread, Object* ids, i32 depth, Object* results
) noexcept nogil:
    cdef Object* infos = Management_DumpThreads(thread, ids, False, False, depth)
    if infos:
        array_copy(thread, infos, 0, results, 0, array_length(infos))
    return 0


# ---- Deadlocks

cdef Thread* blocking_thread(Thread* platform, bint only_monitors) noexcept nogil:
    """The platform thread that must unlock before this one can go on, or NULL."""
    cdef ThreadFacts facts = thread_facts(platform)
    cdef Object* owner = NULL
    if facts.status == STATUS_BLOCKED or (facts.monitor == NULL and not only_monitors):
        owner = awaited_owner(platform)
    if owner == NULL or owner == platform.carrier:
        return NULL
    cdef Thread* other = thread_of(platform.vm, owner)
    return other if vector_contains(platform_threads(platform.vm), other) else NULL


cdef bint is_deadlocked(Thread* platform, bint only_monitors) noexcept nogil:
    cdef Thread* other = platform
    cdef u32 _
    for _ in range(platform_threads(platform.vm).count):
        other = blocking_thread(other, only_monitors)
        if other == NULL or other == platform:
            break
    return other == platform


cdef public Object* Management_FindDeadlocks(Thread* thread, bint only_monitors) noexcept nogil:
    cdef Vector found = Vector(NULL, 0, 0)
    cdef u32 i, references = thread.local_references.count
    cdef Thread* platform
    stop_the_world(thread)
    for i in range(platform_threads(thread.vm).count):
        platform = <Thread*>platform_threads(thread.vm).items[i]
        if is_live(platform) and is_deadlocked(platform, only_monitors):
            vector_append(&found, keep(thread, platform.carrier))
    resume_the_world(thread)
    if found.count == 0:
        return NULL
    cdef Object* array = object_array(thread, "java/lang/Thread", &found, 1)
    vector_release(&found)
    thread.local_references.count = references
    return array


cdef public Object* Management_FindMonitorDeadlocks(Thread* thread) noexcept nogil:
    return Management_FindDeadlocks(thread, True)
