"""The conversions that need no Python code: numbers, strings, null and wrappers.

A value goes to Java in two steps. `stage` runs anywhere; `materialize` makes what it asked for.
"""

from cpython.bool cimport PyBool_Check
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_CheckExact
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact

from pyjvm.bridge.machine.crossing cimport Crossing
from pyjvm.bridge.wrappers.objects cimport ClassInfo, Realm
from pyjvm.heap.layout cimport Object, Value
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport i32, i64

# What staging gives, unless it is the code of a box or STRING_CODE: those are still to be made.
cdef enum:
    READY = 0
    UNCONVERTED = 1

cdef int stage_other(ClassInfo target, value, Value* out) except -1
# The error for a value of the right kind that cannot be staged.
cdef object misfit(ClassInfo target, value)
# Between start_java and finish_java. A string's Python object must still be alive.
cdef void materialize(Realm realm, Thread* thread, int staged, Value* value) noexcept nogil

# These two are for the VM state.
cdef Value java_value(Crossing* crossing, ClassInfo target, value) except *
cdef object python_reference(Realm realm, Crossing* crossing, Object* obj)

# A field or an element. The caller keeps `base` alive.
cdef object load(Realm realm, char type, Object* base, size_t offset)
cdef int store(ClassInfo target, Object* base, size_t offset, value) except -1


cdef inline int stage(ClassInfo target, value, Value* out) except -1:
    cdef int overflow
    cdef i64 number
    if target.type == c'I' and PyLong_CheckExact(value):
        number = PyLong_AsLongLongAndOverflow(value, &overflow)
        out.bits = number
        return UNCONVERTED if overflow or number != <i32>number else READY
    if target.type == c'D' and PyFloat_CheckExact(value):
        out.d = PyFloat_AS_DOUBLE(value)
        return READY
    if target.type == c'Z' and PyBool_Check(value):
        out.bits = value is True
        return READY
    return stage_other(target, value, out)


cdef inline object python_primitive(char type, Value value):
    if type == c'I' or type == c'S' or type == c'B':
        return value.i
    if type == c'D':
        return value.d
    if type == c'J':
        return value.l
    if type == c'Z':
        return value.i != 0
    if type == c'F':
        return value.f
    if type == c'C':
        return <Py_UCS4>value.i
    return None


cdef inline object python_value(Realm realm, Crossing* crossing, char type, Value value):
    if type == c'L':
        return python_reference(realm, crossing, value.p)
    return python_primitive(type, value)
