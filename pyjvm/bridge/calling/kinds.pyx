"""The kinds of lists, functions and buffers: a family, some details, and an address."""

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.memoryview cimport PyMemoryView_FromObject, PyMemoryView_GET_BUFFER
from cpython.object cimport PyObject, PyTypeObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from libc.limits cimport INT_MAX

cdef extern from "Python.h":
    ctypedef struct PyCodeObject:
        int co_argcount
        int co_flags
    enum: CO_VARARGS
    bint PyFunction_Check(value)
    bint PyMethod_Check(value)
    PyObject* PyMethod_GET_FUNCTION(method)
    PyObject* PyFunction_GET_CODE(function)
    PyObject* PyFunction_GET_DEFAULTS(function)
    PyObject* _PyType_Lookup(PyTypeObject* cls, name)

cdef enum:
    DETAILS_SHIFT = 48  # above every address
    FAMILY_SHIFT = 60

cdef enum Family:
    SEQUENCE = 1
    FUNCTION
    BUFFER


cdef inline size_t compose(Family family, size_t details, size_t address) noexcept:
    return <size_t>family << FAMILY_SHIFT | details << DETAILS_SHIFT | address


cdef bint find_arity(function, Arity* arity) noexcept:
    cdef bint is_bound = PyMethod_Check(function)
    if is_bound:
        function = <object>PyMethod_GET_FUNCTION(function)
    if not PyFunction_Check(function):
        return False
    cdef PyCodeObject* code = <PyCodeObject*>PyFunction_GET_CODE(function)
    cdef PyObject* defaults = PyFunction_GET_DEFAULTS(function)
    cdef int named = code.co_argcount - is_bound
    arity.fewest = max(0, named - (len(<tuple>defaults) if defaults else 0))
    arity.most = INT_MAX if code.co_flags & CO_VARARGS else named
    return True


def takes(function, int count):
    """Whether it can be called with so many arguments. Where that is unknown, it may."""
    cdef Arity arity
    return not find_arity(function, &arity) or arity.fewest <= count <= arity.most


cdef object flat_view(value):
    if not PyObject_CheckBuffer(value) or _PyType_Lookup(Py_TYPE(value), "__java__"):
        return None
    try:
        view = PyMemoryView_FromObject(value)
    except (TypeError, ValueError, BufferError):
        return None
    cdef Py_buffer* buffer = PyMemoryView_GET_BUFFER(view)
    return view if buffer.ndim == 1 and buffer.format[0] and not buffer.format[1] else None


cdef size_t sequence_kind(items) noexcept:
    """The set of its items' kinds, of which only one may be a class."""
    cdef size_t kinds = 0, cls = 0, kind
    cdef Py_ssize_t i
    for i in range(PySequence_Fast_GET_SIZE(items)):
        kind = simple_kind(<object>PySequence_Fast_ITEMS(items)[i])
        if kind == KIND_UNKNOWN or (kind > KIND_DICT and cls and kind != cls):
            return KIND_UNKNOWN
        if kind > KIND_DICT:
            cls = kind
        else:
            kinds |= 1 << kind
    return compose(SEQUENCE, kinds, cls)


cdef size_t compound_kind(value) noexcept:
    cdef Arity arity
    if type(value) is list or type(value) is tuple:
        return sequence_kind(value)
    if find_arity(value, &arity):
        return compose(FUNCTION, 0, <size_t>arity.fewest << 32 | <unsigned int>arity.most)
    view = flat_view(value)
    if view is None or PyMemoryView_GET_BUFFER(view).format[0] == c'O':  # its objects decide
        return KIND_UNKNOWN
    return compose(BUFFER, PyMemoryView_GET_BUFFER(view).format[0], <size_t>Py_TYPE(value))
