"""The precompiled stubs, and copying one with its holes filled in."""

from pyjvm.system.types cimport i32, u8, u16, u32, u64

cdef extern from "patching.gen.h" nogil:
    # See include/stubs.h. The variants of the operations follow, from STUB_VARIANTS on.
    enum:
        STUB_COLD
        STUB_SLOW
        STUB_JUMP
        STUB_INDIRECT
        STUB_BARRIER
        STUB_RESULT
        STUB_NO_RESULT
        STUB_VARIANTS

    enum:
        HOLE_A  # the operands of the Instruction
        HOLE_B
        HOLE_C
        HOLE_K
        HOLE_PC  # its address
        HOLE_ENTRY  # the address of its word in Stitched.entries
        HOLE_START  # and in Stitched.starts
        HOLE_NEXT  # code: the next stub
        HOLE_TARGET  # where a branch goes
        HOLE_COLD  # the slow path
        HOLE_COUNT

    enum:
        PATCH_WORD32  # x86-64
        PATCH_WORD64
        PATCH_RELATIVE32
        PATCH_MOVE0  # aarch64: movz or movk, for 16 bits of the value from that bit on
        PATCH_MOVE16
        PATCH_MOVE32
        PATCH_MOVE48
        PATCH_BRANCH19
        PATCH_JUMP26

    ctypedef struct StubHole:
        u16 offset
        u8 hole
        u8 patch
        i32 addend

    ctypedef struct StubInfo:
        u32 code  # where it starts in STUB_CODE
        u16 holes  # and in STUB_HOLES
        u16 size
        u16 hole_count
        u16 uses  # a bit for each HOLE_ that it has

cdef extern from * nogil:
    """
    extern const u8 STUB_CODE[];
    extern const StubHole STUB_HOLES[];
    extern const StubInfo STUBS[];
    #if defined(__aarch64__)
    enum { MAX_STITCHED_SIZE = 1 << 20, MAX_STITCHED_FRAME = 1 << 16 };
    #else
    enum { MAX_STITCHED_SIZE = 1 << 24, MAX_STITCHED_FRAME = 1 << 24 };
    #endif
    """
    const u8 STUB_CODE[]
    const StubHole STUB_HOLES[]
    const StubInfo STUBS[]
    # How far a conditional branch reaches, and a slot's offset.
    enum: MAX_STITCHED_SIZE, MAX_STITCHED_FRAME

# Writes a stub to `buffer`, as code that will run at `address`. `values` is indexed by HOLE_.
cdef extern void patch_stub(u8* buffer, u64 address, int stub, const u64* values) noexcept nogil
