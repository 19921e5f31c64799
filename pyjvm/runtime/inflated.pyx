"""Blocking on monitors. A free monitor goes to whoever asks first, not to the longest waiter."""

from pyjvm.runtime.continuations cimport can_unmount, yield_continuation
from pyjvm.runtime.hosting cimport BLOCKED, SLEEPING
from pyjvm.runtime.java_threads cimport (
    STATUS_BLOCKED, STATUS_RUNNABLE, STATUS_TIMED_WAITING, STATUS_WAITING, ThreadStatus,
)
from pyjvm.runtime.parking cimport block_until, set_thread_status
from pyjvm.runtime.thread_records cimport Carrier, carrier_of
from pyjvm.runtime.virtual_threads cimport (
    notify_virtual, prepare_to_enter, prepare_to_wait, unblock_virtual,
)
from pyjvm.system.atomics cimport full_fence, load_acquire, store_release
from pyjvm.system.events cimport NANOS_PER_MILLI, NO_DEADLINE, deadline_after, event_signal
from pyjvm.system.locks cimport lock_acquire, lock_release

cdef enum:
    SPIN_ATTEMPTS = 4


cdef void enqueue(WaiterQueue* queue, Waiter* waiter) noexcept nogil:
    waiter.queue = queue
    waiter.previous = queue.last
    waiter.next = NULL
    waiter.is_woken = False
    if queue.last:
        queue.last.next = waiter
    else:
        queue.first = waiter
    queue.last = waiter


cdef void dequeue(Waiter* waiter) noexcept nogil:
    if waiter.queue == NULL:
        return
    if waiter.previous:
        waiter.previous.next = waiter.next
    else:
        waiter.queue.first = waiter.next
    if waiter.next:
        waiter.next.previous = waiter.previous
    else:
        waiter.queue.last = waiter.previous
    waiter.queue = NULL


cdef public void wake_successor(Thread* thread, Monitor* monitor, bint unmounts) noexcept nogil:
    cdef WaiterQueue* queue = &monitor.entering[unmounts]
    cdef Carrier* carrier = NULL
    cdef Object* virtual = NULL
    lock_acquire(&monitor.lock)
    cdef Waiter* waiter = queue.first
    if waiter and not queue.successor:
        dequeue(waiter)
        queue.successor = waiter
        if unmounts:
            virtual = waiter.thread.object
        else:
            carrier = carrier_of(waiter.thread)
        store_release(&waiter.is_woken, True)
    lock_release(&monitor.lock)
    if virtual:
        unblock_virtual(thread, virtual)
    elif carrier:
        event_signal(&carrier.wake_up)


cdef bint spin_to_own(Thread* thread, Monitor* monitor) noexcept nogil:
    cdef int attempt
    for attempt in range(SPIN_ATTEMPTS):
        if not load_acquire(&monitor.owner) and try_own(thread, monitor):
            return True
        back_off(attempt)
    return False


cdef void move(Monitor* monitor, Waiter* waiter, WaiterQueue* queue) noexcept nogil:
    """Puts the waiter in that queue. With none, it has done with the monitor."""
    lock_acquire(&monitor.lock)
    if monitor.entering[waiter.unmounts].successor == waiter:
        monitor.entering[waiter.unmounts].successor = NULL
    if queue == NULL:
        dequeue(waiter)
        monitor.users -= 1
    elif waiter.queue != queue:
        dequeue(waiter)
        enqueue(queue, waiter)
    lock_release(&monitor.lock)
    full_fence()


cdef void join(Thread* thread, Monitor* monitor, Waiter* waiter) noexcept nogil:
    waiter[0] = Waiter(
        NULL, NULL, NULL, thread, monitor, monitor.object, False, can_unmount(thread))
    lock_acquire(&monitor.lock)
    monitor.users += 1
    lock_release(&monitor.lock)


cdef void set_status(Waiter* waiter, ThreadStatus status) noexcept nogil:
    if not waiter.unmounts:
        set_thread_status(waiter.thread.vm, waiter.thread.carrier, status)


cdef void block(Waiter* waiter, ThreadStatus status, i64 deadline) noexcept nogil:
    cdef Thread* thread = waiter.thread
    cdef Carrier* carrier = carrier_of(thread)
    if waiter.unmounts:
        yield_continuation(thread)
        return
    carrier.monitor = waiter.object
    carrier.waiter = waiter
    if status == STATUS_BLOCKED:
        block_until(thread, &waiter.is_woken, deadline, NULL, BLOCKED)
    else:
        block_until(thread, &waiter.is_woken, deadline, thread.object, SLEEPING)
    carrier.monitor = NULL
    carrier.waiter = NULL


cdef public void leave_queues(void* waiter) noexcept nogil:
    """It may have been the one that was woken, so another is."""
    cdef Monitor* monitor = <Monitor*>(<Waiter*>waiter).monitor
    move(monitor, <Waiter*>waiter, NULL)
    if try_own((<Waiter*>waiter).thread, monitor):
        disown((<Waiter*>waiter).thread, monitor)


cdef bint compete(Thread* thread, Monitor* monitor, Waiter* waiter) noexcept nogil:
    """False if it gave up. The waiter is queued before its last try, so no exit misses it."""
    cdef u32 throws = carrier_of(thread).unwinding.throws
    while not spin_to_own(thread, monitor):
        move(monitor, waiter, &monitor.entering[waiter.unmounts])
        if try_own(thread, monitor):
            break
        if waiter.unmounts:
            prepare_to_enter(thread)
        set_status(waiter, STATUS_BLOCKED)
        block(waiter, STATUS_BLOCKED, NO_DEADLINE)
        if thread.unwinding and carrier_of(thread).unwinding.throws != throws:
            leave_queues(waiter)
            set_status(waiter, STATUS_RUNNABLE)
            return False
    move(monitor, waiter, NULL)
    set_status(waiter, STATUS_RUNNABLE)
    return True


cdef public void enter_contended(Thread* thread, Monitor* monitor) noexcept nogil:
    cdef Waiter waiter
    back_off(0)
    if not spin_to_own(thread, monitor):
        join(thread, monitor, &waiter)
        compete(thread, monitor, &waiter)


cdef public bint wait_inflated(Thread* thread, Monitor* monitor, i64 millis) noexcept nogil:
    cdef Waiter waiter
    cdef u64 reentries = monitor.reentries
    cdef ThreadStatus status = STATUS_TIMED_WAITING if millis else STATUS_WAITING
    join(thread, monitor, &waiter)
    move(monitor, &waiter, &monitor.waiting)
    if waiter.unmounts:
        prepare_to_wait(thread, millis)
    set_status(&waiter, status)
    monitor.reentries = 0
    disown(thread, monitor)
    block(&waiter, status, deadline_after(millis, NANOS_PER_MILLI) if millis else NO_DEADLINE)
    lock_acquire(&monitor.lock)
    cdef bint is_notified = waiter.queue != &monitor.waiting
    dequeue(&waiter)
    lock_release(&monitor.lock)
    if compete(thread, monitor, &waiter):
        monitor.reentries = reentries
    return is_notified


cdef public void notify_inflated(Monitor* monitor, bint everyone) noexcept nogil:
    """Those notified are not woken until the monitor is free."""
    cdef Waiter* waiter
    if not load_pointer(&monitor.waiting.first):
        return
    lock_acquire(&monitor.lock)
    while monitor.waiting.first:
        waiter = monitor.waiting.first
        dequeue(waiter)
        enqueue(&monitor.entering[waiter.unmounts], waiter)
        if waiter.unmounts:
            notify_virtual(waiter.thread)
        set_status(waiter, STATUS_BLOCKED)
        if not everyone:
            break
    lock_release(&monitor.lock)
