"""Copying between arrays."""

from libc.string cimport memmove

from pyjvm.heap.layout cimport (
    CARD_SHIFT,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_REFERENCE_ARRAY,
    array_data,
    array_length,
    load_element,
    mark_card,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Class, class_of, is_instance, is_subtype, store_element
from pyjvm.system.types cimport LIKELY, UNLIKELY, u8

cdef extern from * nogil:
    """
    /* Volatile, so that the compiler cannot turn a loop of these into a bytewise memmove. */
    typedef unsigned Quad __attribute__((vector_size(16), aligned(4)));
    #define move_one(target, source) (*(volatile unsigned *)(target) = *(source))
    #define move_four(target, source) (*(volatile Quad *)(target) = *(const Quad *)(source))
    """
    void move_one(u32* target, const u32* source)
    void move_four(u32* target, const u32* source)


cdef public void copy_references(
    Thread* thread, u32* target, const u32* source, size_t count
) noexcept nogil:
    cdef size_t i, whole = count & ~<size_t>3
    if count == 0:
        return
    if <size_t>(target - source) >= count:
        for i in range(0, whole, 4):
            move_four(target + i, source + i)
        for i in range(whole, count):
            move_one(target + i, source + i)
    else:
        for i in range(count, whole, -1):
            move_one(target + i - 1, source + i - 1)
        for i in range(whole // 4, 0, -1):
            move_four(target + 4 * (i - 1), source + 4 * (i - 1))
    cdef size_t card, last = <size_t>(target + count - 1) >> <int>CARD_SHIFT
    for card in range(<size_t>target >> <int>CARD_SHIFT, last + 1):
        mark_card(&thread.mutator, <void*>(card << <int>CARD_SHIFT))


cdef const char* element_kind(const Class* array) noexcept nogil:
    if array.shape.kind == SHAPE_REFERENCE_ARRAY:
        return "object array"
    return array.component.name


cdef void throw_mismatch(Thread* thread, const char* source, const char* target) noexcept nogil:
    throw_new(
        thread, "java/lang/ArrayStoreException",
        "arraycopy: type mismatch: can not copy %N[] into %N[]", source, target,
    )


cdef void throw_bad_types(Thread* thread, Class* source, Class* target) noexcept nogil:
    cdef const char* error = "java/lang/ArrayStoreException"
    if source.component == NULL:
        throw_new(thread, error, "arraycopy: source type %N is not an array", source.name)
    elif target.component == NULL:
        throw_new(thread, error, "arraycopy: destination type %N is not an array", target.name)
    else:
        throw_mismatch(thread, element_kind(source), element_kind(target))


cdef void throw_bad_index(
    Thread* thread, const char* role, long index, Object* array
) noexcept nogil:
    throw_new(
        thread, "java/lang/ArrayIndexOutOfBoundsException",
        "arraycopy: %s index %ld out of bounds for %s[%d]",
        role, index, element_kind(class_of(array)), array_length(array),
    )


cdef void throw_bad_range(
    Thread* thread, Object* source, long source_index, Object* target, long target_index, i32 length
) noexcept nogil:
    if source_index < 0:
        throw_bad_index(thread, "source", source_index, source)
    elif target_index < 0:
        throw_bad_index(thread, "destination", target_index, target)
    elif length < 0:
        throw_new(
            thread, "java/lang/ArrayIndexOutOfBoundsException",
            "arraycopy: length %d is negative", length,
        )
    elif source_index + length > array_length(source):
        throw_bad_index(thread, "last source", source_index + length, source)
    else:
        throw_bad_index(thread, "last destination", target_index + length, target)


cdef void throw_bad_element(Thread* thread, Class* offered, Class* wanted) noexcept nogil:
    if not is_subtype(wanted, offered):
        throw_mismatch(thread, offered.name, wanted.name)
        return
    throw_new(
        thread, "java/lang/ArrayStoreException",
        "arraycopy: element type mismatch: can not cast one of the elements of %N[] "
        "to the type of the destination array, %N", offered.name, wanted.name,
    )


cdef void copy_checking_elements(
    Thread* thread, Object* source, i32 source_index, Object* target, i32 target_index, i32 length
) noexcept nogil:
    cdef Class* wanted = class_of(target).component
    cdef Object* element
    cdef i32 i
    for i in range(length):
        element = load_element(source, source_index + i)
        if element != NULL and not is_instance(element, wanted):
            throw_bad_element(thread, class_of(source).component, wanted)
            return
        store_element(thread, target, target_index + i, element)


cdef public void array_copy(
    Thread* thread, Object* source, i32 source_index, Object* target, i32 target_index, i32 length
) noexcept nogil:
    if UNLIKELY(source == NULL or target == NULL):
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return
    cdef Class* source_class = class_of(source)
    cdef Class* target_class = class_of(target)
    cdef bint primitive = source_class == target_class and (
        source_class.shape.kind == SHAPE_PRIMITIVE_ARRAY
    )
    cdef u8 shift = source_class.shape.element_shift
    if UNLIKELY(not primitive and (
        source_class.shape.kind != SHAPE_REFERENCE_ARRAY
        or target_class.shape.kind != SHAPE_REFERENCE_ARRAY
    )):
        throw_bad_types(thread, source_class, target_class)
    elif UNLIKELY(
        (source_index | target_index | length) < 0
        or length > array_length(source) - source_index
        or length > array_length(target) - target_index
    ):
        throw_bad_range(thread, source, source_index, target, target_index, length)
    elif primitive:
        memmove(
            <char*>array_data(target) + (<size_t>target_index << shift),
            <char*>array_data(source) + (<size_t>source_index << shift),
            <size_t>length << shift,
        )
    elif LIKELY(is_subtype(source_class, target_class)):
        copy_references(
            thread, <u32*>array_data(target) + target_index,
            <u32*>array_data(source) + source_index, length,
        )
    else:
        copy_checking_elements(thread, source, source_index, target, target_index, length)
