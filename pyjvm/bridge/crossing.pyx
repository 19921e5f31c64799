"""Booting a VM on a Python thread, and moving threads between the two."""

from cpython.ref cimport Py_INCREF
from libc.stdlib cimport exit

from pyjvm._vm cimport configured_vm
from pyjvm.jdk.boot.lifecycle cimport BOOTED, boot_class_library, start_subsystems
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.java_threads cimport thread_bind
from pyjvm.runtime.thread_records cimport record_of
from pyjvm.runtime.threads cimport (
    STATE_NATIVE, STATE_VM, enter_native, enter_vm, thread_attach, thread_current,
)
from pyjvm.system.atomics cimport store_release
from pyjvm.system.types cimport i32

from pyjvm.bridge.errors import VMClosedError

cdef extern from "Python.h":
    PyGILState_STATE PyGILState_Ensure() nogil
    void PyGILState_Release(PyGILState_STATE state) nogil
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)
    object PyObject_Vectorcall(function, PyObject** arguments, size_t count, PyObject* names)


cdef void halt(void* host, i32 status) noexcept nogil:
    exit(status)


cdef class Machine:
    """One VM."""

    def __init__(self, configuration):
        cdef VM* vm = configured_vm(configuration)
        cdef Thread* thread
        cdef bint has_booted = False
        boot_state(vm).halt = halt
        boot_state(vm).host = <void*>self
        Py_INCREF(self)
        with nogil:
            if start_subsystems(vm):
                thread = thread_attach(vm, frame_top())
                has_booted = boot_class_library(thread) == BOOTED
                store_release(&thread.state, STATE_NATIVE)
        if not has_booted:
            raise RuntimeError("the VM could not start")
        self.vm = vm


cdef int enter_java(Machine machine, Crossing* crossing, void* stack_top) except -1:
    cdef VM* vm = machine.vm
    if vm == NULL:
        raise VMClosedError("the VM is closed")
    cdef Thread* thread = thread_current(vm)
    crossing.was_inside = thread != NULL and thread.state == STATE_VM
    if thread == NULL:
        with nogil:
            thread = thread_attach(vm, stack_top)
            thread_bind(thread, NULL, NULL, True)
            take_pending(thread)
    elif not crossing.was_inside:
        if record_of(thread).native_call_count == 0:
            record_of(thread).stack_base = <char*>stack_top
        with nogil:
            enter_vm(thread)
    crossing.thread = thread
    return 0


cdef void leave_java(Crossing* crossing) noexcept:
    if not crossing.was_inside:
        store_release(&crossing.thread.state, STATE_NATIVE)


cdef void start_java(Crossing* crossing) noexcept:
    crossing.python = PyEval_SaveThread()


cdef int finish_java(Crossing* crossing) except -1:
    enter_native(crossing.thread)
    PyEval_RestoreThread(crossing.python)
    enter_vm(crossing.thread)
    return 0


cdef bint enter_python(Thread* thread, Crossing* crossing) noexcept nogil:
    crossing.thread = thread
    enter_native(thread)
    crossing.gil = PyGILState_Ensure()
    enter_vm(thread)
    return True


cdef void leave_python(Crossing* crossing) noexcept nogil:
    PyGILState_Release(crossing.gil)


cdef object call_python(Crossing* crossing, function, PyObject** arguments, size_t count):
    enter_native(crossing.thread)
    try:
        return PyObject_Vectorcall(function, arguments, count, NULL)
    finally:
        enter_vm(crossing.thread)


cdef void retain_heap(Machine machine) noexcept:
    machine.views += 1


cdef void release_heap(Machine machine) noexcept:
    machine.views -= 1
