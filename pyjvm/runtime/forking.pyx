"""Stopping threads for a fork, and clearing up after those that the child does not have."""

from libc.string cimport strlen, strncmp

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.collection cimport each_object
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.hosting cimport remove_host
from pyjvm.runtime.inflated cimport leave_queues
from pyjvm.runtime.initialization cimport abandon_initialization
from pyjvm.runtime.java_threads cimport (
    STATUS_PARKED, STATUS_TIMED_PARKED, STATUS_WAITING, ThreadStatus, mark_terminated, thread_facts,
)
from pyjvm.runtime.model cimport Class
from pyjvm.runtime.monitors cimport monitor_exit, monitor_is_held
from pyjvm.runtime.thread_records cimport (
    Carrier, Registry, carrier_of, registry_of, remove_platform_thread,
)
from pyjvm.runtime.threads cimport resume_the_world, stop_the_world
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.events cimport NANOS_PER_MILLI, deadline_after
from pyjvm.system.guest_threads cimport hold_guest_threads, revive_guest_threads
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.types cimport u32

cdef enum:
    SETTLING_MILLIS = 50  # what a fork costs while some thread is blocked in native code


cdef public void hold_threads(Thread* thread, Ledger* ledger) noexcept nogil:
    stop_the_world(thread)
    hold_guest_threads(ledger, deadline_after(SETTLING_MILLIS, NANOS_PER_MILLI))
    lock_acquire(&registry_of(thread.vm).hosting.lock)


cdef public void resume_in_parent(Thread* thread, Ledger* ledger) noexcept nogil:
    lock_release(&registry_of(thread.vm).hosting.lock)
    lock_release(&ledger.gate)
    resume_the_world(thread)


cdef void exit_monitor(Object* obj, void* dead) noexcept nogil:
    while monitor_is_held(<Thread*>dead, obj):
        monitor_exit(<Thread*>dead, obj)


cdef void abandon_class(Class* cls, void* dead) noexcept nogil:
    if cls.initializer == dead:
        abandon_initialization((<Thread*>dead).vm, cls)


cdef void let_go(Thread* dead) noexcept nogil:
    cdef FrameCursor frames = frames_of(dead)
    if next_frame(&frames):
        each_object(dead.vm, exit_monitor, dead)
        each_class(dead.vm, abandon_class, dead)


cdef void bury(Thread* platform) noexcept nogil:
    cdef Carrier* carrier = carrier_of(platform)
    if carrier.waiter:
        leave_queues(carrier.waiter)
    let_go(platform)
    if carrier.running != platform:
        let_go(carrier.running)
        platform.mutator = carrier.running.mutator
    if carrier.host:
        remove_host(platform)
    if platform.carrier:
        mark_terminated(platform)
    remove_platform_thread(platform)


cdef inline bint is_in(const FrameCursor* frame, const char* prefix) noexcept nogil:
    return strncmp(frame.method.owner.name, prefix, strlen(prefix)) == 0


cdef bint has_work_of_the_parent(Carrier* carrier) noexcept nogil:
    """What the parent was doing, or had queued, must not be done twice. Idle workers have none."""
    cdef FrameCursor frames = frames_of(carrier.running)
    cdef ThreadStatus status = thread_facts(carrier.platform).status
    cdef bint waits_for_ever = status == STATUS_PARKED or status == STATUS_WAITING
    cdef bint is_starting = True
    while next_frame(&frames):
        is_starting = False
        if not frames.method.owner.loader.trusted:
            return True
        if is_in(&frames, "java/util/TimerThread") or is_in(
            &frames, "java/util/concurrent/ScheduledThreadPoolExecutor"
        ):
            return not waits_for_ever
        if is_in(&frames, "java/util/concurrent/ThreadPoolExecutor"):
            return not waits_for_ever and status != STATUS_TIMED_PARKED
    return is_starting


cdef bint can_go_on(Carrier* carrier) noexcept nogil:
    """Python forgets all its other threads, and so a callback cannot go on."""
    if carrier.guest == NULL:
        return False
    if carrier.host or carrier.platform.carrier and has_work_of_the_parent(carrier):
        carrier.guest.is_waiting = False
    return carrier.guest.is_waiting


cdef public void resume_in_child(Thread* thread, Ledger* ledger) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef Carrier* carrier
    cdef u32 i
    lock_release(&registry.hosting.lock)
    for i in reversed(range(registry.platform_threads.count)):
        carrier = carrier_of(<Thread*>registry.platform_threads.items[i])
        if carrier != carrier_of(thread) and not can_go_on(carrier):
            bury(carrier.platform)
    revive_guest_threads(ledger)
    lock_release(&ledger.gate)
    resume_the_world(thread)
