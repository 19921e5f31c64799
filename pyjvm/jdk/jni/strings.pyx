"""JNI's functions for strings. Their characters are always copied."""

from libc.stdlib cimport free
from libc.string cimport strcpy

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.strings cimport (
    new_string, new_string_utf16, string_length, string_slice_text, string_text, string_unit,
)
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, i64, u8, u16

cdef enum:
    LONGEST_TEXT = 0x7FFFFFFE  # with its NUL, it still has a length that fits a jsize


cdef public Object* Jni_NewString(Thread* thread, const u16* units, i32 length) noexcept nogil:
    return new_string_utf16(thread, units, length)


cdef public Object* Jni_NewStringUTF(Thread* thread, const char* text) noexcept nogil:
    return new_string(thread, text) if text else NULL


cdef public i32 Jni_GetStringLength(Thread* native, Object* string) noexcept nogil:
    return string_length(native.vm, string)


cdef public i64 Jni_GetStringUTFLengthAsLong(Thread* native, Object* string) noexcept nogil:
    cdef i64 length = 0
    cdef i32 i
    cdef u16 unit
    for i in range(string_length(native.vm, string)):
        unit = string_unit(native.vm, string, i)
        length += 1 if 0 < unit < 0x80 else 2 if unit < 0x800 else 3
    return length


cdef public i32 Jni_GetStringUTFLength(Thread* native, Object* string) noexcept nogil:
    return min(Jni_GetStringUTFLengthAsLong(native, string), <i64>LONGEST_TEXT)


cdef void copy_units(VM* vm, Object* string, i32 start, i32 length, u16* units) noexcept nogil:
    cdef i32 i
    for i in range(length):
        units[i] = string_unit(vm, string, start + i)


cdef public u16* Jni_GetStringChars(Thread* native, Object* string, u8* is_copy) noexcept nogil:
    cdef i32 length = string_length(native.vm, string)
    cdef u16* units = <u16*>allocate((<size_t>length + 1) * sizeof(u16))
    copy_units(native.vm, string, 0, length, units)
    if is_copy:
        is_copy[0] = True
    return units


cdef public char* Jni_GetStringUTFChars(Thread* native, Object* string, u8* is_copy) noexcept nogil:
    if is_copy:
        is_copy[0] = True
    return string_text(native.vm, string) if string else NULL


cdef public u16* Jni_GetStringCritical(Thread* native, Object* string, u8* is_copy) noexcept nogil:
    return Jni_GetStringChars(native, string, is_copy)


cdef public void Jni_ReleaseStringChars(Thread* native, void* string, u16* units) noexcept nogil:
    free(units)


cdef public void Jni_ReleaseStringUTFChars(Thread* native, void* string, char* text) noexcept nogil:
    free(text)


cdef public void Jni_ReleaseStringCritical(Thread* native, void* string, u16* units) noexcept nogil:
    free(units)


cdef bint check_region(Thread* thread, Object* string, i32 start, i32 length) noexcept nogil:
    if start >= 0 and 0 <= length <= string_length(thread.vm, string) - start:
        return True
    throw_new(thread, "java/lang/StringIndexOutOfBoundsException", NULL)
    return False


cdef public void Jni_GetStringRegion(
    Thread* thread, Object* string, i32 start, i32 length, u16* units
) noexcept nogil:
    if check_region(thread, string, start, length):
        copy_units(thread.vm, string, start, length, units)


cdef public void Jni_GetStringUTFRegion(
    Thread* thread, Object* string, i32 start, i32 length, char* text
) noexcept nogil:
    cdef char* slice
    if check_region(thread, string, start, length) and text != NULL:
        slice = string_slice_text(thread.vm, string, start, length)
        strcpy(text, slice)
        free(slice)
