"""The header word: thin locks, identity hashes, and inflating it to a Monitor and back."""

from pyjvm.heap.layout cimport (
    ONE_REENTRY, REENTRIES, WORD_INFLATED, WORD_SHIFT, WORD_STATE, WORD_THIN, WORD_UNLOCKED,
    compress, expand,
)
from pyjvm.runtime.collection cimport add_weak_table
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.inflated cimport (
    Monitor, back_off, disown, enter_contended, notify_inflated, try_own, wait_inflated,
)
from pyjvm.runtime.model cimport Tracer, next_random, try_lock, try_unlock
from pyjvm.runtime.parking cimport interrupt_flag
from pyjvm.runtime.threads cimport platform_threads
from pyjvm.runtime.unwinding cimport is_unwinding_requested
from pyjvm.system.atomics cimport compare_and_set, load_acquire, load_volatile
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport Arena, align_up, allocate, arena_allocate
from pyjvm.system.types cimport u8, u32

cdef enum:
    # An inflated word is the Monitor's compressed address, whose low bits this leaves free.
    MONITOR_ALIGNMENT = 32
    THIN_ATTEMPTS = 2

cdef struct Monitors:
    Lock lock
    Arena arena
    Vector in_use
    Vector spare


cdef inline bint is_inflated(u32 word) noexcept nogil:
    return word & WORD_STATE == WORD_INFLATED


cdef inline Monitor* monitor_in(u32 word) noexcept nogil:
    return <Monitor*>expand(word - WORD_INFLATED)


cdef inline u32 owner_in(u32 word) noexcept nogil:
    """As a Thread.thin_lock, or 0."""
    if is_inflated(word):
        return load_acquire(&monitor_in(word).owner)
    return word & ~<u32>REENTRIES if word & WORD_STATE == WORD_THIN else 0


cdef void deflate_idle(Tracer* tracer) noexcept nogil:
    cdef Monitors* monitors = <Monitors*>tracer.vm.monitors
    cdef Monitor* monitor
    cdef u32 i, kept = 0
    for i in range(monitors.in_use.count):
        monitor = <Monitor*>monitors.in_use.items[i]
        if tracer.is_alive(tracer, monitor.object):
            if monitor.owner or monitor.users:
                monitors.in_use.items[kept] = monitor
                kept += 1
                continue
            monitor.object.word = monitor.hash << WORD_SHIFT
        vector_append(&monitors.spare, monitor)
    monitors.in_use.count = kept


cdef public void monitors_start(VM* vm) noexcept nogil:
    vm.monitors = allocate(sizeof(Monitors))
    add_weak_table(vm, deflate_idle)


cdef Monitor* take_monitor(Monitors* monitors) noexcept nogil:
    if monitors.spare.count:
        monitors.spare.count -= 1
        return <Monitor*>monitors.spare.items[monitors.spare.count]
    return <Monitor*>align_up(
        <size_t>arena_allocate(&monitors.arena, sizeof(Monitor) + MONITOR_ALIGNMENT),
        MONITOR_ALIGNMENT)


cdef Monitor* inflate(VM* vm, Object* obj) noexcept nogil:
    """Any thread may inflate, since the owner of a thin lock changes it only by compare_and_set."""
    cdef Monitors* monitors = <Monitors*>vm.monitors
    cdef Monitor* monitor = NULL
    cdef u32 word = load_acquire(&obj.word)
    if is_inflated(word):
        return monitor_in(word)
    lock_acquire(&monitors.lock)
    if not is_inflated(load_acquire(&obj.word)):
        monitor = take_monitor(monitors)
        monitor.object = obj
        vector_append(&monitors.in_use, monitor)
    while monitor:
        word = load_acquire(&obj.word)
        monitor.owner = owner_in(word)
        monitor.reentries = (word & REENTRIES) // ONE_REENTRY if monitor.owner else 0
        monitor.hash = 0 if monitor.owner else word >> WORD_SHIFT
        if compare_and_set(&obj.word, word, compress(monitor) + WORD_INFLATED):
            break
    lock_release(&monitors.lock)
    return monitor_in(load_acquire(&obj.word))


cdef inline bint enter_thin(Thread* thread, Object* obj) noexcept nogil:
    cdef int attempt
    for attempt in range(THIN_ATTEMPTS):
        if try_lock(thread, obj):
            return True
        if load_acquire(&obj.word) and load_acquire(&obj.word) & WORD_STATE != WORD_THIN:
            break
        back_off(attempt)
    return False


cdef void enter_slow(Thread* thread, Object* obj) noexcept nogil:
    if enter_thin(thread, obj):
        return
    cdef Monitor* monitor = inflate(thread.vm, obj)
    if load_acquire(&monitor.owner) == thread.thin_lock:
        monitor.reentries += 1
    elif not try_own(thread, monitor):
        enter_contended(thread, monitor)


cdef public void monitor_enter(Thread* thread, Object* obj) noexcept nogil:
    cdef u32 word = load_acquire(&obj.word)
    if not (is_inflated(word) and try_own(thread, monitor_in(word))):
        enter_slow(thread, obj)


cdef public bint monitor_is_held(Thread* thread, Object* obj) noexcept nogil:
    return owner_in(load_acquire(&obj.word)) == thread.thin_lock


cdef bint check_owner(Thread* thread, Object* obj) noexcept nogil:
    if monitor_is_held(thread, obj):
        return True
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner")
    return False


cdef public void monitor_exit(Thread* thread, Object* obj) noexcept nogil:
    if try_unlock(thread, obj):
        return
    if not monitor_is_held(thread, obj):
        if not is_unwinding_requested(thread):  # which may have ended a wait without the monitor
            check_owner(thread, obj)
        return
    cdef Monitor* monitor = monitor_in(load_acquire(&obj.word))
    if monitor.reentries:
        monitor.reentries -= 1
    else:
        disown(thread, monitor)


cdef public void monitor_wait(Thread* thread, Object* obj, i64 millis) noexcept nogil:
    """A thread both notified and interrupted returns normally, so the notification is not lost."""
    if not check_owner(thread, obj):
        return
    cdef u8* interrupted = interrupt_flag(thread.vm, thread.object)
    if not load_volatile(interrupted) and wait_inflated(thread, inflate(thread.vm, obj), millis):
        return
    if load_volatile(interrupted):
        if thread.object == thread.carrier:  # Object.wait clears a virtual thread's itself
            interrupted[0] = False
        throw_new(thread, "java/lang/InterruptedException", NULL)


cdef public void monitor_notify(Thread* thread, Object* obj, bint everyone) noexcept nogil:
    cdef u32 word = load_acquire(&obj.word)
    if check_owner(thread, obj) and is_inflated(word):
        notify_inflated(monitor_in(word), everyone)


cdef u32 new_hash(Thread* thread) noexcept nogil:
    cdef u32 hash = 0
    while hash == 0:
        hash = next_random(thread) >> WORD_SHIFT
    return hash


cdef public i32 identity_hash(Thread* thread, Object* obj) noexcept nogil:
    if load_acquire(&obj.word) == 0:
        compare_and_set(&obj.word, 0, new_hash(thread) << WORD_SHIFT)
    cdef u32 word = load_acquire(&obj.word)
    if word and word & WORD_STATE == WORD_UNLOCKED:
        return word >> WORD_SHIFT
    cdef Monitor* monitor = inflate(thread.vm, obj)
    if not load_acquire(&monitor.hash):
        compare_and_set(&monitor.hash, 0, new_hash(thread))
    return load_acquire(&monitor.hash)


cdef public Thread* monitor_owner(VM* vm, Object* obj) noexcept nogil:
    cdef const Vector* threads = platform_threads(vm)
    cdef u32 i
    for i in range(threads.count):
        if monitor_is_held(<Thread*>threads.items[i], obj):
            return <Thread*>threads.items[i]
    return NULL
