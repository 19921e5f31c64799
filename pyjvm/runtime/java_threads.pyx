"""Starting and ending platform threads."""

from libc.stdio cimport fprintf, fputc, fputs, stderr
from libc.stdlib cimport free

from pyjvm.heap.buffers cimport allocated_bytes
from pyjvm.heap.layout cimport Value, array_length, field_address
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.calls cimport call_method, call_virtual
from pyjvm.runtime.classes cimport array_class_of, boot_class
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.frames cimport own_frame
from pyjvm.runtime.members cimport declared_method, field_named, get_reference, offset_of
from pyjvm.runtime.model cimport Class, class_of, store_element
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit, monitor_notify
from pyjvm.runtime.parking cimport carrier_behind, holder_of, set_thread_status
from pyjvm.runtime.strings cimport new_string, string_text
from pyjvm.runtime.thread_records cimport (
    Carrier, Delays, Registry, ThreadFields, add_platform_thread, adopt_os_thread, carrier_of,
    os_stack_size, registry_of, remove_platform_thread,
)
from pyjvm.runtime.threads cimport enter_native, enter_vm, lock_blocking, thread_detach
from pyjvm.runtime.unwinding cimport finish_unwinding, has_ended
from pyjvm.runtime.virtual_threads cimport virtual_thread_of
from pyjvm.system.atomics cimport store_pointer
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket, event_wait
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.os_threads cimport (
    name_os_thread, os_thread_cpu_nanos, pthread_detach, pthread_t, start_os_thread,
)
from pyjvm.system.types cimport u8, u32


cdef Class* thread_class(Thread* thread) noexcept nogil:
    return boot_class(thread, "java/lang/Thread")


cdef bint find_fields(Thread* thread, Class* cls) noexcept nogil:
    cdef Class* holder = boot_class(thread, "java/lang/Thread$FieldHolder")
    if holder:
        registry_of(thread.vm).fields = ThreadFields(
            offset_of(cls, "eetop"), offset_of(cls, "interrupted"), offset_of(cls, "holder"),
            offset_of(holder, "threadStatus"))
    return holder != NULL


cdef Value call_thread_method(
    Thread* thread, const char* name, const char* descriptor, Object* first, Object* second
) noexcept nogil:
    """Calls java.lang.Thread's own method on the current thread, whatever its subclass declares."""
    cdef Value arguments[3]
    arguments[0].p = thread.carrier
    arguments[1].p = first
    arguments[2].p = second
    return call_method(thread, declared_method(thread_class(thread), name, descriptor), arguments)


cdef void set_carrier(VM* vm, Object* java_thread, Carrier* carrier) noexcept nogil:
    store_pointer(<Carrier**>field_address(java_thread, registry_of(vm).fields.carrier), carrier)


cdef void come_alive(Thread* thread, Object* java_thread, bint is_daemon) noexcept nogil:
    """The caller holds the registry's lock, for this and the next."""
    cdef ThreadCounts* counts = thread_counts(thread.vm)
    thread.object = thread.carrier = java_thread
    carrier_of(thread).is_daemon = is_daemon
    set_carrier(thread.vm, java_thread, carrier_of(thread))
    set_thread_status(thread.vm, java_thread, STATUS_RUNNABLE)
    counts.live += 1
    counts.started += 1
    counts.daemons += is_daemon
    counts.peak = max(counts.peak, counts.live)


cdef void cease_to_count(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    registry.counts.live -= 1
    registry.counts.daemons -= carrier_of(thread).is_daemon
    thread.object = thread.carrier = NULL
    event_signal(&registry.thread_ended)


cdef public void mark_terminated(Thread* thread) noexcept nogil:
    set_thread_status(thread.vm, thread.carrier, STATUS_TERMINATED)
    set_carrier(thread.vm, thread.carrier, NULL)
    cease_to_count(thread)


cdef void construct_own(Thread* thread, Object* group, const char* name) noexcept nogil:
    if name == NULL:
        call_thread_method(
            thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", group, NULL)
        return
    cdef Object* string = new_string(thread, name)
    if string:
        call_thread_method(
            thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", group, string)


cdef public bint thread_bind(
    Thread* thread, Object* group, const char* name, bint is_daemon
) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef Class* cls = thread_class(thread)
    if cls == NULL:
        return False
    if registry.main_group == NULL:
        if not find_fields(thread, cls):
            return False
        registry.main_group = group
        keep_forever(thread.vm, group)
    # The constructor knows an attached thread by finding that it is the current one.
    cdef Object* java_thread = new_instance(thread, cls)
    if java_thread:
        thread.object = thread.carrier = java_thread
        construct_own(thread, group if group else registry.main_group, name)
    if thread.pending:
        thread.object = thread.carrier = NULL
        return False
    (<u8*>field_named(holder_of(thread.vm, java_thread), "daemon"))[0] = is_daemon
    lock_blocking(thread, &registry.lock)
    come_alive(thread, java_thread, is_daemon)
    lock_release(&registry.lock)
    return True


cdef public void thread_end(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef Object* java_thread = thread.carrier
    finish_unwinding(thread)
    cdef Object* uncaught = take_pending(thread)
    if java_thread == NULL or has_ended(thread.vm):
        return
    if uncaught:
        call_thread_method(
            thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", uncaught, NULL)
        report_failed_handler(thread)
    call_thread_method(thread, "exit", "()V", NULL, NULL)
    take_pending(thread)
    monitor_enter(thread, java_thread)
    if thread.pending:
        return
    lock_blocking(thread, &registry.lock)
    mark_terminated(thread)
    lock_release(&registry.lock)
    monitor_notify(thread, java_thread, True)
    monitor_exit(thread, java_thread)


cdef char* name_of(VM* vm, Object* java_thread) noexcept nogil:
    """The caller frees it."""
    return string_text(vm, get_reference(java_thread, "name"))


cdef void report_failed_handler(Thread* thread) noexcept nogil:
    cdef Object* failure = take_pending(thread)
    if failure == NULL or has_ended(thread.vm):
        return
    cdef char* name = name_of(thread.vm, thread.carrier)
    cdef const char* letter = class_of(failure).name
    fputs("\nException: ", stderr)
    while letter[0]:
        fputc(c'.' if letter[0] == c'/' else letter[0], stderr)
        letter += 1
    fprintf(stderr, ' thrown from the UncaughtExceptionHandler in thread "%s"\n', name)
    free(name)


cdef void* run_spawned(void* argument) noexcept nogil:
    cdef Thread* thread = <Thread*>argument
    adopt_os_thread(thread, own_frame())
    cdef char* name = name_of(thread.vm, thread.carrier)
    name_os_thread(name)
    free(name)
    call_virtual(thread, thread.carrier, "run", "()V")
    thread_end(thread)
    thread_detach(thread)
    return NULL


cdef public void thread_spawn(Thread* thread, Object* java_thread) noexcept nogil:
    """The lock keeps the new thread from ending before it is counted."""
    cdef VM* vm = thread.vm
    cdef Registry* registry = registry_of(vm)
    cdef Object* holder = holder_of(vm, java_thread)
    cdef i64 asked = (<i64*>field_named(holder, "stackSize"))[0]
    cdef size_t stack_size = asked if asked > 0 else registry.stack_size
    cdef pthread_t os_thread
    cdef bint is_started = False
    lock_blocking(thread, &registry.lock)
    cdef Thread* child = add_platform_thread(vm, stack_size)
    if child:
        come_alive(child, java_thread, (<u8*>field_named(holder, "daemon"))[0])
        is_started = start_os_thread(&os_thread, os_stack_size(stack_size), run_spawned, child)
        if not is_started:
            set_thread_status(vm, java_thread, STATUS_NEW)
            set_carrier(vm, java_thread, NULL)
            cease_to_count(child)
            remove_platform_thread(child)
    lock_release(&registry.lock)
    if is_started:
        pthread_detach(os_thread)
    else:
        throw_new(
            thread, "java/lang/OutOfMemoryError",
            "unable to create native thread: possibly out of memory or process/resource limits "
            "reached")


cdef public void wait_for_non_daemons(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef u64 own = thread.carrier != NULL and not carrier_of(thread).is_daemon, running
    cdef u32 ticket
    enter_native(thread)
    while True:
        lock_acquire(&registry.lock)
        ticket = event_ticket(&registry.thread_ended)
        running = registry.counts.live - registry.counts.daemons
        lock_release(&registry.lock)
        if running == own:
            break
        event_wait(&registry.thread_ended, ticket, NO_DEADLINE)
    enter_vm(thread)


cdef bint list_live_threads(Thread* thread, Object* array) noexcept nogil:
    """False if the array is not of the right length."""
    cdef Registry* registry = registry_of(thread.vm)
    cdef Object* java_thread
    cdef u32 i, count = 0
    lock_blocking(thread, &registry.lock)
    cdef bint fits = <u64>array_length(array) == registry.counts.live
    for i in range(registry.platform_threads.count if fits else 0):
        java_thread = (<Thread*>registry.platform_threads.items[i]).carrier
        if java_thread and carrier_behind(thread.vm, java_thread):
            store_element(thread, array, count, java_thread)
            count += 1
    lock_release(&registry.lock)
    return fits


cdef public Object* live_java_threads(Thread* thread) noexcept nogil:
    cdef Class* array_class = array_class_of(thread, thread_class(thread))
    cdef Object* array
    while not thread.pending:
        array = new_array(thread, array_class, thread_counts(thread.vm).live)
        if array and list_live_threads(thread, array):
            return array
    return NULL


cdef public ThreadCounts* thread_counts(VM* vm) noexcept nogil:
    return &registry_of(vm).counts


cdef public Thread* thread_of(VM* vm, Object* java_thread) noexcept nogil:
    cdef Carrier* carrier = carrier_behind(vm, java_thread)
    return carrier.platform if carrier else virtual_thread_of(vm, java_thread)


cdef i64 nanos_so_far(const Delays* delays) noexcept nogil:
    return delays.nanos + (monotonic_nanos() - delays.since if delays.since else 0)


cdef public ThreadFacts thread_facts(Thread* platform) noexcept nogil:
    cdef ThreadFields* fields = &registry_of(platform.vm).fields
    cdef Carrier* carrier = carrier_of(platform)
    cdef Object* holder = holder_of(platform.vm, platform.carrier)
    return ThreadFacts(
        <ThreadStatus>(<u32*>field_address(holder, fields.status))[0] if holder else STATUS_NEW,
        carrier.monitor, carrier.blocked.count, carrier.waited.count,
        allocated_bytes(&carrier.running.mutator),
        nanos_so_far(&carrier.blocked), nanos_so_far(&carrier.waited),
        os_thread_cpu_nanos(carrier.os_thread, False) if carrier.os_thread else 0,
        os_thread_cpu_nanos(carrier.os_thread, True) if carrier.os_thread else 0)
