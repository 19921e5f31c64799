"""A growable run of bytes."""

from libc.string cimport memcpy, strlen

from pyjvm.system.memory cimport reallocate
from pyjvm.system.types cimport u8

cdef enum:
    FIRST_CAPACITY = 256


cdef public void buffer_append(Buffer* buffer, const void* data, size_t length) noexcept nogil:
    if buffer.length + length >= buffer.capacity:
        buffer.capacity = 2 * (buffer.length + length) + FIRST_CAPACITY
        buffer.data = <char*>reallocate(buffer.data, buffer.capacity)
    if length:
        memcpy(buffer.data + buffer.length, data, length)
    buffer.length += length
    buffer.data[buffer.length] = 0


cdef public void buffer_text(Buffer* buffer, const char* text) noexcept nogil:
    buffer_append(buffer, text, strlen(text))


cdef public void buffer_u8(Buffer* buffer, u32 value) noexcept nogil:
    cdef u8 byte = <u8>value
    buffer_append(buffer, &byte, 1)


cdef public void buffer_u16(Buffer* buffer, u32 value) noexcept nogil:
    buffer_u8(buffer, value >> 8)
    buffer_u8(buffer, value)


cdef public void buffer_u32(Buffer* buffer, u32 value) noexcept nogil:
    buffer_u16(buffer, value >> 16)
    buffer_u16(buffer, value)
