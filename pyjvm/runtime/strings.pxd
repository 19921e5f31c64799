"""java.lang.String from and to C text. What makes an object may collect, and may give NULL."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport i32, u16

cdef extern void strings_start(VM* vm) noexcept nogil
# From modified or standard UTF-8.
cdef extern Object* new_string(Thread* thread, const char* text) noexcept nogil
cdef extern Object* new_string_utf16(Thread* thread, const u16* units, i32 length) noexcept nogil
cdef extern Object* intern_text(Thread* thread, const char* text) noexcept nogil
cdef extern Object* intern_string(Thread* thread, Object* string) noexcept nogil
cdef extern i32 string_length(VM* vm, Object* string) noexcept nogil
cdef extern u16 string_unit(VM* vm, Object* string, i32 index) noexcept nogil
# Modified UTF-8, which the caller frees.
cdef extern char* string_text(VM* vm, Object* string) noexcept nogil
cdef extern char* string_slice_text(VM* vm, Object* string, i32 start, i32 length) noexcept nogil
