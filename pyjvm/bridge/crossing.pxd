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
from pyjvm.runtime.model cimport VM, Thread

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
    cdef Py_ssize_t views  # buffers that point into the heap, which must outlive them


cdef struct Crossing:
    Thread* thread
    bint was_inside  # the thread was in the VM state already
    PyThreadState* python
    PyGILState_STATE gil

# Attaches the thread on first use. Raises VMClosedError. Pairs may nest.
cdef int enter_java(Machine machine, Crossing* crossing, void* stack_top) except -1
cdef void leave_java(Crossing* crossing) noexcept
# Between these two the GIL may be dropped. The second leaves a Java exception pending.
cdef void start_java(Crossing* crossing) noexcept
cdef int finish_java(Crossing* crossing) except -1

# For a native method, on any thread: takes the GIL, and stays in the VM state as enter_java does.
# If it is false, Python cannot be called, and an exception is pending.
cdef bint enter_python(Thread* thread, Crossing* crossing) noexcept nogil
cdef void leave_python(Crossing* crossing) noexcept nogil
# Calls Python code from the VM state, and lets collections go on meanwhile.
cdef object call_python(Crossing* crossing, function, PyObject** arguments, size_t count)

cdef void retain_heap(Machine machine) noexcept
cdef void release_heap(Machine machine) noexcept


cdef inline PyObject* machine_of(VM* vm) noexcept nogil:
    return <PyObject*>boot_state(vm).host
