"""Each shortcut relies on classes that `conversions` looked up for an earlier call."""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER

from pyjvm.bridge.calling.calls cimport invoke
from pyjvm.bridge.calling.kinds cimport KIND_UNKNOWN, Arity, compound_kind, find_arity, flat_view
from pyjvm.bridge.wrappers.arrays cimport copied_array
from pyjvm.bridge.wrappers.objects cimport ClassInfo, Realm, is_wrapper, tuple_items
from pyjvm.bridge.wrappers.values cimport UNCONVERTED, stage
from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport is_subtype

from pyjvm.bridge.callbacks.peers import peer_of_callable
from pyjvm.bridge.calling.buffers import ARRAY_NAMES
from pyjvm.bridge.wrappers.arrays import copy_rows, filled_array, viewed_array
from pyjvm.bridge.wrappers.registry import find

ARRAY_LIST = "java/util/ArrayList"
LINKED_MAP = "java/util/LinkedHashMap"


cdef inline ClassInfo named(Realm realm, str internal_name):
    return realm.memo.get(internal_name) or find(realm, internal_name)


cpdef new_collection(ClassInfo kind, items):
    elements = filled_array(named(kind.realm, "[Ljava/lang/Object;"), items)
    collection = kind.python()
    named(kind.realm, "java/util/Collections").python.addAll(collection, elements)
    return collection


cpdef new_map(ClassInfo kind, mapping):
    made = kind.python()
    for key, value in mapping.items():
        made.put(key, value)
    return made


cdef ClassInfo known_subtype(ClassInfo target, internal_name):
    cdef ClassInfo info = target.realm.memo.get(internal_name)
    return info if info is not None and is_subtype(info.cls, target.cls) else None


cdef object from_sequence(ClassInfo target, items):
    if target.component is None:
        kind = known_subtype(target, ARRAY_LIST)
        return None if kind is None else new_collection(kind, items)
    if compound_kind(items) == KIND_UNKNOWN:
        return None
    try:
        return filled_array(target, items)
    except (TypeError, OverflowError):
        return None


cdef object from_function(ClassInfo target, function, Arity arity):
    peer_class = target.memo.get("callable")
    if peer_class is None:
        return None
    cdef Overload method = target.memo["functional"][0]
    if not arity.fewest <= method.count <= arity.most:
        return None
    return peer_of_callable(peer_class, function)


cdef object from_buffer(ClassInfo target, value, list copies):
    """Adds the value, its view and its array to `copies`, unless it is there or needs no copy."""
    view = flat_view(value)
    if view is None:
        return None
    cdef Py_buffer* buffer = PyMemoryView_GET_BUFFER(view)
    kind = known_subtype(target, ARRAY_NAMES.get(<Py_UCS4>buffer.format[0]))
    if kind is None or buffer.strides[0] != buffer.itemsize:
        return None
    array = viewed_array(target.realm, view)
    if array is not None and type(array) is kind.python_class:
        return array
    for earlier, _, array in copies:
        if earlier is value:
            return array
    array = copied_array(kind, buffer.buf, buffer.shape[0])
    copies.append((value, view, array))
    return array


cdef object wrapper_from(ClassInfo target, value, list copies):
    cdef Arity arity
    if target.type != c'L' or is_wrapper(value):
        return None
    if type(value) is list or type(value) is tuple:
        return from_sequence(target, value)
    if type(value) is bytes:
        kind = known_subtype(target, "[B")
        return None if kind is None else copied_array(kind, <char*>value, len(<bytes>value))
    if type(value) is dict:
        kind = known_subtype(target, LINKED_MAP)
        return None if kind is None else new_map(kind, value)
    if find_arity(value, &arity):
        return from_function(target, value, arity)
    return from_buffer(target, value, copies)


cdef object invoke_converting(Overload overload, subject, PyObject** arguments):
    cdef list values = [], copies = []
    cdef Value ignored
    cdef Py_ssize_t i
    for i in range(overload.count):
        value = <object>arguments[i]
        if stage(<ClassInfo>overload.resolved[i], value, &ignored) == UNCONVERTED:
            value = wrapper_from(<ClassInfo>overload.resolved[i], value, copies)
            if value is None:
                return NotImplemented
        values.append(value)
    converted = tuple(values)
    try:
        return invoke(overload, subject, tuple_items(converted))
    finally:
        for _, view, array in copies:
            if overload.owner.realm.is_open and not PyMemoryView_GET_BUFFER(view).readonly:
                copy_rows([array], view, False)
