"""Making objects and arrays."""

from libc.limits cimport INT_MAX
from libc.string cimport memcpy

from pyjvm.heap.layout cimport Array, array_size, bump_allocate
from pyjvm.heap.space cimport object_size
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.collection cimport allocate_or_collect
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.exhaustion cimport run_out_of_memory
from pyjvm.runtime.model cimport class_of, store_element
from pyjvm.system.types cimport LIKELY, u64

cdef extern from "objects.h" nogil:
    void publish_fence()

cdef enum:
    LONGEST_ARRAY = INT_MAX - 2  # as on HotSpot, so that the same lengths fail


cdef inline Object* allocate_object(Thread* thread, Class* cls, u64 size) noexcept nogil:
    if LIKELY(size <= <u64>(thread.mutator.limit - thread.mutator.top)):
        return bump_allocate(&thread.mutator, cls.id, size)
    cdef Object* obj = <Object*>allocate_or_collect(thread, size)
    if obj:
        obj.class_id = cls.id
    return obj


cdef inline Object* finish_object(Thread* thread, Object* obj) noexcept nogil:
    publish_fence()
    if LIKELY(not class_of(obj).has_finalizer):
        return obj
    call_static(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", obj)
    return NULL if thread.pending else obj


cdef public Object* new_instance(Thread* thread, Class* cls) noexcept nogil:
    cdef Object* obj = allocate_object(thread, cls, cls.shape.size)
    return finish_object(thread, obj) if obj else NULL


cdef Object* refuse_length(Thread* thread, i32 length) noexcept nogil:
    if length < 0:
        throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length)
    else:
        run_out_of_memory(thread, "Requested array size exceeds VM limit")
    return NULL


cdef public Object* new_array(Thread* thread, Class* array_class, i32 length) noexcept nogil:
    if length < 0 or length > LONGEST_ARRAY:
        return refuse_length(thread, length)
    cdef Object* array = allocate_object(
        thread, array_class, array_size(length, array_class.shape.element_shift))
    if array:
        (<Array*>array).length = length
        publish_fence()
    return array


cdef Object* new_nested_arrays(
    Thread* thread, Class* array_class, int dimensions, const i32* lengths
) noexcept nogil:
    cdef Object* array = new_array(thread, array_class, lengths[0])
    cdef Object* element
    cdef i32 i
    for i in range(lengths[0] if array and dimensions > 1 else 0):
        element = new_nested_arrays(thread, array_class.component, dimensions - 1, lengths + 1)
        if element == NULL:
            return NULL
        store_element(thread, array, i, element)
    return array


cdef public Object* new_multi_array(
    Thread* thread, Class* array_class, int dimensions, const i32* lengths
) noexcept nogil:
    cdef int i
    for i in range(dimensions):
        if lengths[i] < 0:
            return refuse_length(thread, lengths[i])
    return new_nested_arrays(thread, array_class, dimensions, lengths)


cdef public Object* clone_object(Thread* thread, Object* original) noexcept nogil:
    """The copy is young, so it needs no card marks."""
    cdef u64 size = object_size(original)
    cdef Object* copy = allocate_object(thread, class_of(original), size)
    if copy == NULL:
        return NULL
    memcpy(copy + 1, original + 1, size - sizeof(Object))
    return finish_object(thread, copy)
