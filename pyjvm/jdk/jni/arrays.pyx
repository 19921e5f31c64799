"""JNI's functions for arrays and direct buffers. Native code gets an array's own elements."""

from libc.string cimport memmove

from pyjvm.heap.layout cimport (
    Object, array_data, array_length, field_address, load_element, shape_of,
)
from pyjvm.jdk.jni.environment cimport JavaVM, enter_from_native, return_to_native
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.calls cimport construct
from pyjvm.runtime.classes cimport array_class_of, find_loaded_class, primitive_class
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport offset_of
from pyjvm.runtime.model cimport (
    Class, Thread, class_of, is_instance, mirrored_class, store_element,
)
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.types cimport i32, i64, u8


cdef Object* new_array_of(Thread* thread, Class* component, i32 length) noexcept nogil:
    cdef Class* array_class = array_class_of(thread, component)
    return new_array(thread, array_class, length) if array_class else NULL


cdef public Object* jni_new_array(Thread* thread, int type, i32 length) noexcept nogil:
    return new_array_of(thread, primitive_class(thread.vm, type), length)


cdef public Object* Jni_NewObjectArray(
    Thread* thread, i32 length, Object* mirror, Object* initial
) noexcept nogil:
    cdef Class* element = mirrored_class(mirror)
    cdef i32 i
    while element.component:
        element = element.component
    if not initialize_class(thread, element):
        return NULL
    cdef Object* array = new_array_of(thread, mirrored_class(mirror), length)
    for i in range(length if array and initial else 0):
        store_element(thread, array, i, initial)
    return array


cdef public i32 Jni_GetArrayLength(Thread* native, Object* array) noexcept nogil:
    return array_length(array)


cdef bint check_index(Thread* thread, Object* array, i32 index) noexcept nogil:
    if 0 <= index < array_length(array):
        return True
    throw_new(
        thread, "java/lang/ArrayIndexOutOfBoundsException",
        "Index %d out of bounds for length %d", index, array_length(array),
    )
    return False


cdef public Object* Jni_GetObjectArrayElement(
    Thread* thread, Object* array, i32 index
) noexcept nogil:
    return load_element(array, index) if check_index(thread, array, index) else NULL


cdef void throw_mismatch(Thread* thread, Class* array, i32 index, Class* value) noexcept nogil:
    """HotSpot puts the index in the first pair of brackets."""
    cdef Class* element = array.component
    cdef char brackets[512]
    cdef int length = 0
    while element.component:
        element = element.component
        brackets[length], brackets[length + 1] = c'[', c']'
        length += 2
    brackets[length] = 0
    throw_new(
        thread, "java/lang/ArrayStoreException", "type mismatch: can not store %N to %N[%d]%s",
        value.name, element.name, index, brackets,
    )


cdef public void Jni_SetObjectArrayElement(
    Thread* thread, Object* array, i32 index, Object* value
) noexcept nogil:
    if not check_index(thread, array, index):
        return
    if value == NULL or is_instance(value, class_of(array).component):
        store_element(thread, array, index, value)
    else:
        throw_mismatch(thread, class_of(array), index, class_of(value))


cdef public void* Jni_GetPrimitiveArrayCritical(
    Thread* native, Object* array, u8* is_copy
) noexcept nogil:
    """This and the next also serve as Get and Release<Type>ArrayElements."""
    if is_copy:
        is_copy[0] = False
    return array_data(array)


cdef public void Jni_ReleasePrimitiveArrayCritical(Thread* native) noexcept nogil:
    pass


cdef void throw_bad_region(Thread* thread, Object* array, i32 start, i32 length) noexcept nogil:
    cdef const char* error = "java/lang/ArrayIndexOutOfBoundsException"
    cdef Object* earlier = enter_from_native(thread)
    if earlier == NULL and length < 0:
        throw_new(thread, error, "Length %d is negative", length)
    elif earlier == NULL:
        throw_new(
            thread, error, "Array region %d..%ld out of bounds for length %d",
            start, <i64>start + length, array_length(array),
        )
    return_to_native(thread, earlier)


cdef char* region_of(Thread* native, Object* array, i32 start, i32 length) noexcept nogil:
    if start >= 0 and 0 <= length <= array_length(array) - start:
        return <char*>array_data(array) + (<size_t>start << shape_of(array).element_shift)
    throw_bad_region(native, array, start, length)
    return NULL


cdef public void Jni_GetArrayRegion(
    Thread* native, Object* array, i32 start, i32 length, void* buffer
) noexcept nogil:
    cdef char* region = region_of(native, array, start, length)
    if region:
        memmove(buffer, region, <size_t>length << shape_of(array).element_shift)


cdef public void Jni_SetArrayRegion(
    Thread* native, Object* array, i32 start, i32 length, const void* buffer
) noexcept nogil:
    cdef char* region = region_of(native, array, start, length)
    if region:
        memmove(region, buffer, <size_t>length << shape_of(array).element_shift)


cdef public Object* Jni_NewDirectByteBuffer(
    Thread* thread, void* address, i64 capacity
) noexcept nogil:
    return construct(thread, "java/nio/DirectByteBuffer", "(JJ)V", <i64>address, capacity)


cdef void learn_direct_buffers(Thread* native, JavaVM* java_vm) noexcept nogil:
    cdef Object* earlier = enter_from_native(native)
    cdef Class* direct = find_loaded_class(native.vm.boot_loader, "sun/nio/ch/DirectBuffer")
    cdef Class* buffer = find_loaded_class(native.vm.boot_loader, "java/nio/Buffer")
    if direct and buffer:
        java_vm.address_offset = offset_of(buffer, "address")
        java_vm.capacity_offset = offset_of(buffer, "capacity")
        store_pointer(&java_vm.direct_buffer, direct)
    return_to_native(native, earlier)


cdef bint is_direct_buffer(Thread* native, Object* obj) noexcept nogil:
    cdef JavaVM* java_vm = <JavaVM*>native.vm.jni
    if load_pointer(&java_vm.direct_buffer) == NULL:
        learn_direct_buffers(native, java_vm)
    return load_pointer(&java_vm.direct_buffer) and is_instance(obj, java_vm.direct_buffer)


cdef public void* Jni_GetDirectBufferAddress(Thread* native, Object* buffer) noexcept nogil:
    if not is_direct_buffer(native, buffer):
        return NULL
    return (<void**>field_address(buffer, (<JavaVM*>native.vm.jni).address_offset))[0]


cdef public i64 Jni_GetDirectBufferCapacity(Thread* native, Object* buffer) noexcept nogil:
    if not is_direct_buffer(native, buffer):
        return -1
    return (<i32*>field_address(buffer, (<JavaVM*>native.vm.jni).capacity_offset))[0]
