"""Calling one Java method or constructor."""

cimport cython
from cpython.object cimport PyObject

from pyjvm.bridge.wrappers.objects cimport ClassInfo
from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Method, Thread

cdef extern from "<alloca.h>" nogil:
    void* alloca(size_t size)

cdef enum Invocation:
    STATIC
    VIRTUAL
    EXACT  # an instance method that nothing can override
    CONSTRUCTOR


@cython.final
cdef class Overload:
    cdef Method* method  # valid while the realm is open
    cdef readonly ClassInfo owner
    cdef readonly str name
    cdef readonly str descriptor
    cdef readonly int access
    cdef readonly Py_ssize_t count  # of its parameters
    cdef Invocation invocation
    cdef Method* caller  # whose frame it is to find below its own, or NULL
    cdef tuple resolved  # the parameters' types, once `parameters` has been read

# The parameters must be resolved. `subject` is the receiver, or for a constructor the blank
# instance of a Python subclass, or None. Gives NotImplemented if an argument needs converting.
cdef object invoke(Overload overload, subject, PyObject** arguments)
# Between start_java and finish_java.
cdef Value run_static(Thread* thread, Method* method, Value* arguments) noexcept nogil
