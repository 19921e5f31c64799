"""ThreadSnapshot, behind HotSpotDiagnosticMXBean.dumpThreads."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.backtraces cimport capture_frames, trace_elements
from pyjvm.runtime.calls cimport call_static, call_virtual
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.java_threads cimport (
    STATUS_BLOCKED, STATUS_NEW, STATUS_PARKED, STATUS_RUNNABLE, STATUS_TERMINATED,
    STATUS_TIMED_PARKED, ThreadFacts, ThreadStatus, thread_facts, thread_of,
)
from pyjvm.runtime.members cimport field_named, get_reference, set_reference
from pyjvm.runtime.model cimport Class, Thread
from pyjvm.runtime.threads cimport resume_the_world, stop_the_world
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, u32

cdef enum BlockerType:  # the ordinals of ThreadSnapshot.BlockerLockType
    PARK_BLOCKER
    WAITING_TO_LOCK
    WAITING_ON


cdef void note_blocker(
    Thread* thread, Object* snapshot, BlockerType type, Object* blocker
) noexcept nogil:
    (<i32*>field_named(snapshot, "blockerTypeOrdinal"))[0] = type
    set_reference(thread, snapshot, "blockerObject", blocker)


cdef void note_platform_state(Thread* thread, Object* snapshot, Thread* target) noexcept nogil:
    cdef ThreadFacts facts = thread_facts(target)
    cdef BlockerType type = WAITING_TO_LOCK if facts.status == STATUS_BLOCKED else WAITING_ON
    (<i32*>field_named(snapshot, "threadStatus"))[0] = facts.status
    if facts.monitor:
        note_blocker(thread, snapshot, type, facts.monitor)


cdef void note_virtual_state(Thread* thread, Object* snapshot, Object* virtual) noexcept nogil:
    """Its state is a matter of the class library, so this runs Java."""
    cdef Object* state = call_virtual(thread, virtual, "getState", "()Ljava/lang/Thread$State;").p
    if thread.pending:
        return
    cdef ThreadStatus[6] by_ordinal = [
        STATUS_NEW, STATUS_RUNNABLE, STATUS_BLOCKED, STATUS_PARKED, STATUS_TIMED_PARKED,
        STATUS_TERMINATED]
    cdef i32 ordinal = (<i32*>field_named(state, "ordinal"))[0]
    (<i32*>field_named(snapshot, "threadStatus"))[0] = by_ordinal[ordinal]
    set_reference(thread, snapshot, "carrierThread", get_reference(virtual, "carrierThread"))


cdef bint is_virtual(Object* java_thread) noexcept nogil:
    return get_reference(java_thread, "holder") == NULL


cdef bint capture(
    Thread* thread, Object* snapshot, Object* java_thread, Vector* frames
) noexcept nogil:
    """With the world stopped. False if the thread is not alive."""
    cdef Thread* target = thread_of(thread.vm, java_thread)
    if target == NULL:
        return False
    set_reference(thread, snapshot, "name", get_reference(java_thread, "name"))
    note_blocker(thread, snapshot, PARK_BLOCKER, get_reference(java_thread, "parkBlocker"))
    if not is_virtual(java_thread):
        note_platform_state(thread, snapshot, target)
    capture_frames(thread, target, -1, frames)
    return True


cdef public Object* JVM_CreateThreadSnapshot(Thread* thread, Object* java_thread) noexcept nogil:
    cdef Class* cls = boot_class(thread, "jdk/internal/vm/ThreadSnapshot")
    cdef Object* snapshot = new_instance(thread, cls) if cls else NULL
    if snapshot == NULL:
        return NULL
    cdef u32 references = thread.local_references.count
    cdef Vector frames = Vector(NULL, 0, 0)
    stop_the_world(thread)
    cdef bint is_alive = capture(thread, snapshot, java_thread, &frames)
    resume_the_world(thread)
    cdef Object* elements = trace_elements(thread, &frames) if is_alive else NULL
    thread.local_references.count = references
    if elements == NULL:
        return NULL
    set_reference(thread, snapshot, "stackTrace", elements)
    call_static(
        thread, "java/lang/StackTraceElement", "of",
        "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", elements)
    if thread.pending == NULL and is_virtual(java_thread):
        note_virtual_state(thread, snapshot, java_thread)
    return snapshot
