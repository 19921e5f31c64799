"""ThreadSnapshot, behind HotSpotDiagnosticMXBean.dumpThreads."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.backtraces cimport capture_frames, trace_elements
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.java_threads cimport (
    STATUS_BLOCKED, STATUS_PARKED, STATUS_TIMED_PARKED, ThreadFacts, thread_facts, thread_of,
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


cdef void note_state(Thread* thread, Object* snapshot, Thread* target) noexcept nogil:
    cdef ThreadFacts facts = thread_facts(target)
    cdef Object* blocker = facts.monitor
    cdef BlockerType type = WAITING_TO_LOCK if facts.status == STATUS_BLOCKED else WAITING_ON
    if facts.status == STATUS_PARKED or facts.status == STATUS_TIMED_PARKED:
        blocker = get_reference(target.object, "parkBlocker")
        type = PARK_BLOCKER
    (<i32*>field_named(snapshot, "threadStatus"))[0] = facts.status
    (<i32*>field_named(snapshot, "blockerTypeOrdinal"))[0] = type
    set_reference(thread, snapshot, "blockerObject", blocker)
    set_reference(thread, snapshot, "name", get_reference(target.object, "name"))


cdef public Object* JVM_CreateThreadSnapshot(Thread* thread, Object* java_thread) noexcept nogil:
    cdef Class* cls = boot_class(thread, "jdk/internal/vm/ThreadSnapshot")
    cdef Object* snapshot = new_instance(thread, cls) if cls else NULL
    if snapshot == NULL:
        return NULL
    cdef u32 references = thread.local_references.count
    cdef Vector frames = Vector(NULL, 0, 0)
    stop_the_world(thread)
    cdef Thread* target = thread_of(thread.vm, java_thread)
    if target:
        note_state(thread, snapshot, target)
        capture_frames(thread, target, -1, &frames)
    resume_the_world(thread)
    cdef Object* elements = trace_elements(thread, &frames) if target else NULL
    thread.local_references.count = references
    if elements == NULL:
        return NULL
    set_reference(thread, snapshot, "stackTrace", elements)
    call_static(
        thread, "java/lang/StackTraceElement", "of",
        "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", elements)
    return snapshot
