"""Unsafe's blocks of raw memory. A place is an offset from an object, or from null an address."""

from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memmove, memset

from pyjvm.heap.layout cimport Object, field_address
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport i8, i64, u16, u32, u64
from pyjvm.system.unaligned cimport loose_u16, loose_u32, loose_u64

cdef extern from "<byteswap.h>" nogil:
    u16 bswap_16(u16 value)
    u32 bswap_32(u32 value)
    u64 bswap_64(u64 value)


cdef void swap_elements(char* data, i64 size, i64 element_size) noexcept nogil:
    cdef i64 i
    if element_size == sizeof(u16):
        for i in range(size // element_size):
            (<loose_u16*>data)[i] = bswap_16((<loose_u16*>data)[i])
    elif element_size == sizeof(u32):
        for i in range(size // element_size):
            (<loose_u32*>data)[i] = bswap_32((<loose_u32*>data)[i])
    else:
        for i in range(size // element_size):
            (<loose_u64*>data)[i] = bswap_64((<loose_u64*>data)[i])


cdef void refuse_writeback(Thread* thread) noexcept nogil:
    """The JDK is told that cache lines cannot be flushed, and checks that before it calls."""
    throw_new(thread, "java/lang/UnsupportedOperationException", "writeback is not supported")


cdef public i64 Native_jdk_internal_misc_Unsafe_allocateMemory0(
    Thread* thread, Object* self, i64 size
) noexcept nogil:
    return <i64>malloc(size)


cdef public i64 Native_jdk_internal_misc_Unsafe_reallocateMemory0(
    Thread* thread, Object* self, i64 address, i64 size
) noexcept nogil:
    return <i64>realloc(<void*>address, size)


cdef public void Native_jdk_internal_misc_Unsafe_freeMemory0(
    Thread* thread, Object* self, i64 address
) noexcept nogil:
    free(<void*>address)


cdef public void Native_jdk_internal_misc_Unsafe_setMemory0(
    Thread* thread, Object* self, Object* base, i64 offset, i64 size, i8 value
) noexcept nogil:
    memset(field_address(base, offset), value, size)


cdef public void Native_jdk_internal_misc_Unsafe_copyMemory0(
    Thread* thread, Object* self, Object* source, i64 source_offset, Object* target,
    i64 target_offset, i64 size,
) noexcept nogil:
    memmove(field_address(target, target_offset), field_address(source, source_offset), size)


cdef public void Native_jdk_internal_misc_Unsafe_copySwapMemory0(
    Thread* thread, Object* self, Object* source, i64 source_offset, Object* target,
    i64 target_offset, i64 size, i64 element_size,
) noexcept nogil:
    memmove(field_address(target, target_offset), field_address(source, source_offset), size)
    swap_elements(<char*>field_address(target, target_offset), size, element_size)


cdef public void Native_jdk_internal_misc_Unsafe_writeback0(
    Thread* thread, Object* self, i64 address
) noexcept nogil:
    refuse_writeback(thread)


cdef public void Native_jdk_internal_misc_Unsafe_writebackPreSync0(
    Thread* thread, Object* self
) noexcept nogil:
    refuse_writeback(thread)


cdef public void Native_jdk_internal_misc_Unsafe_writebackPostSync0(
    Thread* thread, Object* self
) noexcept nogil:
    refuse_writeback(thread)
