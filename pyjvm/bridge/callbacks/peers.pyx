"""Making peers and their classes, and calling Python from their methods."""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memset

from pyjvm.bridge.machine.crossing cimport (
    Crossing, call_python, enter_java, enter_python, finish_java, frame_top, leave_java,
    leave_python, start_java,
)
from pyjvm.bridge.wrappers.objects cimport (
    ClassBase, ClassInfo, JavaException, check_pending, decode_name, info_for, is_wrapper,
    mark_as_peer, python_object_of, reference_of, tuple_items, wrapper_for,
)
from pyjvm.bridge.wrappers.tables cimport Entry, map_add, map_find
from pyjvm.bridge.wrappers.values cimport java_value, python_value
from pyjvm.classfile.format cimport skip_type, type_code
from pyjvm.heap.layout cimport Value
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.calls cimport call_method
from pyjvm.runtime.classes cimport Definition, define_class, loader_of
from pyjvm.runtime.exceptions cimport throw_stack_overflow
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport declared_method
from pyjvm.runtime.model cimport Class, Thread, class_of
from pyjvm.system.types cimport u8, u64

from pyjvm.bridge.callbacks.cycles import collect_if_due
from pyjvm.bridge.names import result_descriptor

ctypedef u64 (*Answer)(Crossing* crossing, Value* arguments, Method* method) noexcept nogil


@cython.final
cdef class Callback:
    """What one method of a peer's class does. It is that method's native_function."""

    cdef ClassInfo owner
    cdef str attribute  # the Python method; None if the Python object itself is called
    cdef str descriptor
    cdef ClassInfo result


cdef void hold(Realm realm, Object* peer, value) noexcept:
    Py_INCREF(value)
    map_add(&realm.tables.peers, peer, <PyObject*>value)


cdef int tidy_peers(Realm realm) except -1:
    if realm.tables.released.count or realm.tables.peers.count >= realm.peer_limit:
        collect_if_due(realm)
    return 0


cdef Object* new_peer(Crossing* crossing, ClassInfo info, value) except NULL:
    start_java(crossing)
    cdef Object* peer = new_instance(crossing.thread, info.cls)
    finish_java(crossing)
    check_pending(info.realm, crossing)
    hold(info.realm, peer, value)
    return peer


cdef Object* known_peer(ClassInfo info, function) except? NULL:
    address = info.realm.peers_of_callables.get(id(function), {}).get(info)
    cdef Object* peer = <Object*><size_t>address if address else NULL
    cdef Entry* entry = map_find(&info.realm.tables.peers, peer) if peer else NULL
    if entry and entry.value == <PyObject*>function and class_of(peer) == info.cls:
        return peer
    return NULL


def peer_of_callable(ClassInfo info not None, function):
    """A wrapper of its peer, which is the same each time, so that listeners can be removed."""
    cdef Crossing crossing
    cdef Object* peer
    tidy_peers(info.realm)
    enter_java(info.realm.machine, &crossing, frame_top())
    try:
        peer = known_peer(info, function)
        if peer == NULL:
            peer = new_peer(&crossing, info, function)
            info.realm.peers_of_callables.setdefault(id(function), {})[info] = <size_t>peer
        return wrapper_for(&crossing, info, peer)
    finally:
        leave_java(&crossing)


cdef Object* carrier_for(Crossing* crossing, Realm realm, error) except NULL:
    cdef Value arguments[2]
    question = realm, error
    cdef ClassInfo info, string
    info, string, message = call_python(crossing, realm.find_carrier, tuple_items(question), 2)
    arguments[1] = java_value(crossing, string, message)
    arguments[0].p = new_peer(crossing, info, error)
    cdef Method* constructor = declared_method(
        info.cls.superclass, "<init>", "(Ljava/lang/String;)V")
    start_java(crossing)
    call_method(crossing.thread, constructor, arguments)
    finish_java(crossing)
    check_pending(realm, crossing)
    return arguments[0].p


cdef Object* throwable_for(Crossing* crossing, Realm realm, error) except NULL:
    if isinstance(error, JavaException) and is_wrapper(error):
        if (<ClassBase>type(error)).info.realm is realm:
            return reference_of(error)
    return carrier_for(crossing, realm, error)


cdef void throw(Crossing* crossing, Realm realm, error) noexcept:
    cdef Thread* thread = crossing.thread
    cdef Object* throwable = NULL
    if thread.unwinding:
        return
    try:
        throwable = throwable_for(crossing, realm, error)
    except BaseException as failure:  # no stack or no memory is left to make a carrier
        if isinstance(failure, JavaException) and is_wrapper(failure):
            throwable = (<JavaException>failure).handle.object
    if thread.unwinding:
        pass
    elif throwable:
        thread.pending = throwable
    else:
        throw_stack_overflow(thread)


def _resolve_result(Callback callback):
    callback.result = callback.owner.resolve(result_descriptor(callback.descriptor))


cdef Value run_callback(
    Crossing* crossing, Callback callback, Value* arguments, Method* method
) except *:
    cdef Realm realm = callback.owner.realm
    cdef Py_ssize_t count = method.argument_count - 1, i
    cdef const char* parameter = method.descriptor + 1
    cdef PyObject* question = <PyObject*>callback
    cdef Value nothing
    if callback.result is None:
        call_python(crossing, _resolve_result, &question, 1)
    function = python_object_of(realm, arguments[0].p)
    if callback.attribute is not None:
        function = getattr(function, callback.attribute)
    values = PyTuple_New(count)
    for i in range(count):
        value = python_value(realm, crossing, type_code(parameter), arguments[i + 1])
        Py_INCREF(value)
        PyTuple_SET_ITEM(values, i, value)
        parameter = skip_type(parameter)
    result = call_python(crossing, function, tuple_items(values), count)
    if method.result != c'V':
        return java_value(crossing, callback.result, result)
    nothing.bits = 0
    return nothing


cdef u64 answer(Crossing* crossing, Value* arguments, Method* method) noexcept:
    cdef Callback callback = <Callback>method.native_function
    try:
        return run_callback(crossing, callback, arguments, method).bits
    except BaseException as error:
        throw(crossing, callback.owner.realm, error)
    return 0


cdef u64 python_method(Thread* thread, Value* arguments, Method* method) noexcept nogil:
    cdef Crossing crossing
    if not enter_python(thread, &crossing):
        return 0
    cdef u64 result = (<Answer><void*>answer)(&crossing, arguments, method)  # the GIL is held
    leave_python(&crossing)
    return result


cdef bint is_python_method(const Method* method) noexcept nogil:
    return method.native_body == python_method


cdef int bind_methods(ClassInfo info, dict attributes) except -1:
    cdef Callback callback
    cdef Method* method
    callbacks = info.memo["callbacks"] = []
    for i in range(info.cls.method_count):
        method = &info.cls.methods[i]
        callback = Callback.__new__(Callback)
        callback.owner = info
        callback.attribute = attributes.get(decode_name(method.name))
        callback.descriptor = decode_name(method.descriptor)
        callbacks.append(callback)
        method.native_function = <void*>callback
        method.native_body = python_method
    return 0


def define_peer_class(Realm realm not None, loader, bytes data not None, dict attributes not None):
    """`attributes` names the Python method for each Java one; the others call the object."""
    cdef Crossing crossing
    cdef Definition definition
    cdef Class* cls
    cdef Object* loader_object = reference_of(loader)
    memset(&definition, 0, sizeof(definition))
    definition.data = <const u8*><const char*>data
    definition.size = len(data)
    enter_java(realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        cls = define_class(crossing.thread, loader_of(crossing.thread, loader_object), &definition)
        if cls:
            initialize_class(crossing.thread, cls)
        finish_java(&crossing)
        check_pending(realm, &crossing)
        info = info_for(realm, cls)
        mark_as_peer(info)
        bind_methods(info, attributes)
        return info
    finally:
        leave_java(&crossing)
