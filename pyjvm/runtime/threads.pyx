"""Making and freeing Threads, and tying them to OS threads."""

from libc.stdlib cimport free
from libc.string cimport memmove, memset

from pyjvm.heap.buffers cimport mutator_start, mutator_stop
from pyjvm.heap.layout cimport WORD_OWNER_SHIFT, WORD_THIN, Value
from pyjvm.heap.space cimport Heap
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.reserved_stack cimport RESERVED_FRAME_BYTES
from pyjvm.runtime.thread_records cimport (
    NATIVE_RESERVE, Carrier, Registry, ThreadRecord, carrier_of, record_of, registry_of,
)
from pyjvm.system.atomics cimport fetch_add
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.guest_threads cimport current_guest
from pyjvm.system.ledger cimport current_ledger
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport allocate, fatal
from pyjvm.system.os_threads cimport (
    os_stack_end, pthread_getspecific, pthread_key_create, pthread_self,
    pthread_setspecific,
)
from pyjvm.system.pages cimport release_pages, reserve_pages
from pyjvm.system.types cimport u32

cdef enum:
    SMALLEST_STACK = 64 << 10
    LARGEST_STACK = 1 << 30
    # Our frames can be larger than HotSpot's, and programs choose their -Xss on HotSpot.
    STACK_SCALE = 2
    FRAME_SLACK = 4 << 10  # at the very end, for the arguments of a call that then overflows
    LAST_NUMBER = (1 << (32 - <int>WORD_OWNER_SHIFT)) - 1
    FIRST_THREAD_ID = 4  # the main thread gives itself 3


cdef size_t scaled(size_t stack_size) noexcept nogil:
    return min(max(stack_size, SMALLEST_STACK), LARGEST_STACK) * STACK_SCALE & -sizeof(Value)


cdef public size_t os_stack_size(size_t stack_size) noexcept nogil:
    return scaled(stack_size) + NATIVE_RESERVE


cdef void stay_attached(Carrier* carrier) noexcept nogil:
    """An ending thread's keys are cleared, but a library's destructor may have yet to detach it."""
    pthread_setspecific(registry_of(carrier.platform.vm).current, carrier)


cdef public void threads_start(VM* vm) noexcept nogil:
    cdef Registry* registry = <Registry*>allocate(sizeof(Registry))
    if pthread_key_create(&registry.current, <void*>stay_attached):
        fatal("the system has no thread-local keys left")
    registry.ledger = current_ledger()
    registry.stack_size = flag(vm, "ThreadStackSize")
    registry.next_thread_id = FIRST_THREAD_ID
    vm.threads = registry


cdef public void add_thread_release(VM* vm, ThreadHook release) noexcept nogil:
    vector_append(&registry_of(vm).release_hooks, <void*>release)


cdef u32 take_number(Registry* registry) noexcept nogil:
    """0 if none is left."""
    cdef u32 number = 0
    lock_acquire(&registry.numbers_lock)
    if registry.spare_numbers.count:
        registry.spare_numbers.count -= 1
        number = <size_t>registry.spare_numbers.items[registry.spare_numbers.count]
    elif registry.numbers_used < LAST_NUMBER:
        registry.numbers_used += 1
        number = registry.numbers_used
    lock_release(&registry.numbers_lock)
    return number


cdef public bint start_record(
    VM* vm, ThreadRecord* record, char* frames, size_t frames_size
) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    cdef Thread* thread = &record.thread
    cdef u32 number = take_number(registry)
    thread.vm = vm
    thread.thin_lock = number << WORD_OWNER_SHIFT | WORD_THIN
    thread.random = <u32>(fetch_add(&registry.threads_seeded, 1) + 1) * 0x9E3779B1U | 1
    thread.anchor = &record.root
    thread.frame_limit = frames + frames_size - FRAME_SLACK - <size_t>RESERVED_FRAME_BYTES
    record.root.free = <Value*>frames
    return number != 0


cdef public void release_record(ThreadRecord* record) noexcept nogil:
    cdef Registry* registry = registry_of(record.thread.vm)
    cdef u32 i
    for i in range(registry.release_hooks.count):
        (<ThreadHook>registry.release_hooks.items[i])(&record.thread)
    vector_release(&record.thread.local_references)
    free(record.native_calls)
    lock_acquire(&registry.numbers_lock)
    vector_append(
        &registry.spare_numbers, <void*><size_t>(record.thread.thin_lock >> WORD_OWNER_SHIFT))
    lock_release(&registry.numbers_lock)


cdef Carrier* take_carrier(Registry* registry) noexcept nogil:
    if registry.spare_carriers.count == 0:
        return <Carrier*>allocate(sizeof(Carrier))
    registry.spare_carriers.count -= 1
    cdef Carrier* carrier = <Carrier*>registry.spare_carriers.items[registry.spare_carriers.count]
    carrier.permit = carrier.os_thread = 0
    memset(&carrier.monitor, 0, <char*>(carrier + 1) - <char*>&carrier.monitor)
    return carrier


cdef public Thread* add_platform_thread(VM* vm, size_t stack_size) noexcept nogil:
    """The record and the frame stack share one mapping."""
    cdef Registry* registry = registry_of(vm)
    cdef size_t size = scaled(stack_size)
    cdef ThreadRecord* record = <ThreadRecord*>reserve_pages(size)
    if record == NULL:
        return NULL
    if not start_record(vm, record, <char*>(record + 1), size - sizeof(ThreadRecord)):
        release_pages(record, size)
        return NULL
    cdef Thread* thread = &record.thread
    thread.state = STATE_NATIVE
    mutator_start(<Heap*>vm.heap, &thread.mutator)
    record.stack_size = stack_size
    record.carrier = take_carrier(registry)
    record.carrier.platform = record.carrier.running = thread
    vector_append(&registry.platform_threads, thread)
    return thread


cdef public void remove_platform_thread(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef Vector* threads = &registry.platform_threads
    cdef u32 i = 0
    while threads.items[i] != thread:
        i += 1
    threads.count -= 1
    memmove(threads.items + i, threads.items + i + 1, (threads.count - i) * sizeof(void*))
    registry.allocated_by_dead += mutator_stop(&thread.mutator)
    vector_append(&registry.spare_carriers, carrier_of(thread))
    release_record(record_of(thread))
    release_pages(thread, scaled(record_of(thread).stack_size))


cdef void take_os_thread(void* carrier) noexcept nogil:
    (<Carrier*>carrier).os_thread = pthread_self()
    pthread_setspecific(registry_of((<Carrier*>carrier).platform.vm).current, carrier)


cdef public void adopt_os_thread(Thread* thread, void* stack_base) noexcept nogil:
    cdef ThreadRecord* record = record_of(thread)
    cdef size_t available = <char*>stack_base - os_stack_end()
    cdef size_t usable = max(available - min(available, NATIVE_RESERVE), available // 3)
    record.stack_base = <char*>stack_base
    thread.real_stack_limit = record.stack_base - min(usable, scaled(record.stack_size))
    thread.stack_limit = thread.real_stack_limit
    record.carrier.guest = current_guest()
    if record.carrier.guest and record.carrier.guest.ledger == registry_of(thread.vm).ledger:
        record.carrier.guest.revived = take_os_thread
        record.carrier.guest.context = record.carrier
    else:
        record.carrier.guest = NULL
    take_os_thread(record.carrier)
    enter_vm(thread)


cdef public Thread* thread_attach(VM* vm, void* stack_base) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    lock_acquire(&registry.lock)
    cdef Thread* thread = add_platform_thread(vm, registry.stack_size)
    lock_release(&registry.lock)
    if thread == NULL:
        fatal("the system has no memory left for a thread's stack")
    adopt_os_thread(thread, stack_base)
    return thread


cdef public void thread_detach(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    lock_blocking(thread, &registry.lock)
    remove_platform_thread(thread)
    lock_release(&registry.lock)
    pthread_setspecific(registry.current, NULL)


cdef public Thread* thread_current(VM* vm) noexcept nogil:
    cdef Carrier* carrier = <Carrier*>pthread_getspecific(registry_of(vm).current)
    return carrier.running if carrier else NULL


cdef public const Vector* platform_threads(VM* vm) noexcept nogil:
    return &registry_of(vm).platform_threads


cdef public Thread* mounted_on(Thread* platform) noexcept nogil:
    return carrier_of(platform).running
