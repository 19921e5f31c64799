"""A growable run of bytes, empty when zeroed. Once written to, its data always ends with a NUL."""

from pyjvm.system.types cimport u32

cdef struct Buffer:
    char* data  # the owner frees it
    u32 length
    u32 capacity

cdef extern void buffer_append(Buffer* buffer, const void* data, size_t length) noexcept nogil
cdef extern void buffer_text(Buffer* buffer, const char* text) noexcept nogil
# These three append the low bytes of a number, the most significant first.
cdef extern void buffer_u8(Buffer* buffer, u32 value) noexcept nogil
cdef extern void buffer_u16(Buffer* buffer, u32 value) noexcept nogil
cdef extern void buffer_u32(Buffer* buffer, u32 value) noexcept nogil


cdef inline Buffer empty_buffer() noexcept nogil:
    cdef Buffer buffer
    buffer.data = NULL
    buffer.length = buffer.capacity = 0
    return buffer
