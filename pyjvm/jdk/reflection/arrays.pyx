"""The natives of java.lang.reflect.Array, and System.arraycopy."""

from libc.string cimport strspn

from pyjvm.heap.layout cimport Object, Value, array_data, array_length, load_element
from pyjvm.runtime.allocation cimport new_array, new_multi_array
from pyjvm.runtime.arrays cimport array_copy
from pyjvm.runtime.boxing cimport box, read_value, unbox, widen, write_value
from pyjvm.runtime.classes cimport array_class_of
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Class, Thread, class_of, is_instance, mirrored_class, store_element
from pyjvm.system.types cimport LIKELY, i8, i32, i64

cdef enum:
    MAX_DIMENSIONS = 255


cdef public void JVM_ArrayCopy(
    Thread* thread, Object* system, Object* source, i32 source_index, Object* target,
    i32 target_index, i32 length,
) noexcept nogil:
    array_copy(thread, source, source_index, target, target_index, length)


cdef public void Native_java_lang_System_arraycopy(
    Thread* thread, Object* source, i32 source_index, Object* target, i32 target_index, i32 length
) noexcept nogil:
    array_copy(thread, source, source_index, target, target_index, length)


cdef void refuse(Thread* thread, const char* message) noexcept nogil:
    throw_new(thread, "java/lang/IllegalArgumentException", message)


cdef bint check_array(Thread* thread, Object* array) noexcept nogil:
    if array == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    elif class_of(array).component == NULL:
        refuse(thread, "Argument is not an array")
    return thread.pending == NULL


cdef bint check_primitive_array(Thread* thread, Object* array) noexcept nogil:
    if check_array(thread, array) and not element_type(array):
        refuse(thread, "Argument is not an array of primitive type")
    return thread.pending == NULL


cdef bint check_index(Thread* thread, Object* array, i32 index) noexcept nogil:
    if index < 0 or index >= array_length(array):
        throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL)
    return thread.pending == NULL


cdef bint convert(Thread* thread, Value* value, char source, char target) noexcept nogil:
    if not widen(value, source, target):
        refuse(thread, "argument type mismatch")
    return thread.pending == NULL


cdef char element_type(Object* array) noexcept nogil:
    return class_of(array).component.primitive


cdef void* element_address(Object* array, size_t index) noexcept nogil:
    return <char*>array_data(array) + (index << class_of(array).shape.element_shift)


cdef Value read_element(Object* array, i32 index) noexcept nogil:
    return read_value(element_address(array, index), element_type(array))


cdef void set_primitive(
    Thread* thread, Object* array, i32 index, Value value, char type
) noexcept nogil:
    if check_index(thread, array, index) and convert(thread, &value, type, element_type(array)):
        write_value(element_address(array, index), element_type(array), value)


cdef char type_of_operand(Thread* thread, int operand) noexcept nogil:
    """libjava names primitive types as the operand of newarray does."""
    return thread.vm.known.primitive_arrays[operand].component.primitive


cdef public i32 JVM_GetArrayLength(Thread* thread, Object* array) noexcept nogil:
    return array_length(array) if check_array(thread, array) else 0


cdef public Object* JVM_GetArrayElement(Thread* thread, Object* array, i32 index) noexcept nogil:
    if not check_array(thread, array) or not check_index(thread, array, index):
        return NULL
    if not element_type(array):
        return load_element(array, index)
    return box(thread, element_type(array), read_element(array, index))


cdef public i64 JVM_GetPrimitiveArrayElement(
    Thread* thread, Object* array, i32 index, i32 wanted
) noexcept nogil:
    """Gives a jvalue, which travels as an integer."""
    if not check_primitive_array(thread, array) or not check_index(thread, array, index):
        return 0
    cdef Value value = read_element(array, index)
    convert(thread, &value, element_type(array), type_of_operand(thread, wanted))
    return value.l


cdef public void JVM_SetArrayElement(
    Thread* thread, Object* array, i32 index, Object* element
) noexcept nogil:
    cdef Value value
    cdef char type
    if not check_array(thread, array):
        return
    if not element_type(array):
        if not check_index(thread, array, index):
            return
        if element == NULL or is_instance(element, class_of(array).component):
            store_element(thread, array, index, element)
        else:
            refuse(thread, "array element type mismatch")
    elif element == NULL:
        refuse(thread, NULL)
    else:
        value.bits = 0
        type = unbox(element, &value)
        set_primitive(thread, array, index, value, type)


cdef public void JVM_SetPrimitiveArrayElement(
    Thread* thread, Object* array, i32 index, i64 jvalue, i8 given
) noexcept nogil:
    cdef char type = type_of_operand(thread, given)
    if check_primitive_array(thread, array):
        set_primitive(thread, array, index, read_value(&jvalue, type), type)


cdef Class* nested_array_class(
    Thread* thread, Object* mirror, int dimensions, const i32* lengths
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef int i
    for i in range(dimensions):
        if lengths[i] < 0:
            throw_new(thread, "java/lang/NegativeArraySizeException", "%d", lengths[i])
            return NULL
    if cls.primitive == c'V' or strspn(cls.name, "[") + dimensions > MAX_DIMENSIONS:
        refuse(thread, NULL)
        return NULL
    for _ in range(dimensions):
        cls = array_class_of(thread, cls) if cls else NULL
    return cls


cdef public Object* JVM_NewArray(Thread* thread, Object* mirror, i32 length) noexcept nogil:
    if mirror == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return NULL
    cdef Class* cls = mirrored_class(mirror).array_class
    if not LIKELY(cls != NULL and length >= 0):
        cls = nested_array_class(thread, mirror, 1, &length)
    return new_array(thread, cls, length) if cls else NULL


cdef public Object* JVM_NewMultiArray(
    Thread* thread, Object* mirror, Object* dimensions
) noexcept nogil:
    if mirror == NULL or dimensions == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return NULL
    cdef i32 i, count = array_length(dimensions)
    cdef i32[MAX_DIMENSIONS] lengths  # a copy, which other threads cannot change
    if count == 0 or count > MAX_DIMENSIONS:
        refuse(thread, NULL)
        return NULL
    for i in range(count):
        lengths[i] = read_element(dimensions, i).i
    cdef Class* cls = nested_array_class(thread, mirror, count, lengths)
    return new_multi_array(thread, cls, count, lengths) if cls else NULL


# Collections call these two often, so they bypass libjava.
cdef public i32 Native_java_lang_reflect_Array_getLength(
    Thread* thread, Object* array
) noexcept nogil:
    return JVM_GetArrayLength(thread, array)


cdef public Object* Native_java_lang_reflect_Array_get(
    Thread* thread, Object* array, i32 index
) noexcept nogil:
    return JVM_GetArrayElement(thread, array, index)


cdef public void Native_java_lang_reflect_Array_set(
    Thread* thread, Object* array, i32 index, Object* value
) noexcept nogil:
    JVM_SetArrayElement(thread, array, index, value)


cdef public Object* Native_java_lang_reflect_Array_newArray(
    Thread* thread, Object* mirror, i32 length
) noexcept nogil:
    return JVM_NewArray(thread, mirror, length)
