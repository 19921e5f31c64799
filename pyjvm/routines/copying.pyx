# targets: avx512 avx2 portable
"""Fills arrays, and copies between them with a change of width or an exclusive or."""

from pyjvm.routines.scalars cimport trailing_zeros
from pyjvm.routines.vectors cimport (
    UNIT_LANES, VECTOR_SIZE, Vector, bytes_to_units, each_long, each_unit, equal_units, load,
    load_first, load_part, low_bits, sign_bits, store, store_first, units_to_bytes,
)
from pyjvm.system.types cimport i32, i64, u8, u16, u64


cdef public void fill(u8* target, i64 size, u64 pattern) noexcept nogil:
    """The pattern is whole elements, and the target is aligned to one."""
    cdef Vector value = each_long(pattern)
    cdef u8* last = target + size - <i64>VECTOR_SIZE
    if size < VECTOR_SIZE:
        store_first(target, value, size)
        return
    store(target, value)
    target += -<u64>target % VECTOR_SIZE
    while target < last:
        store(target, value)
        target += <i64>VECTOR_SIZE
    store(last, value)


cdef public void widen(const u8* source, u16* target, i32 count) noexcept nogil:
    cdef i64 at = 0
    while count - at >= UNIT_LANES:
        store(target + at, bytes_to_units(load_part(source + at, UNIT_LANES)))
        at += UNIT_LANES
    store_first(target + at, bytes_to_units(load_first(source + at, count - at)), 2 * (count - at))


cdef inline u64 beyond(Vector units, u16 largest) noexcept nogil:
    cdef Vector fitting = equal_units(units & each_unit(~largest), each_unit(0))
    return sign_bits(fitting) ^ low_bits(VECTOR_SIZE)


cdef public i32 narrow(const u16* source, u8* target, i32 count, u16 largest) noexcept nogil:
    """Stops at the first unit above `largest`, which is all ones. Returns how many it copied."""
    cdef i64 at = 0, part
    cdef Vector units
    while count - at >= UNIT_LANES:
        units = load(source + at)
        if beyond(units, largest):
            break
        store_first(target + at, units_to_bytes(units), UNIT_LANES)
        at += UNIT_LANES
    part = min(count - at, <i64>UNIT_LANES)
    units = load_first(source + at, 2 * part)
    if beyond(units, largest):
        part = trailing_zeros(beyond(units, largest)) // 2
    store_first(target + at, units_to_bytes(units), part)
    return at + part


cdef public void exclusive_or(const u8* a, const u8* b, u8* target, i32 size) noexcept nogil:
    cdef i64 at = 0
    while size - at >= VECTOR_SIZE:
        store(target + at, load(a + at) ^ load(b + at))
        at += VECTOR_SIZE
    cdef i64 rest = size - at
    store_first(target + at, load_first(a + at, rest) ^ load_first(b + at, rest), rest)
