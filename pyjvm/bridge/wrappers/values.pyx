"""Numbers, strings and references, to Java and back."""

from cpython.object cimport PyObject, Py_TYPE
from cpython.unicode cimport PyUnicode_CheckExact, PyUnicode_DecodeLatin1, PyUnicode_DecodeUTF16
from libc.limits cimport INT_MAX
from libc.math cimport isinf
from libc.string cimport memcpy

from pyjvm.bridge.machine.crossing cimport (
    call_python, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.objects cimport (
    AS_NUMBER, AS_PYTHON_OBJECT, AS_STR, AS_WRAPPER, CODES, STRING_CODE, ClassBase, check_open,
    check_pending, code_bit, info_for, is_wrapper, python_object_of, reference_of, tuple_items,
    wrapper_for,
)
from pyjvm.heap.layout cimport array_data, array_length, field_address, load_reference
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.boxing cimport read_value, write_value
from pyjvm.runtime.calls cimport call_method
from pyjvm.runtime.model cimport VM, class_of, is_subtype, store_reference
from pyjvm.runtime.strings cimport LATIN1, UTF16, string_bytes, string_coder
from pyjvm.system.types cimport i8, i16, u8, u16, u32

cdef extern from "Python.h" nogil:
    enum: PyUnicode_1BYTE_KIND, PyUnicode_4BYTE_KIND
    int kind_of "PyUnicode_KIND"(PyObject* text)
    void* data_of "PyUnicode_DATA"(PyObject* text)
    Py_ssize_t length_of "PyUnicode_GET_LENGTH"(PyObject* text)
    u32 character_at "PyUnicode_READ_CHAR"(PyObject* text, Py_ssize_t index)

cdef extern from "Python.h":
    int PyUnicode_READY(text) except -1
    bint PyObject_GC_IsTracked(value)
    void PyObject_GC_UnTrack(void* value)

cdef tuple PLAIN_TYPES = (int, float, str)

cdef enum:
    BYTE_ARRAY = 8  # as the operand of newarray
    LAST_UNIT = 0xFFFF
    LITTLE_ENDIAN_ORDER = -1


# ---- To Java

cdef bint fit_real(double real, char type, Value* out) noexcept:
    if type == c'D':
        out.d = real
        return True
    out.bits = 0
    out.f = <float>real
    return type == c'F' and (isinf(real) or not isinf(out.f))


cdef bint fit_integer(value, char type, Value* out) except -1:
    cdef int overflow
    cdef i64 number = PyLong_AsLongLongAndOverflow(value, &overflow)
    if type == c'D' or type == c'F':
        if not fit_real(value if overflow else <double>number, type, out):
            return False
        if number == <i16>number and not overflow:
            return True
        return value == (out.d if type == c'D' else out.f)  # Python compares exactly
    out.bits = number
    return not overflow and (
        type == c'J'
        or (type == c'I' and number == <i32>number)
        or (type == c'S' and number == <i16>number)
        or (type == c'B' and number == <i8>number))


cdef inline int boxing(ClassInfo target, char type) noexcept:
    return type if target.type == c'L' else READY


cdef inline char type_for(ClassInfo target, char natural) noexcept:
    """The primitive type that a value must fit, if Java would give it the type `natural`."""
    if target.type != c'L':
        return target.type
    return natural if target.accepted & code_bit(natural) else target.boxed


cdef int stage_integer(ClassInfo target, value, Value* out) except -1:
    cdef char type = type_for(target, c'J' if target.realm.boxes_ints_as_long else c'I')
    if fit_integer(value, type, out):
        return boxing(target, type)
    if target.accepted & code_bit(c'J') and fit_integer(value, c'J', out):
        return c'J'
    return UNCONVERTED


cdef int stage_text(ClassInfo target, value, Value* out) except -1:
    cdef PyObject* text = <PyObject*>value
    PyUnicode_READY(value)
    if target.accepted & code_bit(STRING_CODE):
        out.p = <Object*>text
        return STRING_CODE
    if type_for(target, c'C') == c'C' and length_of(text) == 1:
        out.bits = character_at(text, 0)
        return boxing(target, c'C') if out.bits <= LAST_UNIT else UNCONVERTED
    return UNCONVERTED


cdef int stage_other(ClassInfo target, value, Value* out) except -1:
    cdef char type
    if PyUnicode_CheckExact(value):
        return stage_text(target, value, out)
    if PyLong_CheckExact(value):
        return stage_integer(target, value, out)
    if PyFloat_CheckExact(value):
        type = type_for(target, c'D')
        if fit_real(PyFloat_AS_DOUBLE(value), type, out):
            return boxing(target, type)
    elif target.type != c'L':
        pass
    elif value is None:
        out.p = NULL
        return READY
    elif PyBool_Check(value):
        out.bits = value is True
        if target.accepted & code_bit(c'Z'):
            return c'Z'
    elif is_wrapper(value):
        out.p = reference_of(value)
        if is_subtype(class_of(out.p), target.cls):
            return READY
    return UNCONVERTED


cdef object misfit(ClassInfo target, value):
    if isinstance(value, int) and value.bit_length() > 256:
        value = f"an int of {value.bit_length()} bits"
    return OverflowError(f"{value} does not fit Java's {target.name}")


cdef size_t write_surrogates(PyObject* text, u16* units) noexcept nogil:
    """Gives the length in UTF-16. With no `units` it only counts."""
    cdef const u32* points = <u32*>data_of(text)
    cdef size_t count = 0
    cdef Py_ssize_t i
    for i in range(length_of(text)):
        if units and points[i] > LAST_UNIT:
            units[count] = 0xD800 | (points[i] - 0x10000) >> 10
            units[count + 1] = 0xDC00 | points[i] & 0x3FF
        elif units:
            units[count] = points[i]
        count += 1 + (points[i] > LAST_UNIT)
    return count


cdef Object* java_string(Thread* thread, PyObject* text) noexcept nogil:
    """Both languages keep a string in Latin-1 whenever it can be."""
    cdef VM* vm = thread.vm
    cdef bint is_wide = kind_of(text) == PyUnicode_4BYTE_KIND
    cdef u8 coder = LATIN1 if kind_of(text) == PyUnicode_1BYTE_KIND else UTF16
    cdef size_t size = (write_surrogates(text, NULL) if is_wide else length_of(text)) << coder
    cdef Object* data = new_array(
        thread, vm.known.primitive_arrays[<int>BYTE_ARRAY], min(size, <size_t>INT_MAX))
    cdef Object* string = new_instance(thread, vm.known.string_class) if data else NULL
    if string == NULL:
        return NULL
    if is_wide:
        write_surrogates(text, <u16*>array_data(data))
    else:
        memcpy(array_data(data), data_of(text), size)
    store_reference(thread, string, vm.known.string_value, data)
    (<u8*>field_address(string, vm.known.string_coder))[0] = coder
    return string


cdef void materialize(Realm realm, Thread* thread, int staged, Value* value) noexcept nogil:
    if staged == STRING_CODE:
        value.p = java_string(thread, <PyObject*>value.p)
    elif staged != READY:
        value[0] = call_method(thread, realm.box_makers[staged % CODES], value)


cdef Value java_value(Crossing* crossing, ClassInfo target, value) except *:
    cdef Value out
    cdef int staged = stage(target, value, &out)
    if staged == UNCONVERTED:
        arguments = value, target
        value = call_python(crossing, target.realm.convert, tuple_items(arguments), 2)
        staged = stage(target, value, &out)
        if staged == UNCONVERTED:
            raise misfit(target, value)
    if staged != READY:
        start_java(crossing)
        materialize(target.realm, crossing.thread, staged, &out)
        finish_java(crossing)
        check_pending(target.realm, crossing)
    return out


cdef int store(ClassInfo target, Object* base, size_t offset, value) except -1:
    cdef Crossing crossing
    cdef Value out
    if target.type != c'L' and stage(target, value, &out) == READY:
        write_value(field_address(base, offset), target.type, out)
        return 0
    enter_java(target.realm.machine, &crossing, frame_top())
    try:
        out = java_value(&crossing, target, value)
        check_open(target.realm)
        if target.type == c'L':
            store_reference(crossing.thread, base, offset, out.p)
        else:
            write_value(field_address(base, offset), target.type, out)
    finally:
        leave_java(&crossing)
    return 0


def to_wrapper(value, ClassInfo target not None):
    """The Java object that a parameter of a reference type would get, never converted back."""
    cdef Crossing crossing
    cdef Object* obj
    if target.type != c'L':
        raise TypeError(f"{target.name} is not a reference type")
    enter_java(target.realm.machine, &crossing, frame_top())
    try:
        obj = java_value(&crossing, target, value).p
        return wrapper_for(&crossing, info_for(target.realm, class_of(obj)), obj) if obj else None
    finally:
        leave_java(&crossing)


def plain_value(wrapper):
    """The str of a String, or the value in a box, whatever the converters say."""
    cdef Object* obj = reference_of(wrapper) if is_wrapper(wrapper) else NULL
    cdef ClassInfo info = (<ClassBase>type(wrapper)).info if obj else None
    if info is not None and info.boxed:
        return unboxed(info, obj)
    if info is not None and info.internal_name == "java/lang/String":
        return python_string(info.realm.machine.vm, obj)
    return wrapper


# ---- To Python

cdef inline str python_string(VM* vm, Object* string):
    cdef Object* data = string_bytes(vm, string)
    cdef int order = LITTLE_ENDIAN_ORDER
    if string_coder(vm, string) == LATIN1:
        return PyUnicode_DecodeLatin1(<char*>array_data(data), array_length(data), NULL)
    return PyUnicode_DecodeUTF16(
        <char*>array_data(data), array_length(data), "surrogatepass", &order)


cdef inline object unboxed(ClassInfo info, Object* box):
    return python_primitive(
        info.boxed, read_value(field_address(box, info.value_offset), info.boxed))


cdef object plain_subclass_instance(Crossing* crossing, cls, value):
    """If it has no attributes it is in no cycle, and Python's collector need not visit it."""
    cdef PyObject* argument = <PyObject*>value
    made = call_python(crossing, cls, &argument, 1)
    if PyObject_GC_IsTracked(made) and holds_only_value(made, value):
        PyObject_GC_UnTrack(<void*>made)
    return made


cdef inline bint holds_only_value(made, value) noexcept:
    return (
        Py_TYPE(made).tp_basicsize == Py_TYPE(value).tp_basicsize
        and Py_TYPE(made).tp_dictoffset == 0)


cdef object python_reference(Realm realm, Crossing* crossing, Object* obj):
    if obj == NULL:
        return None
    cdef ClassInfo info = info_for(realm, class_of(obj))
    if info.result == AS_STR:
        return python_string(crossing.thread.vm, obj)
    if info.result == AS_NUMBER:
        return unboxed(info, obj)
    if info.result == AS_PYTHON_OBJECT:
        return python_object_of(realm, obj)
    if info.result == AS_WRAPPER:
        return wrapper_for(crossing, info, obj)
    converter = info.converter
    if info.boxed and isinstance(converter, type) and issubclass(converter, PLAIN_TYPES):
        return plain_subclass_instance(crossing, converter, unboxed(info, obj))
    wrapper = wrapper_for(crossing, info, obj)
    cdef PyObject* argument = <PyObject*>wrapper
    return call_python(crossing, converter, &argument, 1)


cdef object load(Realm realm, char type, Object* base, size_t offset):
    cdef Crossing crossing
    if type != c'L':
        return python_primitive(type, read_value(field_address(base, offset), type))
    enter_java(realm.machine, &crossing, frame_top())
    try:
        return python_reference(realm, &crossing, load_reference(base, offset))
    finally:
        leave_java(&crossing)
