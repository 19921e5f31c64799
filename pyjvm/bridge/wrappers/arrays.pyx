"""Java arrays as Python sequences and buffers. Objects never move, so a view needs no copy."""

from cpython.buffer cimport (
    PyBUF_FORMAT, PyBUF_ND, PyBUF_STRIDES, PyBuffer_FromContiguous, PyBuffer_IsContiguous,
    PyBuffer_ToContiguous,
)
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.limits cimport INT_MAX
from libc.string cimport memcmp, memcpy

from pyjvm.bridge.machine.crossing cimport (
    Crossing, Machine, enter_java, finish_java, frame_top, leave_java, release_memory,
    retain_memory, start_java,
)
from pyjvm.bridge.wrappers.objects cimport (
    ClassBase, Instance, Realm, check_open, check_pending, is_wrapper, reference_of,
    wrapper_for,
)
from pyjvm.bridge.wrappers.tables cimport REMOVED, Entry, map_find
from pyjvm.bridge.wrappers.values cimport load, store
from pyjvm.heap.layout cimport (
    ARRAY_DATA, Object, array_data, array_length, compress, expand, shape_of,
)
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.model cimport class_of

from operator import index

cdef enum:
    COMPARED_AT_ONCE = 1 << 16

cdef dict FORMATS = {
    c'Z': b"?", c'B': b"b", c'C': b"H", c'S': b"h", c'I': b"i", c'J': b"l", c'F': b"f", c'D': b"d"}


cdef class JavaArray(Instance):
    """The base of every array class."""

    cdef Py_ssize_t length  # the shape of its buffers

    def __len__(self):
        return array_length(array_of(self))

    def __getitem__(self, key):
        if isinstance(key, slice):
            return [item_at(self, i) for i in range(*key.indices(len(self)))]
        return item_at(self, checked_index(self, key))

    def __setitem__(self, key, value):
        if not isinstance(key, slice):
            set_item(self, checked_index(self, key), value)
            return
        places = range(*key.indices(len(self)))
        values = value if type(value) is tuple else list(value)
        if len(values) != len(places):
            raise ValueError(f"{len(values)} values cannot replace {len(places)} in a Java array")
        for place, item in zip(places, values):
            set_item(self, place, item)

    def __delitem__(self, key):
        raise TypeError("a Java array cannot change its length")

    def __iter__(self):
        cdef Py_ssize_t i
        for i in range(len(self)):
            yield item_at(self, i)

    def __getbuffer__(self, Py_buffer* view, int flags):
        cdef Object* array = array_of(self)
        cdef char code = class_of(array).component.primitive
        if not code:
            raise BufferError("only an array of a primitive type is a buffer")
        cdef Machine machine = realm_of(self).machine
        cdef bytes format = FORMATS[code]
        self.length = array_length(array)
        view.obj = self
        view.buf = array_data(array)
        view.itemsize = 1 << shape_of(array).element_shift
        view.len = self.length * view.itemsize
        view.readonly = False
        view.ndim = 1
        view.format = <char*>format if flags & PyBUF_FORMAT else NULL
        view.shape = &self.length if flags & PyBUF_ND else NULL
        view.strides = &view.itemsize if flags & PyBUF_STRIDES == PyBUF_STRIDES else NULL
        view.suboffsets = NULL
        view.internal = <void*>machine
        retain_memory(machine, view.buf, view.len)
        Py_INCREF(machine)

    def __releasebuffer__(self, Py_buffer* view):
        release_memory(<Machine>view.internal, view.buf, view.len)
        Py_DECREF(<Machine>view.internal)


cdef inline Realm realm_of(JavaArray array):
    return (<ClassBase>type(array)).info.realm


cdef inline Object* array_of(JavaArray array) except NULL:
    if not is_wrapper(array):
        raise TypeError("a Java array is made by JVM.array")
    return reference_of(array)


cdef Py_ssize_t checked_index(JavaArray array, key) except -1:
    cdef Py_ssize_t length = array_length(array_of(array))
    place = index(key)
    if not -length <= place < length:
        raise IndexError(f"index {place} is out of bounds for length {length}")
    return place + length if place < 0 else place


cdef inline size_t offset_in(Object* array, Py_ssize_t place) noexcept:
    return <size_t>ARRAY_DATA + (place << shape_of(array).element_shift)


cdef object item_at(JavaArray self, Py_ssize_t place):
    cdef Object* array = array_of(self)
    cdef char code = class_of(array).component.primitive or c'L'
    return load(realm_of(self), code, array, offset_in(array, place))


cdef int set_item(JavaArray self, Py_ssize_t place, value) except -1:
    cdef Object* array = array_of(self)
    return store((<ClassBase>type(self)).info.component, array, offset_in(array, place), value)


cpdef blank_array(ClassInfo info, length):
    cdef Crossing crossing
    cdef Object* array
    if not 0 <= length <= INT_MAX:
        raise (ValueError if length < 0 else OverflowError)(f"no array has the length {length}")
    if info is None or info.component is None:
        raise TypeError(f"{info} is not an array type")
    cdef int count = length
    enter_java(info.realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        array = new_array(crossing.thread, info.cls, count)
        finish_java(&crossing)
        check_pending(info.realm, &crossing)
        return wrapper_for(&crossing, info, array)
    finally:
        leave_java(&crossing)


cdef object copied_array(ClassInfo info, const void* data, Py_ssize_t length):
    made = blank_array(info, length)
    cdef Object* array = reference_of(made)
    memcpy(array_data(array), data, length << shape_of(array).element_shift)
    return made


def filled_array(ClassInfo info not None, values):
    cdef tuple items = tuple(values)
    cdef JavaArray made = blank_array(info, len(items))
    cdef ClassInfo element = info.component
    cdef Object* array
    cdef Py_ssize_t i
    for i in range(len(items)):
        array = reference_of(made)
        store(element, array, offset_in(array, i), items[i])
    return made


def viewed_array(Realm realm not None, view):
    """The Java array whose elements are exactly those of a memoryview, or None."""
    cdef Py_buffer* buffer = buffer_of(view)
    cdef Object* start = <Object*>(<char*>buffer.buf - <size_t>ARRAY_DATA)
    check_open(realm)
    if buffer.ndim != 1 or expand(compress(start)) != start or compress(start) <= REMOVED:
        return None
    cdef Entry* entry = map_find(&realm.tables.wrappers, start)
    if entry == NULL or not PyBuffer_IsContiguous(buffer, c'C'):
        return None
    array = <object>entry.value
    return array if isinstance(array, JavaArray) and len(array) == buffer.shape[0] else None


cdef Py_buffer* buffer_of(view) except NULL:
    if type(view) is not memoryview:
        raise TypeError("expected a memoryview")
    return PyMemoryView_GET_BUFFER(view)


cdef void copy_changes(char* target, const char* source, size_t size) noexcept nogil:
    """What Java left alone is not written, since that would dirty the pages of a mapped file."""
    cdef size_t part
    while size:
        part = min(size, <size_t>COMPARED_AT_ONCE)
        if memcmp(target, source, part):
            memcpy(target, source, part)
        target, source, size = target + part, source + part, size - part


def copy_rows(list rows not None, view, bint is_inward):
    """Copy between a memoryview and the arrays that hold its rows, which must be as large."""
    cdef Py_buffer* buffer = buffer_of(view)
    cdef char* data = <char*>buffer.buf
    cdef bytearray packed = None
    cdef Object* array
    cdef size_t size
    if not PyBuffer_IsContiguous(buffer, c'C'):
        packed = bytearray(buffer.len)
        data = packed
        if is_inward:
            PyBuffer_ToContiguous(data, buffer, buffer.len, c'C')
    for row in rows:
        array = array_of(row)
        size = <size_t>array_length(array) << shape_of(array).element_shift
        if is_inward:
            memcpy(array_data(array), data, size)
        else:
            copy_changes(data, <char*>array_data(array), size)
        data += size
    if packed is not None and not is_inward:
        PyBuffer_FromContiguous(buffer, <char*>packed, buffer.len, c'C')
