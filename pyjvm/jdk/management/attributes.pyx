"""The entry to the management interface, and the numbers and switches that the beans show.

builder/generators/management.py puts the Management_* functions in the interface's table.
"""

from posix.unistd cimport getpid

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.jni.environment cimport resolve_handle
from pyjvm.jdk.management.state cimport (
    Management, collector_of, management_of, note_heap_peak, reset_pool_peak,
)
from pyjvm.runtime.collection cimport add_weak_table, heap_usage
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.java_threads cimport thread_counts
from pyjvm.runtime.model cimport VM, Thread, Tracer
from pyjvm.runtime.unloading cimport defined_class_count, unloaded_class_count
from pyjvm.system.atomics cimport compare_and_set_pointer
from pyjvm.system.events cimport NANOS_PER_MILLI, event_signal
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, i64, u32
from pyjvm.tiering.state cimport tiering_of

cdef extern from * nogil:
    """
    extern const void *const management_table[];
    """
    const void* management_table

cdef enum:
    INTERFACE_VERSION = 0x20040000
    UNAVAILABLE = -1

cdef enum:  # optional features
    HAS_LOW_MEMORY_DETECTION = 0x01
    HAS_COMPILATION_TIME = 0x02
    HAS_CONTENTION_MONITORING = 0x04
    HAS_OWN_CPU_TIME = 0x08
    HAS_OTHERS_CPU_TIME = 0x10
    HAS_LOCKED_MONITORS = 0x20
    HAS_LOCKED_SYNCHRONIZERS = 0x40
    HAS_ALLOCATED_MEMORY = 0x80

cdef enum:  # numbers
    CLASSES_LOADED = 1
    CLASSES_UNLOADED = 2
    THREADS_STARTED = 3
    THREADS_LIVE = 4
    THREADS_PEAK = 5
    THREADS_DAEMON = 6
    START_MILLIS = 7
    COMPILATION_MILLIS = 8
    COLLECTION_MILLIS = 9
    COLLECTION_COUNT = 10
    UPTIME_MILLIS = 11
    FLAG_COUNT = 104
    INTERNAL_THREADS = 109
    PROCESS_ID = 201
    COLLECTOR_ATTRIBUTE_COUNT = 401

cdef enum:  # switches
    VERBOSE_GC = 21
    VERBOSE_CLASS = 22
    CONTENTION_MONITORING = 23
    CPU_TIME = 24
    ALLOCATED_MEMORY = 25

cdef enum:  # statistics
    PEAK_THREAD_COUNT = 801
    PEAK_POOL_USAGE = 805


cdef void after_marking(Tracer* tracer) noexcept nogil:
    note_heap_peak(tracer.vm)
    event_signal(&management_of(tracer.vm).news)


cdef public void* JVM_GetManagement(Thread* caller, i32 version) noexcept nogil:
    if version != INTERFACE_VERSION:
        return NULL
    cdef VM* vm = caller.vm
    if vm.management == NULL:
        if compare_and_set_pointer(&vm.management, NULL, allocate(sizeof(Management))):
            add_weak_table(vm, after_marking)
    return <void*>management_table


cdef public i32 Management_GetVersion(Thread* native) noexcept nogil:
    return INTERFACE_VERSION


cdef public i32 Management_GetOptionalSupport(Thread* native, u32* features) noexcept nogil:
    features[0] = (
        HAS_LOW_MEMORY_DETECTION | HAS_CONTENTION_MONITORING | HAS_OWN_CPU_TIME
        | HAS_OTHERS_CPU_TIME | HAS_LOCKED_MONITORS | HAS_LOCKED_SYNCHRONIZERS
        | HAS_ALLOCATED_MEMORY | HAS_COMPILATION_TIME
    )
    return 0


cdef public i64 Management_GetLongAttribute(
    Thread* thread, Object* bean, i32 attribute
) noexcept nogil:
    cdef VM* vm = thread.vm
    if attribute == CLASSES_LOADED:
        return defined_class_count(vm)
    elif attribute == CLASSES_UNLOADED:
        return unloaded_class_count(vm)
    elif attribute == THREADS_STARTED:
        return thread_counts(vm).started
    elif attribute == THREADS_LIVE:
        return thread_counts(vm).live
    elif attribute == THREADS_PEAK:
        return thread_counts(vm).peak
    elif attribute == THREADS_DAEMON:
        return thread_counts(vm).daemons
    elif attribute == START_MILLIS:
        return boot_state(vm).start_millis
    elif attribute == UPTIME_MILLIS:
        return (monotonic_nanos() - boot_state(vm).start_nanos) // NANOS_PER_MILLI
    elif attribute == COMPILATION_MILLIS:
        return tiering_of(vm).compile_time // NANOS_PER_MILLI
    elif attribute == COLLECTION_MILLIS:
        return heap_usage(vm).pause_nanos[collector_of(vm, bean)] // NANOS_PER_MILLI
    elif attribute == COLLECTION_COUNT:
        return heap_usage(vm).collections[collector_of(vm, bean)]
    elif attribute == COLLECTOR_ATTRIBUTE_COUNT:
        return 1
    elif attribute == FLAG_COUNT:
        return boot_state(vm).visible_flags.count
    elif attribute == INTERNAL_THREADS:
        return 0
    elif attribute == PROCESS_ID:
        return getpid()
    return UNAVAILABLE


cdef public i32 Management_GetInternalThreadTimes(
    Thread* thread, Object* names, Object* times
) noexcept nogil:
    return 0


cdef const char* verbose_flag(i32 attribute) noexcept nogil:
    if attribute == VERBOSE_GC:
        return "PrintGC"
    return "PrintClassLoading"


cdef public bint Management_GetBoolAttribute(Thread* thread, i32 attribute) noexcept nogil:
    cdef Management* state = management_of(thread.vm)
    if attribute == VERBOSE_GC or attribute == VERBOSE_CLASS:
        return flag(thread.vm, verbose_flag(attribute)) != 0
    elif attribute == CONTENTION_MONITORING:
        return state.monitors_contention
    elif attribute == CPU_TIME:
        return not state.hides_cpu_time
    return not state.hides_allocations


cdef public bint Management_SetBoolAttribute(
    Thread* thread, i32 attribute, bint is_on
) noexcept nogil:
    cdef Management* state = management_of(thread.vm)
    cdef bint was_on = Management_GetBoolAttribute(thread, attribute)
    if attribute == CONTENTION_MONITORING:
        state.monitors_contention = is_on
    elif attribute == CPU_TIME:
        state.hides_cpu_time = not is_on
    elif attribute == ALLOCATED_MEMORY:
        state.hides_allocations = not is_on
    else:  # in place, since other threads may be reading the flags
        (<char*>flag_text(thread.vm, verbose_flag(attribute)))[0] = c'0' + is_on
    return was_on


cdef public bint Management_ResetStatistic(
    Thread* thread, void* subject, i32 statistic
) noexcept nogil:
    if statistic == PEAK_THREAD_COUNT:
        thread_counts(thread.vm).peak = thread_counts(thread.vm).live
    elif statistic == PEAK_POOL_USAGE:
        reset_pool_peak(thread.vm, resolve_handle(subject))
    return True


cdef public i32 Management_DumpHeap(Thread* thread, Object* path, bint only_live) noexcept nogil:
    throw_new(
        thread, "java/lang/UnsupportedOperationException", "pyjvm does not support heap dumps"
    )
    return UNAVAILABLE
