"""Tells listeners of collections, and of the heap's use crossing a threshold.

A daemon thread does it after each collection. It starts when the first listener asks.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.boot.state cimport boot_state, epoch_nanos
from pyjvm.jdk.management.state cimport (
    COLLECTION_THRESHOLD, COLLECTOR_COUNT, FULL_COLLECTOR, USAGE_THRESHOLD, Management, Threshold,
    collector_of, heap_memory_usage, management_of,
)
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.collection cimport HeapUsage, heap_usage
from pyjvm.runtime.exceptions cimport take_pending, throw_out_of_memory
from pyjvm.runtime.hosting cimport SLEEPING, await_event
from pyjvm.runtime.java_threads cimport thread_bind
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.strings cimport new_string
from pyjvm.runtime.threads cimport thread_attach, thread_detach
from pyjvm.runtime.unwinding cimport has_ended
from pyjvm.system.atomics cimport compare_and_set
from pyjvm.system.events cimport NANOS_PER_MILLI, NO_DEADLINE, event_signal, event_ticket
from pyjvm.system.os_threads cimport start_service_thread
from pyjvm.system.types cimport i32, i64, u32, u64

# Of the kinds of threshold, the two before this are for use at any time, high and low. The JDK
# gives both of a pair the same number.
cdef enum:
    COLLECTION_HIGH = 903


cdef void announce_collection(Thread* thread, int collector) noexcept nogil:
    cdef Object* bean = management_of(thread.vm).managers[collector]
    cdef const char* text = "end of major GC" if collector == FULL_COLLECTOR else "end of minor GC"
    cdef Object* action = new_string(thread, text)
    cdef Object* cause = new_string(thread, "Allocation Failure") if action else NULL
    if cause == NULL:
        return
    cdef Object* info = call_virtual(
        thread, bean, "getLastGcInfo", "()Lcom/sun/management/GcInfo;"
    ).p
    if thread.pending == NULL:
        call_virtual(
            thread, bean, "createGCNotification",
            "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;"
            "Lcom/sun/management/GcInfo;)V",
            <i64>(epoch_nanos() // NANOS_PER_MILLI), get_reference(bean, "name"), action, cause,
            info,
        )


cdef void check_threshold(
    Thread* thread, Threshold* threshold, u64 used, bint repeats
) noexcept nogil:
    """Unless it `repeats`, the sensor is triggered only when the threshold is first reached."""
    cdef bint was_exceeded = threshold.is_exceeded
    cdef Object* usage
    threshold.is_exceeded = threshold.bytes != 0 and used >= threshold.bytes
    if threshold.is_exceeded and (repeats or not was_exceeded):
        usage = heap_memory_usage(thread, used)
        if usage:
            call_virtual(
                thread, threshold.sensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V",
                1, usage,
            )
    elif was_exceeded and not threshold.is_exceeded:
        call_virtual(thread, threshold.sensor, "clear", "(I)V", 0)
    take_pending(thread)


cdef void report_news(Thread* thread) noexcept nogil:
    cdef Management* state = management_of(thread.vm)
    cdef HeapUsage usage = heap_usage(thread.vm)
    cdef Threshold* in_use = &state.thresholds[USAGE_THRESHOLD]
    cdef int i
    for i in range(<int>COLLECTOR_COUNT):
        if state.notified[i] == usage.collections[i]:
            continue
        state.notified[i] = usage.collections[i]
        if state.notifies[i]:
            announce_collection(thread, i)
            take_pending(thread)
        # What a young collection leaves may be mostly garbage.
        if i == FULL_COLLECTOR:
            check_threshold(
                thread, &state.thresholds[COLLECTION_THRESHOLD], usage.last[i].used_after, True
            )
    check_threshold(thread, in_use, usage.used, False)


cdef void* notify_forever(void* argument) noexcept nogil:
    cdef VM* vm = <VM*>argument
    cdef Thread* thread = thread_attach(vm, &vm)
    cdef bint is_bound = False
    cdef u32 ticket
    while not has_ended(vm):
        ticket = event_ticket(&management_of(vm).news)
        if not is_bound:
            is_bound = thread_bind(thread, boot_state(vm).system_group, "Notification Thread", True)
            take_pending(thread)
        if is_bound:
            report_news(thread)
        await_event(thread, &management_of(vm).news, ticket, NO_DEADLINE, SLEEPING)
    thread_detach(thread)
    return NULL


cdef void wake_notifier(Thread* thread) noexcept nogil:
    cdef Management* state = management_of(thread.vm)
    cdef int i
    if not compare_and_set(&state.has_notifier, 0, 1):
        event_signal(&state.news)
        return
    for i in range(<int>COLLECTOR_COUNT):
        state.notified[i] = heap_usage(thread.vm).collections[i]
    if not start_service_thread(notify_forever, thread.vm):
        state.has_notifier = 0
        throw_out_of_memory(thread, "unable to create native thread for notifications")


cdef public void Management_SetGCNotificationEnabled(
    Thread* thread, Object* collector, bint is_on
) noexcept nogil:
    wake_notifier(thread)
    management_of(thread.vm).notifies[collector_of(thread.vm, collector)] = is_on


cdef Threshold* threshold_of(VM* vm, i32 kind) noexcept nogil:
    cdef int index = USAGE_THRESHOLD if kind < COLLECTION_HIGH else COLLECTION_THRESHOLD
    return &management_of(vm).thresholds[index]


cdef public void Management_SetPoolSensor(
    Thread* thread, Object* pool, i32 kind, Object* sensor
) noexcept nogil:
    threshold_of(thread.vm, kind).sensor = sensor


cdef public i64 Management_SetPoolThreshold(
    Thread* thread, Object* pool, i32 kind, i64 bytes
) noexcept nogil:
    cdef Threshold* threshold = threshold_of(thread.vm, kind)
    cdef i64 previous = threshold.bytes
    threshold.bytes = bytes
    wake_notifier(thread)
    return previous
