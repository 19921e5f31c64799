"""Converting strings. One is Latin-1 whenever it can be, since String.equals relies on that."""

from libc.stdlib cimport free
from libc.string cimport memcpy, strchr, strlen

from pyjvm.heap.layout cimport array_data, array_length
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.classes cimport array_class_of
from pyjvm.runtime.exceptions cimport throw_out_of_memory
from pyjvm.runtime.model cimport Class, store_element, store_reference
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u32

cdef enum:
    BYTE_ARRAY = 8  # as the operand of newarray
    LARGEST_ARRAY = 0x7FFFFFFF


cdef Object* blank_string(Thread* thread, size_t length, u8 coder) noexcept nogil:
    cdef VM* vm = thread.vm
    if length << coder > LARGEST_ARRAY:
        throw_out_of_memory(thread, "Requested array size exceeds VM limit")
        return NULL
    cdef Object* value = new_array(
        thread, vm.known.primitive_arrays[<int>BYTE_ARRAY], length << coder)
    cdef Object* string = new_instance(thread, vm.known.string_class) if value else NULL
    if string:
        store_reference(thread, string, vm.known.string_value, value)
        (<u8*>field_address(string, vm.known.string_coder))[0] = coder
    return string


cdef Object* string_of_units(Thread* thread, const u16* units, size_t length) noexcept nogil:
    cdef u32 all_bits = 0
    cdef size_t i
    for i in range(length):
        all_bits |= units[i]
    cdef Object* string = blank_string(thread, length, UTF16 if all_bits > 0xFF else LATIN1)
    if string == NULL:
        return NULL
    cdef u8* data = <u8*>array_data(string_bytes(thread.vm, string))
    if all_bits > 0xFF:
        memcpy(data, units, 2 * length)
    else:
        for i in range(length):
            data[i] = <u8>units[i]
    return string


cdef public Object* new_string_utf16(Thread* thread, const u16* units, i32 length) noexcept nogil:
    return string_of_units(thread, units, length)


cdef int sequence_length(const u8* text) noexcept nogil:
    """Of the UTF-8 sequence that starts here. A byte that starts none stands for itself."""
    cdef int length = 1 + (text[0] >= 0xC0) + (text[0] >= 0xE0) + (text[0] >= 0xF0), i
    for i in range(1, length):
        if text[i] & 0xC0 != 0x80:
            return 1
    return length


cdef size_t decode(const u8* text, u16* units) noexcept nogil:
    cdef size_t count = 0
    cdef int length, i
    cdef u32 point
    while text[0]:
        length = sequence_length(text)
        point = text[0] if length == 1 else text[0] & (0x7F >> length)
        for i in range(1, length):
            point = point << 6 | text[i] & 0x3F
        if point > 0xFFFF:
            units[count] = 0xD800 | (point - 0x10000) >> 10 & 0x3FF
            count += 1
            point = 0xDC00 | point & 0x3FF
        units[count] = point
        count += 1
        text += length
    return count


cdef public Object* new_string(Thread* thread, const char* text) noexcept nogil:
    cdef size_t length = strlen(text)
    cdef Object* string
    if is_ascii(text, length):
        string = blank_string(thread, length, LATIN1)
        if string:
            memcpy(array_data(string_bytes(thread.vm, string)), text, length)
        return string
    cdef u16* units = <u16*>allocate(length * sizeof(u16))
    string = string_of_units(thread, units, decode(<const u8*>text, units))
    free(units)
    return string


cdef public Object* new_string_array(Thread* thread, const Vector* texts) noexcept nogil:
    cdef Class* array_class = array_class_of(thread, thread.vm.known.string_class)
    cdef Object* array = new_array(thread, array_class, texts.count) if array_class else NULL
    cdef u32 i
    for i in range(texts.count):
        if thread.pending == NULL:
            store_element(thread, array, i, new_string(thread, <char*>texts.items[i]))
    return NULL if thread.pending else array


cdef public i32 string_length(VM* vm, Object* string) noexcept nogil:
    return array_length(string_bytes(vm, string)) >> string_coder(vm, string)


cdef public u16 string_unit(VM* vm, Object* string, i32 index) noexcept nogil:
    cdef void* data = array_data(string_bytes(vm, string))
    return (<u16*>data)[index] if string_coder(vm, string) == UTF16 else (<u8*>data)[index]


cdef inline int encoded_length(u16 unit) noexcept nogil:
    return 1 if 0 < unit < 0x80 else 2 if unit < 0x800 else 3


cdef inline u8* encode(u16 unit, u8* text) noexcept nogil:
    cdef int length = encoded_length(unit)
    if length == 1:
        text[0] = <u8>unit
    elif length == 2:
        text[0] = 0xC0 | unit >> 6
        text[1] = 0x80 | unit & 0x3F
    else:
        text[0] = 0xE0 | unit >> 12
        text[1] = 0x80 | unit >> 6 & 0x3F
        text[2] = 0x80 | unit & 0x3F
    return text + length


cdef public char* string_slice_text(VM* vm, Object* string, i32 start, i32 length) noexcept nogil:
    cdef size_t size = 0
    cdef i32 i
    for i in range(start, start + length):
        size += encoded_length(string_unit(vm, string, i))
    cdef u8* text = <u8*>allocate(size + 1)
    cdef u8* end = text
    for i in range(start, start + length):
        end = encode(string_unit(vm, string, i), end)
    return <char*>text


cdef public char* string_text(VM* vm, Object* string) noexcept nogil:
    return string_slice_text(vm, string, 0, string_length(vm, string))


cdef public char* internal_name(VM* vm, Object* string) noexcept nogil:
    cdef char* name = string_text(vm, string)
    cdef char* dot = name
    while dot := strchr(dot, c'.'):
        dot[0] = c'/'
    return name
