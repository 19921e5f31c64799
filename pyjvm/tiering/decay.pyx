"""A collection halves the counters once for each half-life that has ended since the last did."""

from libc.stdio cimport FILE, fclose, fopen, fscanf, snprintf

from pyjvm.runtime.collection cimport add_weak_table
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.model cimport Class, Method, Tracer
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.events cimport NANOS_PER_SECOND
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i64, u64
from pyjvm.tiering.log cimport print_event
from pyjvm.tiering.state cimport History, history_of, method_hotness, tiering_of

cdef enum:
    MAX_HALVINGS = 63

cdef struct Decay:
    VM* vm
    int halvings
    bint prints


cdef i64 seconds_since_start(VM* vm) noexcept nogil:
    cdef const char* path = flag_text(vm, "CounterClockFile")
    cdef long seconds = 0
    if not path[0]:
        return (monotonic_nanos() - tiering_of(vm).started) // NANOS_PER_SECOND
    cdef FILE* clock = fopen(path, "re")
    if clock:
        fscanf(clock, "%ld", &seconds)
        fclose(clock)
    return seconds


cdef bint has_been_hot(VM* vm, const Method* method) noexcept nogil:
    cdef const History* history = history_of(method)
    return history != NULL and (
        history.units != NULL or history.compilations
        or method_hotness(vm, method) >= history.next_compile
    )


cdef void decay_method(const Decay* decay, Method* method) noexcept nogil:
    cdef History* history = history_of(method)
    cdef u64 lost = method.code.invocations - (method.code.invocations >> decay.halvings)
    cdef char event[48]
    method.code.invocations -= lost
    if history == NULL or lost == 0:
        return
    history.next_stitch -= min(lost, history.next_stitch)
    history.next_lookup[0] -= min(lost, history.next_lookup[0])
    if decay.prints:
        snprintf(event, sizeof(event), "invocations: %lu", <unsigned long>method.code.invocations)
        print_event(decay.vm, "decay", method, 0, event)


cdef void decay_class(Class* cls, void* decay) noexcept nogil:
    cdef int i
    for i in range(cls.method_count):
        if cls.methods[i].code and not has_been_hot((<Decay*>decay).vm, &cls.methods[i]):
            decay_method(<Decay*>decay, &cls.methods[i])


cdef void decay_counters(Tracer* tracer) noexcept nogil:
    cdef VM* vm = tracer.vm
    cdef i64 ended = seconds_since_start(vm) // flag(vm, "CounterHalfLifeTime")
    cdef Decay decay
    if ended > tiering_of(vm).half_lives:
        decay = Decay(
            vm, min(ended - tiering_of(vm).half_lives, <i64>MAX_HALVINGS),
            flag(vm, "PrintCounterDecay"),
        )
        tiering_of(vm).half_lives = ended
        each_class(vm, decay_class, &decay)


cdef public void decay_start(VM* vm) noexcept nogil:
    if flag(vm, "UseCounterDecay") and tiering_of(vm).level:
        add_weak_table(vm, decay_counters)
