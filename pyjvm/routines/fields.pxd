"""The fields of the class library that routines read. Each VM looks them up once."""

from pyjvm.heap.layout cimport Object, array_data, field_address, load_reference
from pyjvm.runtime.members cimport offset_of
from pyjvm.runtime.model cimport Thread, class_of
from pyjvm.system.types cimport u32

# These index Library.field_offsets.
cdef enum RoutineField:
    MD5_STATE
    SHA1_STATE
    SHA256_STATE
    SHA512_STATE
    AES_KEYS
    MODE_CIPHER
    CBC_PREVIOUS
    CTR_COUNTER
    CTR_KEY_STREAM
    CTR_USED


cdef inline u32 offset_in(
    Thread* thread, const Object* obj, RoutineField field, const char* name
) noexcept nogil:
    cdef u32* offset = &thread.vm.library.field_offsets[<int>field]
    if offset[0] == 0:
        offset[0] = offset_of(class_of(obj), name)
    return offset[0]


cdef inline void* number_in(
    Thread* thread, const Object* obj, RoutineField field, const char* name
) noexcept nogil:
    return field_address(obj, offset_in(thread, obj, field, name))


cdef inline Object* object_in(
    Thread* thread, const Object* obj, RoutineField field, const char* name
) noexcept nogil:
    return load_reference(obj, offset_in(thread, obj, field, name))


cdef inline void* elements_in(
    Thread* thread, const Object* obj, RoutineField field, const char* name
) noexcept nogil:
    return array_data(object_in(thread, obj, field, name))
