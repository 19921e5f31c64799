"""When a thread that is asked to unwind throws, and which handlers then run.

Time is counted in pulses, and only while the thread runs, so a busy machine does not harden it.
"""

from libc.string cimport strcmp, strlen, strncmp

from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.hosting cimport PARKED, PULSE_NANOS, RUNNING, SLEEPING
from pyjvm.runtime.model cimport Method
from pyjvm.runtime.parking cimport interrupt_flag
from pyjvm.runtime.thread_records cimport (
    Carrier, Hosting, Registry, Unwinding, carrier_of, poke, registry_of,
)
from pyjvm.runtime.threads cimport enter_native, enter_vm
from pyjvm.system.atomics cimport exchange, load_acquire, load_pointer
from pyjvm.system.events cimport Event, event_signal
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.os_threads cimport interrupt_system_call
from pyjvm.system.types cimport i64, u32

cdef enum:
    GRACE_PULSES = 10  # for the library to return, or for finally blocks to end
    LOCKING_PULSES = 20  # for java.util.concurrent, whose own loops are short
    LOADING_PULSES = 2000  # for the library to load, link or initialise a class
    LONGEST_GAP_PULSES = 3  # of a longer time between two polls, the thread was not running
    MOST_CUT_CLEANUPS = 2
    THROWS_WITH_LIBRARY_CATCH = 3


cdef inline Unwinding* unwinding_of(Thread* thread) noexcept nogil:
    return &carrier_of(thread).unwinding


cdef public bint unwinding_start(Thread* thread) noexcept nogil:
    """With no constructor run, the error takes no trace, cause or suppressed exceptions."""
    cdef Class* cls = boot_class(thread, "java/lang/ThreadDeath")
    cdef Object* error = new_instance(thread, cls) if cls else NULL
    keep_forever(thread.vm, error)
    registry_of(thread.vm).hosting.error = error
    return error != NULL


cdef public bint is_unwinding_error(VM* vm, Object* exception) noexcept nogil:
    return exception != NULL and exception == registry_of(vm).hosting.error


cdef public bint has_ended(VM* vm) noexcept nogil:
    return load_acquire(&registry_of(vm).hosting.has_ended)


cdef public void request_unwinding(Thread* thread) noexcept nogil:
    unwinding_of(thread).is_requested = True


cdef public bint is_unwinding_requested(Thread* thread) noexcept nogil:
    return unwinding_of(thread).is_requested or has_ended(thread.vm)


cdef public bint has_thrown_to_unwind(Thread* thread) noexcept nogil:
    return unwinding_of(thread).throws > 0 or unwinding_of(thread).has_interrupted


cdef public void finish_unwinding(Thread* thread) noexcept nogil:
    if unwinding_of(thread).has_interrupted:
        interrupt_flag(thread.vm, thread.carrier)[0] = False
    unwinding_of(thread)[0] = Unwinding(False, False, 0, 0, 0, 0, NULL)
    thread.unwinding = False
    if is_unwinding_error(thread.vm, thread.pending):
        thread.pending = NULL


cdef inline bint is_library(const Method* method) noexcept nogil:
    return method.owner.loader.trusted


cdef bint is_loading(const Method* method) noexcept nogil:
    return (
        strcmp(method.name, "<clinit>") == 0
        or strcmp(method.owner.name, "java/lang/ClassLoader") == 0
        or strcmp(method.owner.name, "java/lang/invoke/MethodHandleNatives") == 0)


cdef u32 patience_with(Thread* thread, Activity activity) noexcept nogil:
    """How many pulses to wait for a better place to throw than this."""
    cdef const char* concurrent = "java/util/concurrent/"
    cdef FrameCursor frames = frames_of(thread)
    if activity == SLEEPING or not next_frame(&frames) or not is_library(frames.method):
        return 0
    if activity != RUNNING:
        return GRACE_PULSES
    cdef bint is_locking = strncmp(frames.method.owner.name, concurrent, strlen(concurrent)) == 0
    while not is_loading(frames.method):
        if not next_frame(&frames) or not is_library(frames.method):
            return LOCKING_PULSES if is_locking else GRACE_PULSES
    return LOADING_PULSES


cdef void throw_unwinding(Thread* thread) noexcept nogil:
    unwinding_of(thread).throws = max(unwinding_of(thread).throws, 1)
    thread.pending = registry_of(thread.vm).hosting.error
    thread.unwinding = True


cdef bint is_due(Thread* thread, Activity activity) noexcept nogil:
    cdef Unwinding* unwinding = unwinding_of(thread)
    cdef i64 now = monotonic_nanos()
    cdef i64 pulses = (now - unwinding.last_pulse) // PULSE_NANOS
    if pulses:
        unwinding.pulses += min(pulses, LONGEST_GAP_PULSES) if unwinding.last_pulse else 0
        unwinding.last_pulse = now
    if activity == PARKED and not unwinding.has_interrupted:
        # The library's queues of waiters survive an interrupt, but not every exception.
        unwinding.has_interrupted = not exchange(interrupt_flag(thread.vm, thread.carrier), True)
    if (unwinding.cleaning or thread.unwinding) and unwinding.pulses < GRACE_PULSES:
        return False
    return unwinding.pulses >= patience_with(thread, activity)


cdef public bint unwind_if_due(Thread* thread, Activity activity) noexcept nogil:
    cdef Unwinding* unwinding = unwinding_of(thread)
    if has_ended(thread.vm):
        poke(carrier_of(thread))
    elif not is_due(thread, activity):
        return False
    unwinding.throws += 1
    unwinding.cut_cleanups += unwinding.cleaning != NULL
    unwinding.pulses = 0
    throw_unwinding(thread)
    return True


cdef bint may_application_handle(Thread* thread, Value* fp, HandlerKind kind) noexcept nogil:
    """Any exception turns into ours here, except inside the finally block that is running."""
    cdef Unwinding* unwinding = unwinding_of(thread)
    if not thread.unwinding:
        if unwinding.cleaning and <void*>fp >= unwinding.cleaning:
            return True
        throw_unwinding(thread)
    unwinding.cleaning = NULL
    if kind == FINALLY_BLOCK and unwinding.cut_cleanups < MOST_CUT_CLEANUPS:
        unwinding.cleaning = fp
    return kind == MONITOR_EXIT or unwinding.cleaning != NULL


cdef public bint may_handle(
    Thread* thread, Class* owner, Value* fp, HandlerKind kind
) noexcept nogil:
    thread.unwinding = is_unwinding_error(thread.vm, thread.pending)
    if has_ended(thread.vm):
        throw_unwinding(thread)
        return False
    if not owner.loader.trusted:
        return may_application_handle(thread, fp, kind)
    return (
        not thread.unwinding or kind != CATCH_CLAUSE
        or unwinding_of(thread).throws <= THROWS_WITH_LIBRARY_CATCH)


cdef public void end_threads(VM* vm) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    cdef Carrier* carrier
    cdef Event* awaited
    cdef u32 i
    exchange(&registry.hosting.has_ended, True)
    event_signal(&registry.hosting.answered)
    lock_acquire(&registry.lock)
    for i in range(registry.platform_threads.count):
        carrier = carrier_of(<Thread*>registry.platform_threads.items[i])
        poke(carrier)
        awaited = <Event*>load_pointer(&carrier.awaited)
        if awaited:
            event_signal(awaited)
        if load_acquire(&carrier.is_in_system_call):
            interrupt_system_call(carrier.os_thread)
    lock_release(&registry.lock)


cdef public void exit_hosted_vm(Thread* thread, i32 status) noexcept nogil:
    cdef Hosting* hosting = &registry_of(thread.vm).hosting
    if not has_ended(thread.vm):
        hosting.exit_status = status
        hosting.has_exited = True
    enter_native(thread)
    end_threads(thread.vm)
    enter_vm(thread)
    throw_unwinding(thread)
