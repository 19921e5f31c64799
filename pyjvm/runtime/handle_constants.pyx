"""Resolving method types, method handles and dynamically computed constants (JVMS 5.4.3.5, 6).

Class.resolved holds each as an object: a primitive is boxed, and null is the Class* itself.
"""

from pyjvm.classfile.format cimport (
    CONSTANT_CLASS, CONSTANT_DOUBLE, CONSTANT_DYNAMIC, CONSTANT_FLOAT, CONSTANT_INTEGER,
    CONSTANT_LONG, CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_TYPE, CONSTANT_STRING, Constant,
    constant_at, member_descriptor_at, member_name_at, number_bits, skip_type, text_at,
)
from pyjvm.heap.layout cimport Value, load_element
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.bootstraps cimport (
    REF_PUT_STATIC,
    Bootstrap,
    bootstrap_of,
    invocation_of,
    resolve_type,
    static_argument,
)
from pyjvm.runtime.boxing cimport box, unbox
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport array_class_of, keep_alive
from pyjvm.runtime.exceptions cimport throw_stack_overflow
from pyjvm.runtime.failures cimport repeat_failure, settle_constant
from pyjvm.runtime.model cimport class_of, stack_pointer, store_element
from pyjvm.runtime.resolution cimport (
    resolve_class,
    resolve_field_named,
    resolve_method,
    resolve_string,
)
from pyjvm.runtime.strings cimport intern_text
from pyjvm.system.atomics cimport load_pointer
from pyjvm.system.types cimport i32


cdef inline Object* mirror_of(const Class* cls) noexcept nogil:
    return cls.shape.mirror if cls else NULL


cdef i32 parameter_count(const char* descriptor) noexcept nogil:
    cdef i32 count = 0
    descriptor += 1
    while descriptor[0] != c')':
        descriptor = skip_type(descriptor)
        count += 1
    return count


cdef public Object* resolve_method_type(
    Thread* thread, Class* user, const char* descriptor
) noexcept nogil:
    cdef i32 i, count = parameter_count(descriptor)
    cdef Class* classes = array_class_of(thread, thread.vm.known.class_class)
    cdef Object* parameters = new_array(thread, classes, count) if classes else NULL
    descriptor += 1
    for i in range(count):
        if not thread.pending:
            store_element(thread, parameters, i, mirror_of(resolve_type(thread, user, descriptor)))
        descriptor = skip_type(descriptor)
    cdef Class* result = NULL if thread.pending else resolve_type(thread, user, descriptor + 1)
    if result == NULL:
        return NULL
    return call_static(
        thread, "java/lang/invoke/MethodHandleNatives", "findMethodHandleType",
        "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
        result.shape.mirror, parameters,
    ).p


cdef Object* resolve_type_object(
    Thread* thread, Class* user, const char* descriptor
) noexcept nogil:
    """A MethodType or a Class."""
    if descriptor[0] == c'(':
        return resolve_method_type(thread, user, descriptor)
    return mirror_of(resolve_type(thread, user, descriptor))


cdef Object* resolve_method_handle(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef i32 kind = constant_at(user.file, index).first
    cdef u32 member = constant_at(user.file, index).second
    cdef const char* name = member_name_at(user.file, member)
    cdef const char* descriptor = member_descriptor_at(user.file, member)
    cdef Class* owner = resolve_class(thread, user, constant_at(user.file, member).first)
    cdef Object* type = resolve_type_object(thread, user, descriptor) if owner else NULL
    if thread.pending:
        return NULL
    # The JDK resolves the member again. Here a failure gets the error that bytecode would.
    if kind <= REF_PUT_STATIC:
        resolve_field_named(thread, NULL, owner, name, descriptor)
    else:
        resolve_method(thread, user, member, invocation_of(kind))
    cdef Object* name_string = NULL if thread.pending else intern_text(thread, name)
    if name_string == NULL:
        return NULL
    return call_static(
        thread, "java/lang/invoke/MethodHandleNatives", "linkMethodHandleConstant",
        "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
        "Ljava/lang/invoke/MethodHandle;",
        user.shape.mirror, kind, owner.shape.mirror, name_string, type,
    ).p


cdef Object* resolve_arguments(
    Thread* thread, Class* user, const Bootstrap* bootstrap
) noexcept nogil:
    """Null for none, and an Object[] for many. A single one stands alone if that is unambiguous."""
    if bootstrap.argument_count == 0:
        return NULL
    cdef Object* array = new_array(thread, thread.vm.known.object_array, bootstrap.argument_count)
    cdef u32 i
    for i in range(bootstrap.argument_count):
        if not thread.pending:
            store_element(
                thread, array, i, resolve_boxed(thread, user, static_argument(bootstrap, i))
            )
    cdef Object* only = load_element(array, 0) if array and bootstrap.argument_count == 1 else NULL
    return only if only and class_of(only).component == NULL else array


cdef public bint resolve_bootstrap(
    Thread* thread, Class* user, u32 index, BootstrapCall* call
) noexcept nogil:
    cdef Bootstrap bootstrap = bootstrap_of(user.file, index)
    # A constant may be among its own arguments, which recurses without running any Java.
    if stack_pointer() < thread.real_stack_limit:
        throw_stack_overflow(thread)
        return False
    call.handle = resolve_boxed(thread, user, bootstrap.handle)
    if not thread.pending:
        call.name = intern_text(thread, member_name_at(user.file, index))
    if not thread.pending:
        call.type = resolve_type_object(thread, user, member_descriptor_at(user.file, index))
    if not thread.pending:
        call.arguments = resolve_arguments(thread, user, &bootstrap)
    return thread.pending == NULL


cdef Object* compute_constant(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef BootstrapCall call
    if not resolve_bootstrap(thread, user, index, &call):
        return NULL
    return call_static(
        thread, "java/lang/invoke/MethodHandleNatives", "linkDynamicConstant",
        "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
        "Ljava/lang/Object;)Ljava/lang/Object;",
        user.shape.mirror, call.handle, call.name, call.type, call.arguments,
    ).p


cdef void* resolve_first_time(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef const Constant* constant = constant_at(user.file, index)
    cdef Object* obj
    if repeat_failure(thread, user, index):
        return NULL
    if constant.tag == CONSTANT_METHOD_TYPE:
        obj = resolve_method_type(thread, user, text_at(user.file, constant.first))
    elif constant.tag == CONSTANT_METHOD_HANDLE:
        obj = resolve_method_handle(thread, user, index)
    else:
        obj = compute_constant(thread, user, index)
    if thread.pending or (obj and not keep_alive(thread, user, obj)):
        return settle_constant(thread, user, index, NULL)
    return settle_constant(thread, user, index, <void*>obj if obj else <void*>user)


cdef char number_type(int tag) noexcept nogil:
    """0 for a constant that is not a number."""
    if tag == CONSTANT_INTEGER or tag == CONSTANT_LONG:
        return c'I' if tag == CONSTANT_INTEGER else c'J'
    if tag == CONSTANT_FLOAT or tag == CONSTANT_DOUBLE:
        return c'F' if tag == CONSTANT_FLOAT else c'D'
    return 0


cdef Object* resolve_boxed(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef const Constant* constant = constant_at(user.file, index)
    cdef Value number
    if number_type(constant.tag):
        number.bits = number_bits(user.file, constant)
        return box(thread, number_type(constant.tag), number)
    if constant.tag == CONSTANT_STRING:
        return resolve_string(thread, user, index)
    if constant.tag == CONSTANT_CLASS:
        return mirror_of(resolve_class(thread, user, index))
    cdef void* resolved = load_pointer(&user.resolved[index])
    if resolved == NULL:
        resolved = resolve_first_time(thread, user, index)
    return NULL if resolved == <void*>user else <Object*>resolved


cdef public bint resolve_constant(
    Thread* thread, Class* user, u32 index, Value* result
) noexcept nogil:
    cdef const Constant* constant = constant_at(user.file, index)
    if number_type(constant.tag):
        result.bits = number_bits(user.file, constant)
        return True
    result.p = resolve_boxed(thread, user, index)
    if constant.tag == CONSTANT_DYNAMIC and member_descriptor_at(user.file, index)[0] not in b"L[":
        unbox(result.p, result)
    return thread.pending == NULL
