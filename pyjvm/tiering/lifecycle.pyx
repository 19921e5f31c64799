"""Turns the flags into a policy, and starts and stops the parts that carry it out."""

from libc.string cimport strcmp

from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.unloading cimport add_unload_hook
from pyjvm.system.atomics cimport exchange
from pyjvm.system.events cimport event_signal
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u64
from pyjvm.tiering.code_cache cimport code_cache_start, print_code_cache
from pyjvm.tiering.decay cimport decay_start
from pyjvm.tiering.helpers cimport fill_helpers
from pyjvm.tiering.modules cimport close_idle_modules, find_compiled_frame
from pyjvm.tiering.policy cimport review_first_call, review_frame
from pyjvm.tiering.queue cimport (
    forget_unloaded_requests, queue_after_fork, queue_start, queue_stop,
)
from pyjvm.tiering.state cimport (
    BY_COUNTER, BY_SAMPLING, BY_TRACE, C1_LEVEL, C2_LEVEL, Tiering, tiering_of,
)
from pyjvm.tiering.tracing cimport forget_unloaded_traces
from pyjvm.tiering.units cimport forget_unloaded_units

cdef enum:
    # Calls and back edges.
    STITCH_THRESHOLD = 100
    TIERED_THRESHOLD = 6000
    COUNTING_TICK_PERIOD = 64
    IDLE_TICK_PERIOD = 1000
    HOT_SAMPLES = 3


cdef inline bint is_flag(VM* vm, const char* name, const char* value) noexcept nogil:
    return strcmp(flag_text(vm, name), value) == 0


cdef void choose_detector(VM* vm, Tiering* tiering) noexcept nogil:
    cdef u64 threshold = flag(vm, "CompileThreshold")
    cdef bint is_exact = flag(vm, "HasExactThreshold")
    cdef bint is_adaptive = flag(vm, "TieredCompilation") and not is_exact
    tiering.stitch_threshold = min(threshold, <u64>STITCH_THRESHOLD)
    if is_flag(vm, "HotSpotDetection", "sampling"):
        tiering.detector = BY_SAMPLING
        tiering.compile_threshold = HOT_SAMPLES
        return
    tiering.detector = BY_TRACE if is_flag(vm, "HotSpotDetection", "trace") else BY_COUNTER
    tiering.links_early = is_adaptive and tiering.detector == BY_COUNTER
    tiering.compile_threshold = (
        min(threshold, <u64>TIERED_THRESHOLD) if is_adaptive else threshold + 1
    )
    vm.tick_period = 1 if is_exact else COUNTING_TICK_PERIOD


cdef void choose_tiers(VM* vm, Tiering* tiering) noexcept nogil:
    cdef u64 level = flag(vm, "TieredStopAtLevel")
    vm.tick_period = IDLE_TICK_PERIOD
    if is_flag(vm, "Mode", "int"):
        tiering.stitch_threshold = <u64>-1
    elif not is_flag(vm, "Mode", "template"):
        tiering.level = C2_LEVEL if level >= C2_LEVEL else C1_LEVEL if level else 0
        choose_detector(vm, tiering)
    if is_flag(vm, "Mode", "comp"):
        tiering.stitch_threshold = 0
        tiering.compiles_first = tiering.level != 0


cdef void forget_unloaded(VM* vm) noexcept nogil:
    """The modules that fall idle now have until the next time to find new owners."""
    close_idle_modules(vm)
    forget_unloaded_units(vm)
    forget_unloaded_requests(vm)
    forget_unloaded_traces(vm)


cdef public void tiering_start(VM* vm) noexcept nogil:
    cdef Tiering* tiering = <Tiering*>allocate(sizeof(Tiering))
    vm.tiering = tiering
    vm.compiled_helpers = &tiering.helpers
    vm.hooks.method_prepared = review_first_call
    vm.hooks.review = review_frame
    vm.hooks.compiled_frame = find_compiled_frame
    tiering.started = monotonic_nanos()
    tiering.prints = flag(vm, "PrintCompilation")
    tiering.waits = not flag(vm, "BackgroundCompilation")
    choose_tiers(vm, tiering)
    fill_helpers(&tiering.helpers)
    code_cache_start(vm)
    decay_start(vm)
    queue_start(vm)
    add_unload_hook(vm, forget_unloaded)


cdef public void tiering_stop(VM* vm) noexcept nogil:
    cdef bint was_stopping = exchange(&tiering_of(vm).is_stopping, True)
    event_signal(&tiering_of(vm).stopped)
    queue_stop(vm)
    if flag(vm, "PrintCodeCache") and not was_stopping:
        print_code_cache(vm)


cdef public void tiering_after_fork(VM* vm) noexcept nogil:
    queue_after_fork(vm)
