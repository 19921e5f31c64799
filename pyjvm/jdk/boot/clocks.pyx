"""The clocks, and the counters of jdk.internal.perf, which no other process can see."""

from libc.string cimport memcpy

from pyjvm.heap.layout cimport Object, array_data, array_length
from pyjvm.jdk.boot.state cimport boot_state, epoch_nanos
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport array_class_of, primitive_class
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.events cimport NANOS_PER_MILLI, NANOS_PER_SECOND
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i32, i64


cdef public i64 JVM_CurrentTimeMillis(Thread* thread, Object* mirror) noexcept nogil:
    return epoch_nanos() // NANOS_PER_MILLI


cdef public i64 JVM_NanoTime(Thread* thread, Object* mirror) noexcept nogil:
    return monotonic_nanos()


cdef public i64 JVM_GetNanoTimeAdjustment(
    Thread* thread, Object* mirror, i64 offset_seconds
) noexcept nogil:
    """The nanoseconds since the offset, or -1 if that is 2**32 seconds or more away."""
    cdef i64 now = epoch_nanos()
    cdef i64 seconds = now // NANOS_PER_SECOND - offset_seconds
    cdef i64 limit = <i64>1 << 32
    return now - offset_seconds * NANOS_PER_SECOND if -limit < seconds < limit else -1


cdef Object* new_counter(Thread* thread, const void* data, i32 size, i32 capacity) noexcept nogil:
    cdef Class* cls = array_class_of(thread, primitive_class(thread.vm, c'B'))
    cdef Object* array = new_array(thread, cls, capacity) if cls else NULL
    if array == NULL:
        return NULL
    memcpy(array_data(array), data, min(size, capacity))
    return call_static(thread, "java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;", array).p


cdef public void Native_jdk_internal_perf_Perf_registerNatives(Thread* thread) noexcept nogil:
    pass


cdef public Object* Native_jdk_internal_perf_Perf_createLong(
    Thread* thread, Object* self, Object* name, i32 variability, i32 units, i64 value
) noexcept nogil:
    return new_counter(thread, &value, sizeof(value), sizeof(value))


cdef public Object* Native_jdk_internal_perf_Perf_createByteArray(
    Thread* thread, Object* self, Object* name, i32 variability, i32 units, Object* value,
    i32 capacity,
) noexcept nogil:
    if value == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return NULL
    return new_counter(thread, array_data(value), array_length(value), capacity)


cdef public Object* Native_jdk_internal_perf_Perf_attach0(
    Thread* thread, Object* self, i32 process
) noexcept nogil:
    """The JDK takes this exception to mean -XX:-UsePerfData."""
    throw_new(
        thread, "java/lang/IllegalArgumentException", "pyjvm does not share performance counters"
    )
    return NULL


cdef public i64 Native_jdk_internal_perf_Perf_highResCounter(
    Thread* thread, Object* self
) noexcept nogil:
    return monotonic_nanos() - boot_state(thread.vm).start_nanos


cdef public i64 Native_jdk_internal_perf_Perf_highResFrequency(
    Thread* thread, Object* self
) noexcept nogil:
    return NANOS_PER_SECOND
