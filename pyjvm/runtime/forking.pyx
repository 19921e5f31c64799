"""Stopping threads for a fork, and clearing up after those that the child does not have."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.collection cimport each_object
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.hosting cimport remove_host
from pyjvm.runtime.inflated cimport leave_queues
from pyjvm.runtime.initialization cimport abandon_initialization
from pyjvm.runtime.java_threads cimport mark_terminated
from pyjvm.runtime.model cimport Class
from pyjvm.runtime.monitors cimport monitor_exit, monitor_is_held
from pyjvm.runtime.thread_records cimport (
    Carrier, Registry, carrier_of, registry_of, remove_platform_thread,
)
from pyjvm.runtime.threads cimport resume_the_world, stop_the_world
from pyjvm.runtime.unloading cimport each_class
from pyjvm.runtime.unwinding cimport leave_application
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


cdef bint can_go_on(Carrier* carrier) noexcept nogil:
    """Python forgets all its other threads, and so a callback cannot go on."""
    if carrier.guest == NULL:
        return False
    if carrier.host:
        carrier.guest.is_waiting = False
    return carrier.guest.is_waiting


cdef public void resume_in_child(Thread* thread, Ledger* ledger) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef Carrier* carrier
    cdef u32 i
    lock_release(&registry.hosting.lock)
    for i in reversed(range(registry.platform_threads.count)):
        carrier = carrier_of(<Thread*>registry.platform_threads.items[i])
        if carrier == carrier_of(thread):
            continue
        if can_go_on(carrier):
            leave_application(carrier.running)
        else:
            bury(carrier.platform)
    revive_guest_threads(ledger)
    lock_release(&ledger.gate)
    resume_the_world(thread)
