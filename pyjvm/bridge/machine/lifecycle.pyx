"""A Machine from its boot to its release, and across a fork."""

from cpython.ref cimport Py_DECREF, Py_INCREF
from posix.unistd cimport usleep

from pyjvm._vm cimport configured_vm
from pyjvm.bridge.machine.crossing cimport (
    Caller, Crossing, Machine, adopt, enter_java, finish_java, frame_top, give_memory_back,
    leave_java, start_java,
)
from pyjvm.heap.layout cimport Object, expand
from pyjvm.jdk.boot.guest cimport after_fork, before_fork, dismantle_guest, stop_guest
from pyjvm.jdk.boot.lifecycle cimport (
    BOOTED, boot_class_library, save_for_later_runs, start_subsystems,
)
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.runtime.calls cimport call_static, call_virtual
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.hosting cimport start_pulse
from pyjvm.runtime.members cimport static_named
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.thread_records cimport carrier_of, registry_of
from pyjvm.runtime.threads cimport (
    STATE_NATIVE, STATE_VM, enter_native, enter_vm, stop_the_world, thread_attach, thread_current,
    thread_detach,
)
from pyjvm.runtime.unwinding cimport end_threads
from pyjvm.system.atomics cimport store_release
from pyjvm.system.events cimport NANOS_PER_MILLI, deadline_after
from pyjvm.system.ledger cimport ledger_slot, new_ledger
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i64, u32
from pyjvm.tiering.lifecycle cimport tiering_stop
from pyjvm.tiering.spool cimport spool_warm_methods

from _thread import _local

cdef enum:
    PATIENCE_MILLIS = 1000  # with threads that do not end
    RETRY_MICROS = 200


cdef Thread* boot_vm(VM* vm) noexcept nogil:
    """The calling thread's Thread, in the native state, or NULL."""
    if not start_subsystems(vm):
        return NULL
    cdef Thread* thread = thread_attach(vm, frame_top())
    if boot_class_library(thread) != BOOTED or not start_pulse(vm):
        thread_detach(thread)
        return NULL
    store_release(&thread.state, STATE_NATIVE)
    return thread


def boot(Machine machine, configuration):
    """False if the VM has printed why it cannot start. It must be stopped all the same."""
    cdef void* outer_ledger = ledger_slot()[0]
    cdef Thread* thread
    cdef VM* vm
    machine.viewed = {}
    machine.attachments = _local()
    machine.ledger = new_ledger()
    ledger_slot()[0] = machine.ledger
    try:
        vm = configured_vm(configuration)
        boot_state(vm).host = <void*>machine
        Py_INCREF(machine)
        with nogil:
            thread = boot_vm(vm)
    finally:
        ledger_slot()[0] = outer_ledger
    machine.vm = vm
    machine.registry = registry_of(vm)
    if thread:
        adopt(machine, thread)
    return thread != NULL


cdef void flush(Thread* thread, const char* name) noexcept nogil:
    cdef u32* field = <u32*>static_named(boot_class(thread, "java/lang/System"), name)
    if field[0] and not thread.pending:
        call_virtual(thread, <Object*>expand(field[0]), "flush", "()V")


def run_shutdown_hooks(Machine machine):
    cdef Crossing crossing
    enter_java(machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        call_static(crossing.thread, "java/lang/Shutdown", "shutdown", "()V")
        flush(crossing.thread, "out")
        flush(crossing.thread, "err")
        finish_java(&crossing)
        take_pending(crossing.thread)
    finally:
        leave_java(&crossing)


cdef u32 own_depth(VM* vm) noexcept:
    """How many crossings the calling thread is in. One of Java's own is always inside."""
    cdef Thread* thread = thread_current(vm)
    if thread == NULL:
        return 0
    return (<Caller*>carrier_of(thread).host).depth if carrier_of(thread).host else 1


cdef void end_from_inside(Thread* thread) noexcept nogil:
    cdef bint is_in_vm = thread.state == STATE_VM
    if is_in_vm:
        enter_native(thread)
    end_threads(thread.vm)
    if is_in_vm:
        enter_vm(thread)


cdef bint await_threads(Machine machine) noexcept:
    cdef VM* vm = machine.vm
    cdef i64 deadline = deadline_after(PATIENCE_MILLIS, NANOS_PER_MILLI)
    cdef bint have_ended
    with nogil:
        have_ended = stop_guest(vm, deadline)
    while machine.callers and monotonic_nanos() < deadline:
        with nogil:
            usleep(RETRY_MICROS)
    return have_ended


def stop(Machine machine, forget_objects):
    """Ends Java, and frees the VM unless a Python thread is inside: the last to leave does that.

    A VM with a thread that is stuck in native code is abandoned as it is.
    """
    cdef VM* vm = machine.vm
    if vm == NULL or machine.is_stopping:
        return
    if own_depth(vm):
        with nogil:
            end_from_inside(thread_current(vm))
        return
    machine.is_stopping = True
    cdef bint have_ended = await_threads(machine)
    machine.is_stopping = False
    if machine.callers:
        return
    try:
        forget_objects()
    finally:
        release(machine, have_ended)


cdef int release(Machine machine, bint have_threads_ended) except -1:
    cdef VM* vm = machine.vm
    if vm == NULL:
        return 0
    if machine.registry.hosting.has_exited:
        machine.exit_status = machine.registry.hosting.exit_status
    machine.vm = NULL
    machine.attachments = machine.on_vacant = machine.write = None
    if not have_threads_ended:
        machine.ledger = NULL
        return 0
    save_for_later_runs(vm)
    dismantle_guest(vm)
    give_memory_back(machine)
    Py_DECREF(machine)
    return 0


def freeze(Machine machine):
    """For Python's exit: no thread runs Java again, or comes back from it. Nothing is freed."""
    cdef Crossing crossing
    enter_java(machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        tiering_stop(machine.vm)
        stop_the_world(crossing.thread)
        save_for_later_runs(machine.vm)
        spool_warm_methods(machine.vm, False)
        finish_java(&crossing)
    finally:
        leave_java(&crossing)
        machine.vm = NULL
        machine.ledger = NULL


def prepare_fork(Machine machine):
    """No Java may run until complete_fork."""
    cdef Crossing crossing
    enter_java(machine, &crossing, frame_top())
    machine.callers += 1
    with nogil:
        before_fork(crossing.thread)
    leave_java(&crossing)


def complete_fork(Machine machine, bint is_child):
    cdef void* outer_ledger = ledger_slot()[0]
    cdef Thread* thread = thread_current(machine.vm)
    ledger_slot()[0] = machine.ledger
    after_fork(thread, is_child)
    ledger_slot()[0] = outer_ledger
    machine.callers -= 1
    if is_child:  # where this is the only Python thread, and so the main one
        machine.callers = own_depth(machine.vm)
        machine.is_stopping = False
        if carrier_of(thread).host:
            carrier_of(thread).host.is_watchful = True
