"""Stacks can be walked only at a safepoint, and a small method may never reach one. So each
running thread first gets a signal, which notes the exact address and asks for the poll; the tool
mends the top of the stack with that. A sample weighs the processor time that its thread has used
since its last."""

from libc.signal cimport SIGPROF
from libc.stdlib cimport free
from libc.string cimport memset
from posix.signal cimport SA_RESTART, SA_SIGINFO, sigaction, sigaction_t, siginfo_t
from posix.unistd cimport usleep

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.inspection.places cimport TIER_NATIVE, Place, place_of, tier_name, tier_of_frame
from pyjvm.runtime.collection cimport HeapUsage, Pause, add_weak_table, heap_usage
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport Thread, Tracer
from pyjvm.runtime.safepoints cimport announce_stop, complete_stop
from pyjvm.runtime.strings cimport string_text
from pyjvm.runtime.thread_records cimport Carrier, carrier_of, request_poll
from pyjvm.runtime.threads cimport (
    STATE_VM, enter_native, enter_vm, mounted_on, platform_threads, resume_the_world, thread_attach,
)
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.events cimport (
    NANOS_PER_MILLI, Event, deadline_after, event_signal, event_ticket, event_wait,
)
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.memory cimport allocate
from pyjvm.system.os_threads cimport (
    name_os_thread, os_thread_cpu_nanos, pthread_self, pthread_t, start_service_thread,
)
from pyjvm.system.signal_context cimport interrupted_address
from pyjvm.system.types cimport i64, u32
from pyjvm.tiering.journal cimport add_fields, begin_record, end_record
from pyjvm.tiering.log cimport osr_bci
from pyjvm.tiering.state cimport Unit, remarks_of, tiering_of

cdef extern from "<signal.h>" nogil:
    """
    #define send_signal(thread, number, data) \\
        pthread_sigqueue(thread, number, (union sigval){.sival_ptr = (data)})
    #define signal_data(details) ((details)->si_code == SI_QUEUE ? (details)->si_ptr : NULL)
    """
    int send_signal(pthread_t thread, int number, void* data)
    void* signal_data(siginfo_t* details)

cdef enum:
    DEEPEST_STACK = 512
    SIGNAL_PATIENCE_MILLIS = 20
    NANOS_PER_MICRO = 1000
    IDLE_SHARE = 10  # the sampler rests at least this many times as long as it has worked

# What is known of a carrier. Like carriers, these are never freed.
cdef struct Watch:
    Carrier* carrier
    pthread_t os_thread
    i64 used  # this and the next: its processor time, at the last look and at the last sample
    i64 sampled
    bint is_running
    bint is_signalled
    void* address  # where the signal found it
    Event answered

cdef struct Profiler:
    VM* vm
    Vector watches
    i64 last_look
    i64 collecting  # how long collections had taken by then


cdef void note_address(int number, siginfo_t* details, void* context) noexcept nogil:
    cdef Watch* watch = <Watch*>signal_data(details)
    if watch and watch.is_signalled and watch.os_thread == pthread_self():
        request_poll(watch.carrier.running)
        store_pointer(&watch.address, interrupted_address(context))
        event_signal(&watch.answered)


cdef Watch* watch_of(Profiler* profiler, Carrier* carrier) noexcept nogil:
    cdef u32 i
    for i in range(profiler.watches.count):
        if (<Watch*>profiler.watches.items[i]).carrier == carrier:
            return <Watch*>profiler.watches.items[i]
    cdef Watch* watch = <Watch*>allocate(sizeof(Watch))
    watch.carrier = carrier
    vector_append(&profiler.watches, watch)
    return watch


cdef bint is_in_vm(Carrier* carrier) noexcept nogil:
    lock_acquire(&carrier.poll_lock)
    cdef bint answer = carrier.running.state == STATE_VM
    lock_release(&carrier.poll_lock)
    return answer


cdef void look_at(Watch* watch, i64 elapsed) noexcept nogil:
    """Native code gets no signal, which could cut its system calls short."""
    cdef pthread_t os_thread = watch.carrier.os_thread
    cdef i64 used = os_thread_cpu_nanos(os_thread, False)
    if os_thread != watch.os_thread or used < watch.used:
        watch.os_thread, watch.used, watch.sampled = os_thread, 0, 0
    if used > watch.used and is_in_vm(watch.carrier):
        watch.address = NULL
        watch.is_running = watch.is_signalled = True
        send_signal(os_thread, SIGPROF, watch)
    elif used > watch.used:
        watch.is_running = (
            2 * (used - watch.used) > elapsed or os_thread_cpu_nanos(os_thread, False) > used
        )
    watch.used = used


cdef void await_address(Watch* watch, i64 deadline) noexcept nogil:
    cdef u32 ticket = event_ticket(&watch.answered)
    while watch.is_signalled and load_pointer(&watch.address) == NULL:
        watch.is_signalled = event_wait(&watch.answered, ticket, deadline)
        ticket = event_ticket(&watch.answered)


cdef void stop_where_they_are(Profiler* profiler, Thread* sampler) noexcept nogil:
    cdef Carrier* carrier
    cdef u32 i
    announce_stop(sampler)
    cdef const Vector* threads = platform_threads(profiler.vm)
    cdef i64 now = monotonic_nanos()
    for i in range(threads.count):
        carrier = carrier_of(<Thread*>threads.items[i])
        if carrier.os_thread and carrier.platform != sampler:
            look_at(watch_of(profiler, carrier), now - profiler.last_look)
    profiler.last_look = now
    cdef i64 deadline = deadline_after(SIGNAL_PATIENCE_MILLIS, NANOS_PER_MILLI)
    for i in range(profiler.watches.count):
        await_address(<Watch*>profiler.watches.items[i], deadline)
    complete_stop(sampler)


cdef void add_thread_name(Thread* platform) noexcept nogil:
    cdef Object* name = get_reference(platform.carrier, "name") if platform.carrier else NULL
    cdef char* text = string_text(platform.vm, name) if name else NULL
    add_fields(platform.vm, "s", text)
    free(text)


cdef void write_sample(VM* vm, Watch* watch, i64 collecting) noexcept nogil:
    cdef FrameCursor cursor = frames_of(mounted_on(watch.carrier.platform))
    cdef Place place = Place(TIER_NATIVE, NULL, NULL, 0)
    cdef int count = 0
    if watch.is_signalled:
        place = place_of(vm, watch.address)
    begin_record(vm, "sample")
    add_fields(vm, "tnn", monotonic_nanos(), watch.used - watch.sampled, collecting)
    add_thread_name(watch.carrier.platform)
    add_fields(vm, "smsn", tier_name(vm, place.tier), place.method, place.file, place.offset)
    while count < DEEPEST_STACK and next_frame(&cursor):
        add_fields(
            vm, "msnn", cursor.method, tier_name(vm, tier_of_frame(&cursor)), <i64>cursor.bci,
            <i64>cursor.depth,
        )
        count += 1
    add_fields(vm, "n", <i64>(count == DEEPEST_STACK))
    end_record(vm)


cdef Watch* busiest(Profiler* profiler) noexcept nogil:
    cdef Watch* found = NULL
    cdef Watch* watch
    cdef u32 i
    for i in range(profiler.watches.count):
        watch = <Watch*>profiler.watches.items[i]
        if watch.is_running and (
            found == NULL or watch.used - watch.sampled > found.used - found.sampled
        ):
            found = watch
    return found


cdef void take_samples(Profiler* profiler, Thread* sampler) noexcept nogil:
    """No sample falls into a collection, so the thread that has worked most gets its time."""
    stop_where_they_are(profiler, sampler)
    cdef HeapUsage usage = heap_usage(profiler.vm)
    cdef i64 collecting = usage.pause_nanos[0] + usage.pause_nanos[1]
    cdef Watch* watch = busiest(profiler)
    while watch:
        write_sample(profiler.vm, watch, collecting - profiler.collecting)
        profiler.collecting = collecting
        watch.sampled = watch.used
        watch.is_running = watch.is_signalled = False
        watch = busiest(profiler)
    resume_the_world(sampler)


cdef void* run_sampler(void* vm) noexcept nogil:
    cdef Thread* sampler = thread_attach(<VM*>vm, &vm)
    cdef i64 interval = flag(<VM*>vm, "ProfileInterval"), worked
    cdef Profiler profiler
    memset(&profiler, 0, sizeof(profiler))
    profiler.vm = <VM*>vm
    name_os_thread("pyjvm profiler")
    while True:
        worked = -os_thread_cpu_nanos(pthread_self(), False)
        take_samples(&profiler, sampler)
        worked += os_thread_cpu_nanos(pthread_self(), False)
        enter_native(sampler)
        usleep(max(interval, worked * IDLE_SHARE // NANOS_PER_MICRO))
        enter_vm(sampler)


cdef void write_last_collection(VM* vm) noexcept nogil:
    cdef HeapUsage usage = heap_usage(vm)
    cdef i64 is_full = usage.last[1].end_nanos > usage.last[0].end_nanos
    cdef Pause last = usage.last[is_full]
    if last.end_nanos:
        begin_record(vm, "collection")
        add_fields(
            vm, "ttnnn", last.start_nanos, last.end_nanos, is_full, last.used_before,
            last.used_after,
        )
        end_record(vm)


cdef void write_previous_collection(Tracer* tracer) noexcept nogil:
    write_last_collection(tracer.vm)


cdef public void profiler_start(VM* vm) noexcept nogil:
    cdef sigaction_t action
    memset(&action, 0, sizeof(action))
    action.sa_sigaction = note_address
    action.sa_flags = SA_SIGINFO | SA_RESTART
    sigaction(SIGPROF, &action, NULL)
    add_weak_table(vm, write_previous_collection)
    start_service_thread(run_sampler, vm)


cdef public void profiler_finish(VM* vm) noexcept nogil:
    cdef const Vector* units = &tiering_of(vm).units
    cdef const Unit* unit
    cdef u32 i
    write_last_collection(vm)
    for i in range(units.count):
        unit = <const Unit*>units.items[i]
        begin_record(vm, "unit")
        add_fields(
            vm, "mnnns", unit.method, <i64>osr_bci(unit.method, unit.variant.osr_step),
            <i64>unit.deoptimizations, <i64>unit.is_retired, remarks_of(unit.variant),
        )
        end_record(vm)
