"""A VM's classes and objects as Python holds them.

A wrapper is the one Python object of a Java object. A peer is a Java object that stands for a
Python object. An instance of a Python subclass of a Java class is a wrapper whose object is a peer.
"""

cimport cython
from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject, Py_TYPE

from pyjvm.bridge.machine.crossing cimport Crossing, Machine
from pyjvm.bridge.wrappers.tables cimport Entry, Map, Tables, map_find
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Method
from pyjvm.system.types cimport LIKELY, u32

cdef extern from *:
    """
    #define tuple_items(tuple) (((PyTupleObject *)(tuple))->ob_item)
    """
    PyObject** tuple_items(object items)

cdef enum:
    CODES = 32  # a type_code is a letter; see code_bit
    STRING_CODE = 84  # T, for text

cdef enum Result:  # what an instance becomes in Python
    AS_WRAPPER
    AS_STR
    AS_NUMBER
    AS_PYTHON_OBJECT
    AS_CONVERTED

cdef struct Handle:
    Object* object  # NULL unless it can be used at once: see reference_slow
    Map* wrappers  # NULL unless it is listed there
    u32 key
    bint was_constructed


cdef class Realm:
    cdef readonly Machine machine
    cdef Tables tables
    cdef bint is_open
    cdef bint is_collecting
    cdef Class* boxes[CODES]
    cdef Method* box_makers[CODES]
    cdef list weakened  # wrappers without their `object`, while cycles are being collected
    cdef dict converters
    cdef readonly dict peers_of_callables
    cdef size_t peer_limit  # with so many, cycles are collected
    cdef public bint boxes_ints_as_long
    cdef object build_class
    cdef object convert
    cdef object find_carrier
    cdef readonly dict memo  # what other modules keep for it
    cdef object __weakref__


@cython.final
cdef class ClassInfo:
    cdef Class* cls  # valid while the realm is open
    cdef readonly Realm realm
    cdef readonly str internal_name
    cdef readonly int access
    cdef char type  # its type_code
    cdef char boxed  # the type_code that it is the box of, or 0
    cdef u32 value_offset  # in such a box
    cdef u32 accepted  # the code_bit of each box that is a subtype, and of STRING_CODE
    cdef u32 id
    cdef frozenset ancestors
    cdef bint is_throwable
    cdef readonly bint is_peer
    cdef Result result
    cdef object converter
    cdef object python_class
    cdef readonly ClassInfo component  # of an array type
    cdef readonly dict memo  # what other modules have worked out about it


cdef class ClassBase(type):
    cdef ClassInfo info
    cdef object constructors


cdef class Instance:
    cdef Handle handle
    cdef object __weakref__


cdef class JavaException(Exception):
    cdef Handle handle
    cdef object __weakref__


cdef int check_open(Realm realm) except -1
cdef str decode_name(const char* text)
cdef Object* reference_slow(wrapper) except NULL

# The rest are for the VM state.
cdef ClassInfo new_info(Realm realm, Class* cls)
cdef void mark_as_peer(ClassInfo info) noexcept
cdef object wrapper_for(Crossing* crossing, ClassInfo info, Object* obj)
cdef void bind(Realm realm, wrapper, Object* obj) noexcept
cdef void unbind(Handle* handle) noexcept
# Ends a collection of cycles, at any stage.
cdef int restore_weakened(Realm realm) except -1
cdef object python_object_of(Realm realm, Object* peer)
cdef int raise_pending(Realm realm, Crossing* crossing) except -1


cdef inline u32 code_bit(char type) noexcept nogil:
    return 1U << (type % CODES)


cdef inline bint is_wrapper(value) noexcept:
    """A class has no `info` while it is being made."""
    return (
        PyObject_TypeCheck(<object>Py_TYPE(value), <PyTypeObject*>ClassBase)
        and (<ClassBase>Py_TYPE(value)).info is not None)


cdef inline Handle* handle_of(wrapper) noexcept:
    if (<ClassBase>Py_TYPE(wrapper)).info.is_throwable:
        return &(<JavaException>wrapper).handle
    return &(<Instance>wrapper).handle


cdef inline Object* reference_of(wrapper) except NULL:
    cdef Object* obj = handle_of(wrapper).object
    return obj if LIKELY(obj != NULL) else reference_slow(wrapper)


cdef inline ClassInfo info_for(Realm realm, Class* cls):
    cdef Entry* entry = map_find(&realm.tables.classes, cls)
    return <ClassInfo>entry.value if LIKELY(entry != NULL) else new_info(realm, cls)


cdef inline int check_pending(Realm realm, Crossing* crossing) except -1:
    return 0 if LIKELY(crossing.thread.pending == NULL) else raise_pending(realm, crossing)
