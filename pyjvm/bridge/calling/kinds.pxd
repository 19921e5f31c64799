"""The kind of an argument: one number that holds all that the choice of an overload depends on."""

from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.object cimport Py_TYPE

from pyjvm.bridge.wrappers.objects cimport is_wrapper
from pyjvm.system.types cimport LIKELY, i8, i16, i32, i64

cdef enum:
    LAST_UNIT = 0xFFFF

# The kind of a wrapper is its class.
cdef enum:
    KIND_UNKNOWN
    KIND_BYTE
    KIND_SHORT
    KIND_INT
    KIND_LONG
    KIND_FLOAT
    KIND_BOOL
    KIND_CHARACTER
    KIND_TEXT
    KIND_NONE
    KIND_BYTES
    KIND_DICT

cdef struct Arity:
    int fewest
    int most

# False unless it is a function or a method written in Python.
cdef bint find_arity(function, Arity* arity) noexcept
# A memoryview of a buffer that has one dimension and no `__java__`, or None.
cdef object flat_view(value)
cdef size_t compound_kind(value) noexcept


cdef inline size_t simple_kind(value) noexcept:
    cdef int overflow
    cdef i64 number
    if type(value) is float:
        return KIND_FLOAT
    if type(value) is int:
        number = PyLong_AsLongLongAndOverflow(value, &overflow)
        if overflow:
            return KIND_UNKNOWN
        if number != <i16>number:
            return KIND_INT if number == <i32>number else KIND_LONG
        return KIND_BYTE if number == <i8>number else KIND_SHORT
    if type(value) is str:
        if len(<str>value) == 1 and <Py_UCS4>(<str>value)[0] <= LAST_UNIT:
            return KIND_CHARACTER
        return KIND_TEXT
    if is_wrapper(value):
        return <size_t>Py_TYPE(value)
    if value is None:
        return KIND_NONE
    if type(value) is bytes:
        return KIND_BYTES
    if type(value) is dict:
        return KIND_DICT
    return KIND_BOOL if type(value) is bool else KIND_UNKNOWN


cdef inline size_t kind_of(value) noexcept:
    cdef size_t kind = simple_kind(value)
    return kind if LIKELY(kind != KIND_UNKNOWN) else compound_kind(value)
