"""The relocations of x86-64 and aarch64."""

from libc.string cimport memcpy


cdef inline void set_bits(u8* place, int first, int count, u64 value) noexcept nogil:
    cdef u32 mask = ((1U << count) - 1) << first
    cdef u32* instruction = <u32*>place
    instruction[0] = instruction[0] & ~mask | <u32>value << first & mask


cdef public void patch_stub(u8* buffer, u64 address, int stub, const u64* values) noexcept nogil:
    cdef const StubInfo* info = &STUBS[stub]
    cdef const StubHole* hole
    cdef u64 value, distance
    cdef int i
    memcpy(buffer, &STUB_CODE[info.code], info.size)
    for i in range(info.hole_count):
        hole = &STUB_HOLES[info.holes + i]
        value = values[hole.hole] + hole.addend
        distance = value - (address + hole.offset)
        # x86-64 is little-endian, so the first four bytes are the low half.
        if hole.patch == PATCH_WORD32:
            memcpy(buffer + hole.offset, &value, 4)
        elif hole.patch == PATCH_WORD64:
            memcpy(buffer + hole.offset, &value, 8)
        elif hole.patch == PATCH_RELATIVE32:
            memcpy(buffer + hole.offset, &distance, 4)
        elif hole.patch == PATCH_BRANCH19:
            set_bits(buffer + hole.offset, 5, 19, distance >> 2)
        elif hole.patch == PATCH_JUMP26:
            set_bits(buffer + hole.offset, 0, 26, distance >> 2)
        else:
            set_bits(buffer + hole.offset, 5, 16, value >> 16 * (hole.patch - PATCH_MOVE0))
