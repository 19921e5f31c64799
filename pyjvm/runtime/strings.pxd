"""java.lang.String from and to C text. What makes an object may collect, and may give NULL."""

from pyjvm.heap.layout cimport Object, field_address, load_reference
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, u8, u16

cdef enum:  # String.coder
    LATIN1
    UTF16

cdef extern void strings_start(VM* vm) noexcept nogil
# From modified or standard UTF-8.
cdef extern Object* new_string(Thread* thread, const char* text) noexcept nogil
cdef extern Object* new_string_utf16(Thread* thread, const u16* units, i32 length) noexcept nogil
# A String[] of the texts in a vector.
cdef extern Object* new_string_array(Thread* thread, const Vector* texts) noexcept nogil
cdef extern Object* intern_text(Thread* thread, const char* text) noexcept nogil
cdef extern Object* intern_string(Thread* thread, Object* string) noexcept nogil
cdef extern i32 string_length(VM* vm, Object* string) noexcept nogil
cdef extern u16 string_unit(VM* vm, Object* string, i32 index) noexcept nogil
# Modified UTF-8, which the caller frees.
cdef extern char* string_text(VM* vm, Object* string) noexcept nogil
cdef extern char* string_slice_text(VM* vm, Object* string, i32 start, i32 length) noexcept nogil
# The same, with slashes for the dots of a class or package name.
cdef extern char* internal_name(VM* vm, Object* string) noexcept nogil


cdef inline Object* string_bytes(VM* vm, const Object* string) noexcept nogil:
    return load_reference(string, vm.known.string_value)


cdef inline u8 string_coder(VM* vm, const Object* string) noexcept nogil:
    return (<u8*>field_address(string, vm.known.string_coder))[0]


cdef inline bint is_ascii(const char* text, size_t length) noexcept nogil:
    cdef u8 all_bits = 0
    cdef size_t i
    for i in range(length):
        all_bits |= <u8>text[i]
    return all_bits < 0x80
