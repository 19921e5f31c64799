"""Four independent lanes, each of which takes in 16 bytes with one wide multiplication."""

from libc.string cimport memcpy, memset

from pyjvm.system.types cimport u8, u16, u32

cdef extern from "<elf.h>" nogil:
    """
    extern const Elf64_Ehdr __ehdr_start[] __attribute__((visibility("hidden")));
    """
    enum: PT_NOTE

    ctypedef struct Elf64_Ehdr:
        u64 e_phoff
        u16 e_phnum

    ctypedef struct Elf64_Phdr:
        u32 p_type
        u64 p_vaddr
        u64 p_filesz

    const Elf64_Ehdr* own_header "__ehdr_start"

cdef extern from * nogil:
    """
    /* The fractions of the square roots of 3, 5, 7 and 11. */
    static const unsigned long SALTS[] = {
        0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1, 0x510E527FADE682D1};
    """
    const u64* SALTS
    ctypedef unsigned long long u128 "unsigned __int128"

cdef enum:
    LANES = 4
    LANE_SIZE = 16
    STRIPE = LANES * LANE_SIZE


cdef inline u64 mix(u64 first, u64 second) noexcept nogil:
    """The last term keeps `first` from being lost when `second` is 0."""
    cdef u128 product = <u128>first * second
    return (<u64>product ^ <u64>(product >> 64)) + (first << 32 | first >> 32)


cdef inline void take_into_lane(u64* lanes, const u8* stripe, int lane) noexcept nogil:
    cdef u64 first = 0, second = 0
    memcpy(&first, stripe + lane * LANE_SIZE, sizeof(u64))
    memcpy(&second, stripe + lane * LANE_SIZE + sizeof(u64), sizeof(u64))
    lanes[lane] = mix(first ^ lanes[lane], second ^ SALTS[lane])


cdef inline void take_stripe(u64* lanes, const u8* stripe) noexcept nogil:
    """Spelled out, so that the lanes stay in registers."""
    take_into_lane(lanes, stripe, 0)
    take_into_lane(lanes, stripe, 1)
    take_into_lane(lanes, stripe, 2)
    take_into_lane(lanes, stripe, 3)


cdef public Digest digest_of(Digest seed, const void* data, size_t size) noexcept nogil:
    cdef u64 lanes[LANES]
    cdef u8 last[STRIPE]
    cdef const u8* next = <const u8*>data
    cdef size_t left = size
    lanes[0], lanes[1] = seed.low ^ SALTS[1], seed.high ^ SALTS[2]
    lanes[2], lanes[3] = seed.low ^ SALTS[3], seed.high ^ SALTS[0]
    while left >= STRIPE:
        take_stripe(lanes, next)
        next += <size_t>STRIPE
        left -= STRIPE
    memset(last, 0, STRIPE)
    take_stripe(lanes, <const u8*>memcpy(last, next, left))
    cdef u64 low = mix(lanes[0], lanes[1]), high = mix(lanes[2], lanes[3] + size)
    return Digest(mix(low ^ SALTS[0], high ^ SALTS[1]), mix(high ^ SALTS[2], low ^ SALTS[3]))


cdef public Digest build_digest() noexcept nogil:
    """Among this library's notes is the build ID, the linker's hash of all the rest."""
    cdef const char* base = <const char*>own_header
    cdef const Elf64_Phdr* segments = <const Elf64_Phdr*>(base + own_header.e_phoff)
    cdef Digest digest = Digest(0, 0)
    cdef int i
    for i in range(own_header.e_phnum):
        if segments[i].p_type == PT_NOTE:
            digest = digest_of(digest, base + segments[i].p_vaddr, segments[i].p_filesz)
    return digest
