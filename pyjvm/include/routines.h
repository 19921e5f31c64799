/* What the rows of opcodes/routines.py are written in. */
#pragma once
#include "routines.gen.h"

#define ROUTINE(name) (((const Routines *)t->vm->library.routines)->name)
#define START(array) ((char *)(array) + ARRAY_DATA)
#define AT(type, array, index) ((type *)START(array) + (index))
/* Two arguments. */
#define WHOLE(array) START(array), LENGTH(array)

INLINE int spans(const Object *array, i32 start, i32 count) {
    return array && (start | count) >= 0 && count <= LENGTH(array) - start;
}

/* The same for the UTF-16 units in a byte[]. */
INLINE int spans_units(const Object *array, i32 start, i32 count) {
    return array && (start | count) >= 0 && count <= (LENGTH(array) >> 1) - start;
}

/* Not zero, subnormal, infinite or NaN. */
INLINE int is_normal(double a) { return ((Value){.d = a}.bits >> 52 & 0x7FF) - 1 < 0x7FE; }

/* Most strings differ in their first word, which is not worth a call. */
INLINE i32 compare_bytes(Thread *t, const Object *a, const Object *b) {
    i32 common = LENGTH(a) < LENGTH(b) ? LENGTH(a) : LENGTH(b);
    u64 different = common ? RAW(i64, a, ARRAY_DATA) ^ RAW(i64, b, ARRAY_DATA) : 0;
    i32 at = different ? __builtin_ctzl(different) / 8 : common;
    if (LIKELY(at < common)) return RAW(u8, a, ARRAY_DATA + at) - RAW(u8, b, ARRAY_DATA + at);
    return ROUTINE(compare_latin1)(WHOLE(a), WHOLE(b));
}

/* The JIT compiles for the processor that it runs on, and so needs no call for these. */
#if defined(__BMI2__)
#define COMPRESS_BITS __builtin_ia32_pext_di
#define EXPAND_BITS __builtin_ia32_pdep_di
#else
#define COMPRESS_BITS ROUTINE(compress_bits)
#define EXPAND_BITS ROUTINE(expand_bits)
#endif

INLINE u64 reverse_bits(u64 a) {
#if defined(__GFNI__) && defined(__AVX__)
    __asm__("vgf2p8affineqb $0, %1, %0, %0" : "+x"(a) : "x"(0x8040201008040201));
#else
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    a = (a & 0x0F0F0F0F0F0F0F0F) << 4 | (a >> 4 & 0x0F0F0F0F0F0F0F0F);
#endif
    return __builtin_bswap64(a);
}
