"""The methods of one name as a Python callable, which remembers the overloads that it chose."""

cimport cython
from cpython.object cimport PyObject, PyTypeObject, Py_TYPE

from pyjvm.bridge.calling.calls cimport Overload, invoke
from pyjvm.bridge.calling.kinds cimport KIND_UNKNOWN, kind_of, simple_kind
from pyjvm.bridge.calling.shortcuts cimport invoke_converting
from pyjvm.bridge.wrappers.objects cimport ClassBase, ClassInfo, tuple_items
from pyjvm.bridge.wrappers.values cimport UNCONVERTED, misfit, stage
from pyjvm.classfile.format cimport ACC_VARARGS
from pyjvm.heap.layout cimport Value
from pyjvm.system.types cimport LIKELY, UNLIKELY

from pyjvm.bridge.calling.conversions import choice_key
from pyjvm.bridge.calling.overloads import choose, convert_arguments
from pyjvm.bridge.wrappers.arrays import filled_array

cdef extern from "Python.h":
    """
    static void enable_vectorcall(PyTypeObject *type, Py_ssize_t offset, unsigned long flags) {
        type->tp_vectorcall_offset = offset;
        type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL | flags;
    }
    #define CLASS_CALL_OFFSET offsetof(PyTypeObject, tp_vectorcall)
    #define set_class_call(type, function) ((type)->tp_vectorcall = (vectorcallfunc)(function))
    """
    void enable_vectorcall(PyTypeObject* type, Py_ssize_t offset, unsigned long flags)
    void set_class_call(PyTypeObject* type, void* function)
    Py_ssize_t CLASS_CALL_OFFSET
    unsigned long Py_TPFLAGS_METHOD_DESCRIPTOR
    Py_ssize_t PyVectorcall_NARGS(size_t flagged_count)
    object PyVectorcall_Call(function, arguments, keywords)
    object PyMethod_New(function, instance)

cdef enum:
    MOST_KINDS = 6  # calls with more arguments are remembered in a dict alone
    RECENT_CHOICES = 4

cdef struct Choice:
    PyObject* overload  # NULL if it is unused
    Py_ssize_t count
    size_t kinds[MOST_KINDS]


cdef class Methods:
    cdef void* vectorcall
    cdef readonly ClassInfo owner
    cdef readonly str __name__
    cdef readonly list overloads
    cdef PyObject* only[MOST_KINDS + 1]  # by the number of arguments, where that decides
    cdef Choice recent[RECENT_CHOICES]
    cdef unsigned int replaced
    cdef dict choices

    def __init__(self, ClassInfo owner not None, str name not None, list overloads not None):
        self.owner = owner
        self.__name__ = name
        self.overloads = overloads
        self.choices = {}

    def __call__(self, *arguments, **keywords):
        return PyVectorcall_Call(self, arguments, keywords)

    def __repr__(self):
        return f"<Java method {self.title}>"

    @property
    def title(self):
        return self.owner.name + ("" if self.__name__ == "<init>" else f".{self.__name__}")

    @property
    def signatures(self):
        return "\n".join(map(repr, self.overloads))


cdef class StaticMethods(Methods):
    def __cinit__(self):
        self.vectorcall = <void*>call_static

    def __get__(self, instance, cls):  # it makes help() list this among the methods
        return self

    @property
    def __doc__(self):
        return self.signatures


cdef class InstanceMethods(Methods):
    def __cinit__(self):
        self.vectorcall = <void*>call_on_first

    def __get__(self, instance, cls):
        return self if instance is None else PyMethod_New(self, instance)

    @property
    def __doc__(self):
        return self.signatures


@cython.final
cdef class MixedMethods:
    """A name that has static overloads, which the class offers, and others, which instances do."""

    cdef StaticMethods static
    cdef InstanceMethods others

    def __init__(self, StaticMethods static not None, InstanceMethods others not None):
        self.static = static
        self.others = others

    def __get__(self, instance, cls):
        return self.static if instance is None else PyMethod_New(self.others, instance)


cdef inline PyObject* remembered(Methods methods, PyObject** arguments, Py_ssize_t count) noexcept:
    cdef size_t kinds[MOST_KINDS]
    cdef Choice* choice
    cdef Py_ssize_t i, slot
    if count > MOST_KINDS:
        return NULL
    if methods.only[count]:
        return methods.only[count]
    for i in range(count):
        kinds[i] = kind_of(<object>arguments[i])
    for slot in range(<int>RECENT_CHOICES):
        choice = &methods.recent[slot]
        i = 0
        while i < count and choice.kinds[i] == kinds[i]:
            i += 1
        if i == count and choice.count == count:
            return choice.overload
    return NULL


cdef int remember(Methods methods, Overload overload, tuple kinds) except -1:
    cdef Py_ssize_t count = len(kinds), i
    cdef Choice* choice = &methods.recent[methods.replaced % RECENT_CHOICES]
    methods.replaced += 1
    choice.overload = <PyObject*>overload
    choice.count = count
    for i in range(count):
        choice.kinds[i] = kinds[i]
    return 0


cdef bint has_rivals(Methods methods, Overload overload) except -1:
    cdef Overload other
    for other in methods.overloads:
        if other.access & ACC_VARARGS or (other is not overload and other.count == overload.count):
            return True
    return False


cdef tuple chosen(Methods methods, tuple arguments):
    """The overload, and whether its last parameter collects the arguments that remain."""
    cdef Py_ssize_t count = len(arguments)
    if count <= MOST_KINDS and methods.only[count]:
        return <object>methods.only[count], False
    kinds = tuple([kind_of(argument) for argument in arguments])
    keys = tuple([kind or choice_key(argument) for kind, argument in zip(kinds, arguments)])
    choice = methods.choices.get(keys) or choose(methods.title, methods.overloads, arguments)
    overload, is_spread = choice
    if count <= MOST_KINDS and not has_rivals(methods, overload):
        methods.only[count] = <PyObject*>overload
    elif None not in keys:
        methods.choices[keys] = choice
        if count <= MOST_KINDS and not is_spread and KIND_UNKNOWN not in kinds:
            remember(methods, overload, kinds)
    return choice


cdef object invoke_spread(Overload overload, subject, tuple arguments):
    """As invoke, if no argument for the array could need writing back."""
    cdef Py_ssize_t last = overload.count - 1
    for argument in arguments[last:]:
        if simple_kind(argument) == KIND_UNKNOWN:
            return NotImplemented
    packed = arguments[:last] + (filled_array(overload.resolved[last], arguments[last:]),)
    return invoke(overload, subject, tuple_items(packed))


cdef object call_slow(Methods methods, subject, PyObject** items, Py_ssize_t count):
    cdef tuple arguments = tuple([<object>items[i] for i in range(count)]), converted
    cdef Overload overload
    cdef Value ignored
    overload, is_spread = chosen(methods, arguments)
    result = invoke_spread(overload, subject, arguments) if is_spread else invoke(
        overload, subject, items)
    if result is not NotImplemented:
        return result
    converted, write_backs = convert_arguments(
        methods.title, methods.overloads, overload, is_spread, arguments)
    for parameter, value in zip(overload.resolved, converted):
        if stage(parameter, value, &ignored) == UNCONVERTED:
            raise misfit(parameter, value)
    try:
        return invoke(overload, subject, tuple_items(converted))
    finally:
        for write_back in write_backs if overload.owner.realm.is_open else ():
            write_back()


cdef inline object call(
    Methods methods, subject, PyObject** arguments, Py_ssize_t count, PyObject* names
):
    if UNLIKELY(names != NULL) and <object>names:
        raise TypeError(f"{methods.title} takes no keyword arguments, as Java has none")
    cdef PyObject* overload = remembered(methods, arguments, count)
    if LIKELY(overload != NULL):
        result = invoke(<Overload>overload, subject, arguments)
        if UNLIKELY(result is NotImplemented):
            result = invoke_converting(<Overload>overload, subject, arguments)
        if LIKELY(result is not NotImplemented):
            return result
    return call_slow(methods, subject, arguments, count)


cdef object call_static(Methods methods, PyObject** arguments, size_t count, PyObject* names):
    return call(methods, None, arguments, PyVectorcall_NARGS(count), names)


cdef object call_on_first(Methods methods, PyObject** arguments, size_t count, PyObject* names):
    if UNLIKELY(PyVectorcall_NARGS(count) == 0):
        raise TypeError(f"{methods.title} needs an instance")
    return call(methods, <object>arguments[0], arguments + 1, PyVectorcall_NARGS(count) - 1, names)


cdef object construct(ClassBase cls, PyObject** arguments, size_t count, PyObject* names):
    return call(<Methods>cls.constructors, None, arguments, PyVectorcall_NARGS(count), names)


def set_constructors(ClassBase cls not None, StaticMethods constructors not None):
    """Calling the class then goes straight to Java, past __new__ and __init__."""
    cls.constructors = constructors
    enable_vectorcall(Py_TYPE(cls), CLASS_CALL_OFFSET, 0)
    set_class_call(<PyTypeObject*>cls, <void*>construct)


cdef int enable_calls(cls, unsigned long flags) except -1:
    cdef Methods sample = cls.__new__(cls)
    enable_vectorcall(<PyTypeObject*>cls, <char*>&sample.vectorcall - <char*><void*>sample, flags)
    return 0


enable_calls(StaticMethods, 0)
enable_calls(InstanceMethods, Py_TPFLAGS_METHOD_DESCRIPTOR)
