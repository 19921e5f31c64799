"""JNI's functions for methods and fields. An ID is a Method* or a Field*.

builder/generators/jni_table.py makes the functions for each type from the jni_* routines here.
"""

from libc.string cimport strcmp

from pyjvm.classfile.format cimport ACC_PRIVATE, ACC_STATIC, skip_type, type_code
from pyjvm.heap.layout cimport Object, Value, load_reference
from pyjvm.jdk.jni.abi cimport new_words, value_from_c
from pyjvm.jdk.jni.environment cimport resolve_handle
from pyjvm.jdk.reflection.objects cimport (
    allocate_instance, reflect_field, reflect_method, reflected_field, reflected_method,
)
from pyjvm.runtime.calls cimport call_method, dispatch
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport declared_method, find_field, find_method
from pyjvm.runtime.model cimport (
    Class, Field, Method, Thread, class_of, mirrored_class, static_base, store_reference,
)
from pyjvm.system.types cimport u64
from pyjvm.system.varargs cimport va_double, va_int, va_list, va_long


cdef inline bint is_static(int access) noexcept nogil:
    return access & ACC_STATIC != 0


cdef void throw_no_method(
    Thread* thread, Class* cls, const char* name, const char* descriptor, bint wants_static
) noexcept nogil:
    """HotSpot gives the bare name if it has met it nowhere, and we if the class has not."""
    cdef const char* error = "java/lang/NoSuchMethodError"
    cdef const char* prefix = "static " if wants_static else ""
    if cls.primitive or find_method(cls, name, NULL) == NULL:
        throw_new(thread, error, "%s", name)
    elif cls.component:
        throw_new(thread, error, "%s%s.%s%s", prefix, cls.name, name, descriptor)
    else:
        throw_new(thread, error, "%sL%s;.%s%s", prefix, cls.name, name, descriptor)


cdef Method* method_id(
    Thread* thread, Class* cls, const char* name, const char* descriptor, bint wants_static
) noexcept nogil:
    cdef Method* method = NULL
    if name == NULL:
        name = "<init>"
    if cls.primitive == 0:
        if not initialize_class(thread, cls):
            return NULL
        if strcmp(name, "<init>") == 0 or strcmp(name, "<clinit>") == 0:
            method = declared_method(cls, name, descriptor)
        else:
            method = find_method(cls, name, descriptor)
    if method and is_static(method.access) == wants_static:
        return method
    throw_no_method(thread, cls, name, descriptor, wants_static)
    return NULL


cdef public Method* Jni_GetMethodID(
    Thread* thread, Object* mirror, const char* name, const char* descriptor
) noexcept nogil:
    return method_id(thread, mirrored_class(mirror), name, descriptor, False)


cdef public Method* Jni_GetStaticMethodID(
    Thread* thread, Object* mirror, const char* name, const char* descriptor
) noexcept nogil:
    return method_id(thread, mirrored_class(mirror), name, descriptor, True)


cdef Field* field_id(
    Thread* thread, Class* cls, const char* name, const char* descriptor, bint wants_static
) noexcept nogil:
    """A field of the other kind does not hide the one that is wanted."""
    if not initialize_class(thread, cls):
        return NULL
    cdef Class* searched = cls
    cdef Field* field = NULL
    while searched and (field == NULL or is_static(field.access) != wants_static):
        field = find_field(searched, name, descriptor)
        searched = searched.superclass if field else NULL
    if field and is_static(field.access) == wants_static:
        return field
    if wants_static:
        throw_new(thread, "java/lang/NoSuchFieldError", "%s", name)
    else:
        throw_new(thread, "java/lang/NoSuchFieldError", "%N.%s %s", cls.name, name, descriptor)
    return NULL


cdef public Field* Jni_GetFieldID(
    Thread* thread, Object* mirror, const char* name, const char* descriptor
) noexcept nogil:
    return field_id(thread, mirrored_class(mirror), name, descriptor, False)


cdef public Field* Jni_GetStaticFieldID(
    Thread* thread, Object* mirror, const char* name, const char* descriptor
) noexcept nogil:
    return field_id(thread, mirrored_class(mirror), name, descriptor, True)


cdef public Method* Jni_FromReflectedMethod(Thread* thread, Object* executable) noexcept nogil:
    cdef Method* method = reflected_method(executable)
    return method if initialize_class(thread, method.owner) else NULL


cdef public Field* Jni_FromReflectedField(Thread* thread, Object* reflected) noexcept nogil:
    cdef Field* field = reflected_field(reflected)
    return field if initialize_class(thread, field.owner) else NULL


cdef public Object* Jni_ToReflectedMethod(
    Thread* thread, Object* mirror, Method* method
) noexcept nogil:
    return reflect_method(thread, method)


cdef public Object* Jni_ToReflectedField(
    Thread* thread, Object* mirror, Field* field
) noexcept nogil:
    return reflect_field(thread, field)


cdef public Object* Jni_GetObjectField(Thread* thread, Object* obj, Field* field) noexcept nogil:
    return load_reference(obj, field.offset)


cdef public void Jni_SetObjectField(
    Thread* thread, Object* obj, Field* field, Object* value
) noexcept nogil:
    store_reference(thread, obj, field.offset, value)


cdef public Object* Jni_GetStaticObjectField(
    Thread* thread, Object* mirror, Field* field
) noexcept nogil:
    return load_reference(static_base(field), field.offset)


cdef public void Jni_SetStaticObjectField(
    Thread* thread, Object* mirror, Field* field, Object* value
) noexcept nogil:
    store_reference(thread, static_base(field), field.offset, value)


cdef u64 next_listed(va_list* list, char type) noexcept nogil:
    """The next variable argument, undoing C's promotion of a float."""
    cdef Value value
    value.bits = 0
    if type == c'F':
        value.f = <float>va_double(list[0])
    elif type == c'D':
        value.d = va_double(list[0])
    elif type == c'J' or type == c'L':
        value.bits = va_long(list[0])
    else:
        value.i = va_int(list[0])
    return value.bits


cdef public u64 jni_call_exact(
    Thread* thread, Object* receiver, Method* method, const u64* values, va_list* list
) noexcept nogil:
    """The arguments are in `list` or, without one, in `values`. Gives the bits of a Value."""
    cdef Value* arguments = <Value*>new_words(method.argument_count)
    cdef Value* argument = arguments
    cdef const char* parameter = method.descriptor + 1
    cdef char type
    cdef int i = 0
    if is_static(method.access):
        initialize_class(thread, method.owner)
    elif receiver == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    else:
        argument.p = receiver
        argument += 1
    if thread.pending or thread.unwinding:
        return 0
    while parameter[0] != c')':
        type = type_code(parameter)
        argument[i] = value_from_c(next_listed(list, type) if list else values[i], type)
        if type == c'L':
            argument[i].p = resolve_handle(argument[i].p)
        parameter = skip_type(parameter)
        i += 1
    cdef Value result = call_method(thread, method, arguments)
    return 0 if thread.pending else result.bits


cdef public u64 jni_call_virtual(
    Thread* thread, Object* receiver, Method* method, const u64* values, va_list* list
) noexcept nogil:
    if receiver and not method.access & (ACC_PRIVATE | ACC_STATIC) and method.name[0] != c'<':
        method = dispatch(thread, method, class_of(receiver))
    return jni_call_exact(thread, receiver, method, values, list) if method else 0


cdef public u64 jni_new_object(
    Thread* thread, Object* mirror, Method* constructor, const u64* values, va_list* list
) noexcept nogil:
    cdef Object* obj = allocate_instance(thread, mirrored_class(mirror))
    if obj:
        jni_call_exact(thread, obj, constructor, values, list)
    return 0 if thread.pending else <u64>obj
