"""Crossing between a Python thread and a VM.

    enter_java(machine, &crossing, frame_top())
    try:
        ...                      # the VM state with the GIL: objects may be read and rooted
        start_java(&crossing)
        ...                      # no Python: whatever may run Java, block or collect
        finish_java(&crossing)
    finally:
        leave_java(&crossing)

No thread waits for the VM while it holds the GIL. So the little Python code that may run in the
VM state, such as a finalizer, can delay a collection but cannot deadlock with one.
"""

from cpython.object cimport PyObject
from cpython.pystate cimport PyGILState_STATE, PyThreadState

from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.runtime.continuations cimport pin_continuation, unpin_continuation
from pyjvm.runtime.hosting cimport LOCK_HELD, LOCK_NOT_OURS, LOCK_RELEASED, Host, HostLock
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.thread_records cimport Carrier, Registry, Unwinding, carrier_of, record_of
from pyjvm.runtime.threads cimport STATE_NATIVE, STATE_VM
from pyjvm.system.atomics cimport exchange, load_pointer, store_release
from pyjvm.system.ledger cimport Ledger
from pyjvm.system.os_threads cimport pthread_getspecific
from pyjvm.system.types cimport UNLIKELY, i64, u32

cdef extern from * nogil:
    """
    #define frame_top() __builtin_dwarf_cfa()
    """
    # Above all the locals of the function that says it.
    void* frame_top()


cdef class Machine:
    cdef VM* vm  # NULL once it is closed
    cdef public object realm  # its classes and objects in Python
    cdef void* tables  # the part of the realm that collections read
    cdef Registry* registry
    cdef Ledger* ledger  # NULL once nothing is left to give back
    cdef Py_ssize_t callers  # crossings under way, which it must outlive
    cdef dict viewed  # how many buffers point at each (address, size)
    cdef object attachments  # thread-local
    cdef public object on_vacant  # called when the last crossing ends after Java has
    cdef public object write  # takes Java's standard output and error
    cdef object exit_status
    cdef bint is_exit_reported
    cdef bint is_stopping


# An OS thread that may hold the GIL.
cdef struct Caller:
    Host host
    void** ledger_slot
    PyThreadState* python  # while the VM has released the GIL for it
    PyObject* error  # what it is unwinding for, unless that is its deadline
    i64 next_signal_check
    u32 depth  # of its crossings

cdef struct Crossing:
    Thread* thread
    Caller* caller
    PyObject* machine
    void* outer_ledger
    bint was_inside  # the thread was in the VM state already
    bint is_callback
    # The rest are for calls of Python, and for threads that Python did not start.
    HostLock lock
    bint is_plain
    PyGILState_STATE gil
    Unwinding unwinding  # put aside, as is the error
    PyObject* error
    Caller visitor

cdef Carrier* attach(Machine machine, Crossing* crossing, void* stack_top) except NULL
cdef int adopt(Machine machine, Thread* thread) except -1
cdef void leave_java_slow(Crossing* crossing) noexcept
cdef int finish_java_slow(Crossing* crossing) except -1
cdef void await_resumption(Thread* thread) noexcept
cdef bint enter_python_slow(Thread* thread, Crossing* crossing) noexcept nogil
cdef void leave_python_slow(Crossing* crossing) noexcept nogil

# Calls Python code from the VM state, and lets collections go on meanwhile.
cdef object call_python(Crossing* crossing, function, PyObject** arguments, size_t count)

# Keep a stretch of the VM's memory mapped even after it is closed.
cdef int retain_memory(Machine machine, void* start, size_t size) except -1
cdef void release_memory(Machine machine, void* start, size_t size) noexcept
# Once `vm` is NULL: frees all that no view needs.
cdef int give_memory_back(Machine machine) except -1


cdef inline PyObject* machine_of(VM* vm) noexcept nogil:
    return <PyObject*>boot_state(vm).host


cdef inline void enter_vm_with_gil(Registry* registry, Thread* thread) noexcept:
    exchange(&thread.state, STATE_VM)
    if UNLIKELY(load_pointer(&registry.stopper) != NULL):
        await_resumption(thread)


cdef inline int enter_java(Machine machine, Crossing* crossing, void* stack_top) except -1:
    """Attaches the thread on first use. Raises VMClosedError. Pairs may nest."""
    cdef Carrier* carrier = NULL
    if machine.vm and not machine.registry.hosting.has_ended:
        carrier = <Carrier*>pthread_getspecific(machine.registry.current)
    if UNLIKELY(carrier == NULL or carrier.host == NULL):
        carrier = attach(machine, crossing, stack_top)
    cdef Caller* caller = <Caller*>carrier.host
    cdef Thread* thread = carrier.running
    crossing.thread = thread
    crossing.caller = caller
    crossing.machine = <PyObject*>machine
    crossing.outer_ledger = caller.ledger_slot[0]
    crossing.was_inside = thread.state == STATE_VM
    crossing.is_callback = False
    caller.ledger_slot[0] = machine.ledger
    caller.depth += 1
    machine.callers += 1
    if not crossing.was_inside:
        if record_of(thread).native_call_count == 0:
            record_of(thread).stack_base = <char*>stack_top
        enter_vm_with_gil(machine.registry, thread)
    return 0


cdef inline void leave_java(Crossing* crossing) noexcept:
    cdef Caller* caller = crossing.caller
    if not crossing.was_inside:
        store_release(&crossing.thread.state, STATE_NATIVE)
    caller.ledger_slot[0] = crossing.outer_ledger
    caller.depth -= 1
    (<Machine>crossing.machine).callers -= 1
    if UNLIKELY(
        caller == &crossing.visitor or (<Machine>crossing.machine).registry.hosting.has_ended
    ):
        leave_java_slow(crossing)


cdef inline void start_java(Crossing* crossing) noexcept:
    """Until finish_java, the VM may release the GIL."""
    crossing.caller.host.lock = LOCK_HELD


cdef inline bint must_unwind(Thread* thread) noexcept nogil:
    return (
        carrier_of(thread).unwinding.is_requested
        | (<Registry*>thread.vm.threads).hosting.has_ended)


cdef inline int finish_java(Crossing* crossing) except -1:
    """Raises if the thread was made to unwind. Otherwise it leaves a Java exception pending."""
    if UNLIKELY(crossing.caller.host.lock == LOCK_RELEASED or must_unwind(crossing.thread)):
        return finish_java_slow(crossing)
    crossing.caller.host.lock = LOCK_NOT_OURS
    return 0


cdef inline bint enter_python(Thread* thread, Crossing* crossing) noexcept nogil:
    """For a native method, on any thread: takes the GIL, and stays in the VM state.

    If it is false, Python cannot be called, and an exception is pending.
    """
    cdef Host* host = carrier_of(thread).host
    crossing.thread = thread
    crossing.caller = <Caller*>host
    crossing.machine = machine_of(thread.vm)
    crossing.is_callback = True
    crossing.lock = host.lock if host else LOCK_NOT_OURS
    crossing.is_plain = not (
        crossing.lock == LOCK_NOT_OURS or crossing.lock == LOCK_RELEASED or must_unwind(thread))
    if UNLIKELY(not crossing.is_plain) and not enter_python_slow(thread, crossing):
        return False
    crossing.caller.host.lock = LOCK_NOT_OURS
    if UNLIKELY(record_of(thread).parent != NULL):
        pin_continuation(thread)
    return True


cdef inline void leave_python(Crossing* crossing) noexcept nogil:
    """A thread that came from Python keeps the GIL, until the VM has a reason to release it."""
    if UNLIKELY(record_of(crossing.thread).parent != NULL):
        unpin_continuation(crossing.thread)
    if UNLIKELY(not crossing.is_plain or crossing.caller.error != NULL):
        leave_python_slow(crossing)
    else:
        crossing.caller.host.lock = crossing.lock
