"""One crossing for a call: strings and boxes are made, the method runs, the result is converted."""

cimport cython

from pyjvm.bridge.callbacks.peers cimport hold, is_python_method, tidy_peers
from pyjvm.bridge.machine.crossing cimport (
    Crossing, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.objects cimport (
    ClassBase, Realm, bind, check_open, check_pending, decode_name, handle_of, is_wrapper,
    reference_of, tuple_items, wrapper_for,
)
from pyjvm.bridge.wrappers.values cimport READY, UNCONVERTED, materialize, python_value, stage
from pyjvm.classfile.format cimport ACC_FINAL, ACC_STATIC, MARK_CALLER_SENSITIVE
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.calls cimport call_method, dispatch
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport declared_method
from pyjvm.runtime.model cimport CLASS_INITIALIZED, Class, class_of, dispatch_lookup, is_subtype
from pyjvm.system.types cimport LIKELY, UNLIKELY, u64

from pyjvm.bridge.names import describe_method, parameter_descriptors, result_descriptor

cdef struct Errand:
    Method* method
    Invocation invocation
    Value* arguments


@cython.final
cdef class Overload:
    """A method or a constructor."""

    def __init__(self):
        raise TypeError("only a VM makes these")

    def __repr__(self):
        return describe_method(self.owner.name, self.name, self.descriptor, self.access)

    @property
    def parameters(self):
        if self.resolved is None:
            self.resolved = tuple(map(self.owner.resolve, parameter_descriptors(self.descriptor)))
        return self.resolved

    @property
    def result(self):
        return self.owner.resolve(result_descriptor(self.descriptor))

    @property
    def lacks_caller(self):
        """Whether it asks which class calls it, as ServiceLoader.load does, and would find none."""
        check_open(self.owner.realm)
        return self.caller == NULL and self.method.marks & MARK_CALLER_SENSITIVE != 0

    def call_from(self, ClassInfo caller not None):
        """Calls go through the one method of that class, which is native and takes a long."""
        check_open(caller.realm)
        caller.cls.methods[0].native_body = run_errand
        self.caller = &caller.cls.methods[0]


cdef Overload new_overload(ClassInfo owner, Method* method):
    cdef Overload overload = Overload.__new__(Overload)
    overload.method = method
    overload.owner = owner
    overload.name = decode_name(method.name)
    overload.descriptor = decode_name(method.descriptor)
    overload.access = method.access
    overload.count = method.argument_count - (not method.access & ACC_STATIC)
    if method.access & ACC_STATIC:
        overload.invocation = STATIC
    elif method.name[0] == c'<':
        overload.invocation = CONSTRUCTOR
    else:
        overload.invocation = EXACT if (method.access | owner.access) & ACC_FINAL else VIRTUAL
    return overload


def declared_methods(ClassInfo info not None):
    if "methods" not in info.memo:
        check_open(info.realm)
        info.memo["methods"] = [
            new_overload(info, &info.cls.methods[i]) for i in range(info.cls.method_count)]
    return info.memo["methods"]


cdef inline bint is_ready(Thread* thread, Class* cls) noexcept nogil:
    return LIKELY(cls.state == CLASS_INITIALIZED) or initialize_class(thread, cls)


cdef inline Method* selected(Thread* thread, Method* method, Class* cls) noexcept nogil:
    cdef Method* target = dispatch_lookup(method, cls.id)
    return target if LIKELY(target != NULL) else dispatch(thread, method, cls)


cdef Method* inherited(Thread* thread, Method* method, Method* target) noexcept nogil:
    """Python has looked for an override before it found a Java method, so this is super's call."""
    cdef Class* cls
    while target and is_python_method(target):
        cls = target.owner.superclass
        target = dispatch(thread, method, cls) if is_subtype(cls, method.owner) else method
    return target


cdef inline Value run(
    Thread* thread, Method* method, Invocation invocation, Value* arguments
) noexcept nogil:
    """The arguments start with the receiver's place, even for a static method."""
    if invocation == STATIC:
        arguments += 1
        if not is_ready(thread, method.owner):
            method = NULL
    elif invocation == VIRTUAL:
        method = inherited_if_python(thread, method, class_of(arguments.p))
    if LIKELY(method != NULL):
        return call_method(thread, method, arguments)
    cdef Value nothing
    nothing.bits = 0
    return nothing


cdef inline Method* inherited_if_python(Thread* thread, Method* method, Class* cls) noexcept nogil:
    cdef Method* target = selected(thread, method, cls)
    return inherited(thread, method, target) if UNLIKELY(target and target.native_body) else target


cdef u64 run_errand(Thread* thread, Value* arguments, Method* caller) noexcept nogil:
    cdef Errand* errand = <Errand*>arguments[1].p
    return run(thread, errand.method, errand.invocation, errand.arguments).bits


cdef Value run_from(Thread* thread, Method* caller, Errand errand) noexcept nogil:
    cdef Value arguments[2]
    arguments[0].p = NULL
    arguments[1].p = <Object*>&errand
    return call_method(thread, caller, arguments)


cdef Value run_static(Thread* thread, Method* method, Value* arguments) noexcept nogil:
    return run(thread, method, STATIC, arguments - 1)


cdef Value run_virtual(Thread* thread, Method* method, Object* receiver) noexcept nogil:
    cdef Value result
    result.p = receiver
    method = selected(thread, method, class_of(receiver))
    return call_method(thread, method, &result) if method else result


cdef inline Object* blank_instance(Thread* thread, Class* cls) noexcept nogil:
    return new_instance(thread, cls) if is_ready(thread, cls) else NULL


cdef Object* start_subclass_instance(Crossing* crossing, Overload overload, instance) except NULL:
    """Both sides are tied first, as the constructor may call a method that Python overrides."""
    cdef ClassInfo info = (<ClassBase>type(instance)).info if is_wrapper(instance) else None
    if info is None or not info.is_peer or not is_subtype(info.cls, overload.owner.cls):
        refuse_receiver(overload, instance)
    tidy_peers(info.realm)
    start_java(crossing)
    cdef Object* peer = blank_instance(crossing.thread, info.cls)
    finish_java(crossing)
    check_pending(info.realm, crossing)
    if handle_of(instance).was_constructed:
        raise TypeError(f"the Java constructor of this {type(instance).__name__} has already run")
    hold(info.realm, peer, instance)
    bind(info.realm, instance, peer)
    return peer


cdef int refuse_receiver(Overload overload, subject) except -1:
    raise TypeError(
        f"{overload.owner.name}.{overload.name} cannot be called on {type(subject).__name__}")


cdef object invoke(Overload overload, subject, PyObject** arguments):
    cdef Py_ssize_t count = overload.count, i
    cdef Value* values = <Value*>alloca((count + 1) * (sizeof(Value) + 1))
    cdef char* staged = <char*>(values + count + 1)
    cdef PyObject** parameters = tuple_items(overload.resolved)
    cdef Realm realm = overload.owner.realm
    cdef Invocation invocation = overload.invocation
    cdef Method* method = overload.method
    cdef char any_staged = READY
    cdef Crossing crossing
    cdef Thread* thread
    cdef Value result
    if UNLIKELY(not realm.is_open):
        check_open(realm)
    for i in range(count):
        staged[i] = stage(<ClassInfo>parameters[i], <object>arguments[i], &values[i + 1])
        if UNLIKELY(staged[i] == UNCONVERTED):
            return NotImplemented
        any_staged |= staged[i]
    if invocation == VIRTUAL or invocation == EXACT:
        values[0].p = reference_of(subject) if LIKELY(is_wrapper(subject)) else NULL
        if UNLIKELY(values[0].p == NULL or not is_subtype(class_of(values[0].p), method.owner)):
            refuse_receiver(overload, subject)
    enter_java(realm.machine, &crossing, frame_top())
    try:
        thread = crossing.thread
        if UNLIKELY(invocation == CONSTRUCTOR and subject is not None):
            values[0].p = start_subclass_instance(&crossing, overload, subject)
        start_java(&crossing)
        if invocation == CONSTRUCTOR and subject is None:
            values[0].p = blank_instance(thread, method.owner)
        for i in range(count if any_staged else 0):
            if staged[i] and thread.pending == NULL:
                materialize(realm, thread, staged[i], &values[i + 1])
        if UNLIKELY(thread.pending != NULL):
            result.bits = 0
        elif UNLIKELY(overload.caller != NULL):
            result = run_from(thread, overload.caller, Errand(method, invocation, values))
        else:
            result = run(thread, method, invocation, values)
        finish_java(&crossing)
        check_pending(realm, &crossing)
        if invocation == CONSTRUCTOR and subject is None:
            return wrapper_for(&crossing, overload.owner, values[0].p)
        return python_value(realm, &crossing, method.result, result)
    finally:
        leave_java(&crossing)


cdef class Stepper:
    """Makes __next__ from an interface's two methods, and calls both in one crossing."""

    cdef ClassInfo interface
    cdef Method* has_next
    cdef Method* next

    def __init__(self, ClassInfo interface not None, bytes has_next, bytes next):
        check_open(interface.realm)
        self.interface = interface
        self.has_next = declared_method(interface.cls, has_next, "()Z")
        self.next = declared_method(interface.cls, next, "()Ljava/lang/Object;")

    def function(self):
        def __next__(iterator):
            return step(self, iterator)
        return __next__


cdef object step(Stepper stepper, iterator):
    cdef Realm realm = stepper.interface.realm
    cdef Object* receiver = reference_of(iterator) if is_wrapper(iterator) else NULL
    cdef Crossing crossing
    cdef Value item
    cdef bint has_next
    enter_java(realm.machine, &crossing, frame_top())
    try:
        if receiver == NULL or not is_subtype(class_of(receiver), stepper.interface.cls):
            raise TypeError(f"expected a {stepper.interface.name}")
        start_java(&crossing)
        item = run_virtual(crossing.thread, stepper.has_next, receiver)
        has_next = item.i != 0
        if has_next and crossing.thread.pending == NULL:
            item = run_virtual(crossing.thread, stepper.next, receiver)
        finish_java(&crossing)
        check_pending(realm, &crossing)
        if has_next:
            return python_value(realm, &crossing, c'L', item)
    finally:
        leave_java(&crossing)
    raise StopIteration
