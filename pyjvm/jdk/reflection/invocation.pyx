"""Reflective calls made by the VM, which the JDK uses where method handles cannot serve."""

from pyjvm.classfile.format cimport ACC_PRIVATE, ACC_STATIC
from pyjvm.heap.layout cimport Object, Value, array_length, load_element
from pyjvm.jdk.reflection.objects cimport allocate_instance, reflected_method
from pyjvm.runtime.boxing cimport box, fit_value
from pyjvm.runtime.calls cimport call_method, construct, dispatch
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport Class, Method, Thread, class_of, is_instance, mirrored_class
from pyjvm.runtime.resolution cimport is_signature_polymorphic
from pyjvm.system.types cimport i32

cdef enum:
    MAX_ARGUMENTS = 256


cdef bint convert_argument(Thread* thread, Class* type, Object* given, Value* value) noexcept nogil:
    if type.primitive and given == NULL:
        throw_new(thread, "java/lang/IllegalArgumentException", NULL)
    elif not fit_value(type, given, value):
        throw_new(thread, "java/lang/IllegalArgumentException", "argument type mismatch")
    return thread.pending == NULL


cdef bint convert_arguments(
    Thread* thread, Object* executable, Object* given, Value* values
) noexcept nogil:
    cdef Object* types = get_reference(executable, "parameterTypes")
    cdef i32 i, count = array_length(given) if given else 0
    if count != array_length(types):
        throw_new(thread, "java/lang/IllegalArgumentException", "wrong number of arguments")
        return False
    for i in range(count):
        if not convert_argument(
            thread, mirrored_class(load_element(types, i)), load_element(given, i), &values[i]
        ):
            return False
    return True


cdef Object* wrap_pending(Thread* thread) noexcept nogil:
    if thread.unwinding:
        return NULL
    cdef Object* wrapper = construct(
        thread, "java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V",
        take_pending(thread),
    )
    if not thread.pending:
        thread.pending = wrapper
    return NULL


cdef Object* invoke_reflected(
    Thread* thread, Object* executable, Method* method, Object* receiver, Object* given
) noexcept nogil:
    cdef Value[MAX_ARGUMENTS] arguments
    arguments[0].p = receiver
    if not convert_arguments(thread, executable, given, &arguments[receiver != NULL]):
        return NULL
    if is_signature_polymorphic(method):
        throw_new(
            thread, "java/lang/UnsupportedOperationException", "cannot reflectively invoke %N.%s",
            method.owner.name, method.name,
        )
        return wrap_pending(thread)
    cdef Value result = call_method(thread, method, arguments)
    return wrap_pending(thread) if thread.pending else box(thread, method.result, result)


cdef public Object* JVM_InvokeMethod(
    Thread* thread, Object* reflected, Object* receiver, Object* arguments
) noexcept nogil:
    cdef Method* method = reflected_method(reflected)
    if not initialize_class(thread, method.owner):
        return NULL
    if method.access & ACC_STATIC:
        return invoke_reflected(thread, reflected, method, NULL, arguments)
    if receiver == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return NULL
    if not is_instance(receiver, method.owner):
        throw_new(
            thread, "java/lang/IllegalArgumentException",
            "object is not an instance of declaring class",
        )
        return NULL
    if not method.access & ACC_PRIVATE:
        method = dispatch(thread, method, class_of(receiver))
    if method == NULL:
        return wrap_pending(thread)
    return invoke_reflected(thread, reflected, method, receiver, arguments)


cdef public Object* JVM_NewInstanceFromConstructor(
    Thread* thread, Object* reflected, Object* arguments
) noexcept nogil:
    cdef Method* constructor = reflected_method(reflected)
    cdef Object* instance = allocate_instance(thread, constructor.owner)
    if instance:
        invoke_reflected(thread, reflected, constructor, instance, arguments)
    return instance
