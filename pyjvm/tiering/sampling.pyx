"""Each look is a safepoint. A thread that runs the loop or the stubs stops in a tick, and reviews
its frame as soon as it goes on, so the sampler only has to count."""

from operation_table cimport OP_enter, OP_loop

from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.model cimport Anchor, Thread, header_of
from pyjvm.runtime.threads cimport (
    enter_native, enter_vm, mounted_on, platform_threads, resume_the_world, stop_the_world,
    thread_attach, thread_detach,
)
from pyjvm.system.atomics cimport compare_and_set
from pyjvm.system.containers cimport Vector
from pyjvm.system.events cimport NANOS_PER_MILLI, deadline_after, event_ticket, event_wait
from pyjvm.system.os_threads cimport name_os_thread, start_service_thread
from pyjvm.system.types cimport i64, u32
from pyjvm.tiering.policy cimport ensure_history
from pyjvm.tiering.state cimport History, Tiering, tiering_of

cdef enum:
    # While the program waits or runs compiled code, the interval grows up to this many times.
    MAX_PATIENCE = 16


cdef bint sample(Thread* thread) noexcept nogil:
    """False if the thread is blocked, in native code, or in code that is compiled already."""
    cdef const Anchor* top = thread.anchor
    if top.pc == NULL or top.pc.op != OP_enter and top.pc.op != OP_loop:
        return False
    cdef History* history = ensure_history(thread.vm, header_of(top.fp).code.method)
    history.samples += 1
    history.loop_samples += top.pc.op == OP_loop
    return True


cdef bint sample_all(Thread* sampler) noexcept nogil:
    cdef bint has_any = False
    cdef u32 i
    stop_the_world(sampler)
    cdef const Vector* threads = platform_threads(sampler.vm)
    for i in range(threads.count):
        has_any |= sample(mounted_on(<Thread*>threads.items[i]))
    resume_the_world(sampler)
    return has_any


cdef bint pause(Thread* thread, i64 millis) noexcept nogil:
    """False once tiering has stopped."""
    cdef Tiering* tiering = tiering_of(thread.vm)
    cdef u32 ticket = event_ticket(&tiering.stopped)
    if not tiering.is_stopping:
        enter_native(thread)
        event_wait(&tiering.stopped, ticket, deadline_after(millis, NANOS_PER_MILLI))
        enter_vm(thread)
    return not tiering.is_stopping


cdef void* run_sampler(void* argument) noexcept nogil:
    cdef VM* vm = <VM*>argument
    cdef Thread* thread = thread_attach(vm, &vm)
    cdef i64 interval = flag(vm, "HotSpotSamplingInterval"), patience = 1
    name_os_thread("pyjvm sampler")
    while pause(thread, interval * patience):
        patience = 1 if sample_all(thread) else min(patience + 1, <i64>MAX_PATIENCE)
    thread_detach(thread)
    return NULL


cdef public void ensure_sampler(VM* vm) noexcept nogil:
    cdef Tiering* tiering = tiering_of(vm)
    if not tiering.has_sampler and compare_and_set(&tiering.has_sampler, False, True):
        start_service_thread(run_sampler, vm)
