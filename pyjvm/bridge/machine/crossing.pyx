"""The slow paths of crossing: attaching threads, taking the GIL back, and unwinding."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.string cimport memset
from posix.unistd cimport getpid

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.calls cimport call_static, call_virtual
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.hosting cimport RUNNING, add_host, remove_host
from pyjvm.runtime.java_threads cimport thread_bind, thread_end
from pyjvm.runtime.thread_records cimport poke, registry_of
from pyjvm.runtime.threads cimport (
    enter_native, enter_vm, thread_attach, thread_current, thread_detach,
)
from pyjvm.runtime.unwinding cimport finish_unwinding, has_ended, request_unwinding, unwind_if_due
from pyjvm.system.events cimport (
    NANOS_PER_MILLI, NO_DEADLINE, event_signal, event_ticket, event_wait,
)
from pyjvm.system.ledger cimport KeptMemory, ledger_slot, release_ledger
from pyjvm.system.locks cimport monotonic_nanos

from pyjvm.bridge.errors import JavaExit, VMClosedError

cdef extern from "Python.h" nogil:
    """
    #include <sys/syscall.h>
    #define os_thread_id() syscall(SYS_gettid)
    """
    long os_thread_id()
    PyGILState_STATE PyGILState_Ensure()
    void PyGILState_Release(PyGILState_STATE state)
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)

cdef extern from "Python.h":
    object PyObject_Vectorcall(function, PyObject** arguments, size_t count, PyObject* names)

cdef enum:
    # Each check takes the GIL, for which a busy Python thread makes it wait 5 ms.
    SIGNAL_CHECK_NANOS = 30 * NANOS_PER_MILLI


cdef class Machine:
    """One VM. pyjvm.bridge.machine.lifecycle starts and ends it."""

    @property
    def is_open(self):
        return self.vm != NULL and not has_ended(self.vm)


# ---- The GIL

cdef void release_gil(Host* host) noexcept nogil:
    (<Caller*>host).python = PyEval_SaveThread()


cdef void await_resumption(Thread* thread) noexcept:
    """From the VM state, which it has only just entered."""
    cdef Registry* registry = registry_of(thread.vm)
    cdef u32 ticket
    while load_pointer(&registry.stopper) not in (NULL, <void*>thread):
        store_release(&thread.state, STATE_NATIVE)
        event_signal(&registry.thread_stopped)
        with nogil:
            ticket = event_ticket(&registry.world_resumed)
            if load_pointer(&registry.stopper):
                event_wait(&registry.world_resumed, ticket, NO_DEADLINE)
        exchange(&thread.state, STATE_VM)


cdef inline void return_to_vm(Thread* thread) noexcept:
    """As enter_vm after enter_native."""
    enter_vm_with_gil(registry_of(thread.vm), thread)
    record_of(thread).native_call_count -= 1


cdef void return_with_gil(Thread* thread) noexcept with gil:
    return_to_vm(thread)


cdef void take_gil_back(Thread* thread, Caller* caller) noexcept nogil:
    caller.host.lock = LOCK_NOT_OURS
    enter_native(thread)
    PyEval_RestoreThread(caller.python)
    return_with_gil(thread)


# ---- Unwinding

cdef void keep_error(Caller* caller, error) noexcept:
    Py_XDECREF(caller.error)
    Py_INCREF(error)
    caller.error = <PyObject*>error


cdef void run_signal_handlers(Caller* caller) noexcept with gil:
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        keep_error(caller, error)


cdef void check_signals(Host* host, Thread* thread) noexcept nogil:
    """Python's handlers stay installed, and run here as they would between two of its lines."""
    cdef Caller* caller = <Caller*>host
    if monotonic_nanos() < caller.next_signal_check:
        return
    take_gil_back(thread, caller)
    enter_native(thread)
    run_signal_handlers(caller)
    release_gil(host)
    enter_vm(thread)
    host.lock = LOCK_RELEASED
    caller.next_signal_check = monotonic_nanos() + SIGNAL_CHECK_NANOS
    if caller.error:
        request_unwinding(thread)


cdef object closed_error(Machine machine, bint is_cut_short):
    """System.exit is reported to the calls that it ends, or else to the next one."""
    if machine.vm and machine.registry.hosting.has_exited:
        machine.exit_status = machine.registry.hosting.exit_status
    if machine.exit_status is None:
        return VMClosedError("the VM is closed")
    if machine.is_exit_reported and not is_cut_short:
        return VMClosedError(f"the VM is closed: Java exited with status {machine.exit_status}")
    machine.is_exit_reported = True
    return JavaExit(machine.exit_status)


cdef int finish_java_slow(Crossing* crossing) except -1:
    cdef Caller* caller = crossing.caller
    cdef Thread* thread = crossing.thread
    if caller.host.lock == LOCK_RELEASED:
        take_gil_back(thread, caller)
    caller.host.lock = LOCK_NOT_OURS
    if not must_unwind(thread):
        return 0
    finish_unwinding(thread)
    take_pending(thread)
    if caller.error:
        error = <object>caller.error
        Py_XDECREF(caller.error)
        caller.error = NULL
        raise error
    if has_ended(thread.vm):
        raise closed_error(<Machine>crossing.machine, True)
    poke(carrier_of(thread))  # the limit also holds for any Java that this call came from
    raise TimeoutError("Java ran past its time limit")


# ---- Threads that Python started

cdef void start_caller(Caller* caller, Thread* thread) noexcept nogil:
    memset(caller, 0, sizeof(Caller))
    caller.host.release_lock = release_gil
    caller.host.attend = check_signals
    caller.host.deadline = NO_DEADLINE
    caller.ledger_slot = ledger_slot()
    add_host(thread, &caller.host)


cdef class Attachment:
    """Held by a thread-local, so that the Java thread ends when the Python thread does."""

    cdef Caller caller
    cdef Machine machine

    def __del__(self):
        """After a fork, or once the VM is closed, it is dropped by some other thread."""
        cdef Machine machine = self.machine
        cdef Thread* thread = thread_current(machine.vm) if machine.vm else NULL
        if thread == NULL or carrier_of(thread).host != &self.caller.host or self.caller.depth:
            return
        cdef void* outer_ledger = ledger_slot()[0]
        ledger_slot()[0] = machine.ledger
        record_of(thread).stack_base = <char*>frame_top()
        machine.callers += 1
        with nogil:
            remove_host(thread)
            enter_vm(thread)
            thread_end(thread)
            thread_detach(thread)
        machine.callers -= 1
        ledger_slot()[0] = outer_ledger


cdef int adopt(Machine machine, Thread* thread) except -1:
    """Ties an attached thread to the calling Python thread."""
    cdef Attachment attachment = Attachment()
    attachment.machine = machine
    machine.attachments.attachment = attachment
    start_caller(&attachment.caller, thread)
    attachment.caller.host.is_watchful = os_thread_id() == getpid()
    return 0


cdef Thread* attach_to_vm(VM* vm, void* stack_top) noexcept nogil:
    """If there is no memory for its java.lang.Thread, it gives NULL."""
    cdef Thread* thread = thread_attach(vm, stack_top)
    cdef Object* loader
    if thread_bind(thread, NULL, NULL, False):
        loader = call_static(
            thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").p
        if not thread.pending:
            call_virtual(
                thread, thread.object, "setContextClassLoader", "(Ljava/lang/ClassLoader;)V",
                loader)
    if take_pending(thread):
        thread_end(thread)
        thread_detach(thread)
        return NULL
    store_release(&thread.state, STATE_NATIVE)
    return thread


cdef Carrier* attach(Machine machine, Crossing* crossing, void* stack_top) except NULL:
    if not machine.is_open:
        error = closed_error(machine, False)
        if machine.vm and machine.callers == 0:
            machine.on_vacant()
        raise error
    cdef VM* vm = machine.vm
    cdef Thread* thread = thread_current(vm)
    if thread:  # one of Java's, which has reached Python through native code
        start_caller(&crossing.visitor, thread)
        return carrier_of(thread)
    cdef void* outer_ledger = ledger_slot()[0]
    ledger_slot()[0] = machine.ledger
    machine.callers += 1
    with nogil:
        thread = attach_to_vm(vm, stack_top)
    machine.callers -= 1
    ledger_slot()[0] = outer_ledger
    if thread == NULL:
        if machine.is_open:
            raise MemoryError("the Java heap has no room for another thread")
        raise closed_error(machine, True)
    adopt(machine, thread)
    return carrier_of(thread)


cdef void leave_java_slow(Crossing* crossing) noexcept:
    cdef Machine machine = <Machine>crossing.machine
    if crossing.caller == &crossing.visitor:
        remove_host(crossing.thread)
    elif machine.callers == 0 and machine.vm:
        machine.on_vacant()


# ---- Calls from Java

cdef void count_visit(Crossing* crossing, int change) noexcept with gil:
    (<Machine>crossing.machine).callers += change
    crossing.visitor.depth += change


cdef bint enter_python_slow(Thread* thread, Crossing* crossing) noexcept nogil:
    """A finally block may call Python, which may call Java afresh, while the thread unwinds."""
    cdef Unwinding* unwinding = &carrier_of(thread).unwinding
    if has_ended(thread.vm):
        return not unwind_if_due(thread, RUNNING)
    if crossing.caller == NULL:
        crossing.caller = &crossing.visitor
        start_caller(crossing.caller, thread)
    if crossing.lock == LOCK_RELEASED:
        take_gil_back(thread, crossing.caller)
    elif crossing.lock == LOCK_NOT_OURS:
        enter_native(thread)
        crossing.gil = PyGILState_Ensure()
        return_with_gil(thread)
    if crossing.caller == &crossing.visitor:
        count_visit(crossing, 1)
    crossing.unwinding = unwinding[0]
    crossing.error = crossing.caller.error
    crossing.caller.error = NULL
    memset(unwinding, 0, sizeof(Unwinding))
    return True


cdef void drop_reference(PyObject* reference) noexcept with gil:
    Py_XDECREF(reference)


cdef void leave_python_slow(Crossing* crossing) noexcept nogil:
    cdef Caller* caller = crossing.caller
    cdef Thread* thread = crossing.thread
    if not crossing.is_plain:
        carrier_of(thread).unwinding = crossing.unwinding
        if caller.error:
            drop_reference(crossing.error)
        else:
            caller.error = crossing.error
    if caller == &crossing.visitor:  # no Python frame waits for the error: Java gets it alone
        drop_reference(caller.error)
        count_visit(crossing, -1)
        remove_host(thread)
    elif caller.error:
        request_unwinding(thread)
        poke(carrier_of(thread))
    if crossing.lock == LOCK_NOT_OURS:
        PyGILState_Release(crossing.gil)
    else:
        caller.host.lock = LOCK_HELD


cdef object call_python(Crossing* crossing, function, PyObject** arguments, size_t count):
    """Java must not swallow a KeyboardInterrupt just because Python was running when it came."""
    enter_native(crossing.thread)
    try:
        return PyObject_Vectorcall(function, arguments, count, NULL)
    except (KeyboardInterrupt, SystemExit) as error:
        if crossing.is_callback:
            keep_error(crossing.caller, error)
        raise
    except TimeoutError as error:
        if crossing.is_callback and monotonic_nanos() >= crossing.caller.host.deadline:
            keep_error(crossing.caller, error)
        raise
    finally:
        return_to_vm(crossing.thread)


# ---- Memory that outlives the VM

cdef int give_memory_back(Machine machine) except -1:
    if machine.vm != NULL or machine.ledger == NULL:
        return 0
    spans = sorted(machine.viewed)
    cdef KeptMemory* kept = <KeptMemory*>PyMem_Malloc(len(spans) * sizeof(KeptMemory))
    if kept == NULL:
        raise MemoryError
    for i, (start, size) in enumerate(spans):
        kept[i] = KeptMemory(<char*><size_t>start, size)
    release_ledger(machine.ledger, kept, len(spans))
    PyMem_Free(kept)
    if not spans:
        machine.ledger = NULL
    return 0


cdef int retain_memory(Machine machine, void* start, size_t size) except -1:
    cdef tuple span = (<size_t>start, size)
    machine.viewed[span] = machine.viewed.get(span, 0) + 1
    return 0


cdef void release_memory(Machine machine, void* start, size_t size) noexcept:
    cdef tuple span = (<size_t>start, size)
    if count := machine.viewed.pop(span) - 1:
        machine.viewed[span] = count
    elif not machine.viewed:
        give_memory_back(machine)
