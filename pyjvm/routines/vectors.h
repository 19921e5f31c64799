/* The widest vectors of the target that a file is compiled for. See vectors.pxd. */
#pragma once
#include <string.h>

#include "types.h"

#if defined(__x86_64__)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#if defined(__AVX512BW__)
enum { VECTOR_SIZE = 64 };
#elif defined(__AVX2__)
enum { VECTOR_SIZE = 32 };
#else
enum { VECTOR_SIZE = 16 };
#endif
enum { UNIT_LANES = VECTOR_SIZE / 2, LANES = VECTOR_SIZE / 4 };

#define LANES_OF(type) type __attribute__((vector_size(VECTOR_SIZE)))
typedef LANES_OF(u32) Words;
typedef LANES_OF(i32) SignedWords;
typedef LANES_OF(i8) Bytes;
typedef LANES_OF(u16) Units;
typedef LANES_OF(u64) Longs;

INLINE Words each_byte(i8 value) { return (Words)((Bytes){0} + value); }
INLINE Words each_unit(u16 value) { return (Words)((Units){0} + value); }
INLINE Words each_word(u32 value) { return (Words){0} + value; }
INLINE Words each_long(u64 value) { return (Words)((Longs){0} + value); }
INLINE u32 lane(Words a, int index) { return a[index]; }

INLINE Words add_bytes(Words a, Words b) { return (Words)((Bytes)a + (Bytes)b); }
INLINE Words add_longs(Words a, Words b) { return (Words)((Longs)a + (Longs)b); }
INLINE Words equal_bytes(Words a, Words b) { return (Words)((Bytes)a == (Bytes)b); }
INLINE Words equal_units(Words a, Words b) { return (Words)((Units)a == (Units)b); }
INLINE Words bytes_above(Words a, i8 bound) { return (Words)((Bytes)a > bound); }
INLINE Words shift_signed(Words a, int bits) { return (Words)((SignedWords)a >> bits); }

/* Compilers turn this into one or two instructions. */
INLINE Words interleave(Words a, Words b, int half) {
    Words order, result;
    _Pragma("GCC unroll 16")
    for (int i = 0; i < LANES; i++) order[i] = i % 2 * LANES + half * LANES / 2 + i / 2;
#if defined(__clang__)
    _Pragma("unroll")
    for (int i = 0; i < LANES; i++) result[i] = (i % 2 ? b : a)[order[i] % LANES];
#else
    result = __builtin_shuffle(a, b, order);
#endif
    return result;
}

INLINE Words load(const void *from) { Words a; memcpy(&a, from, sizeof a); return a; }
INLINE void store(void *to, Words a) { memcpy(to, &a, sizeof a); }
INLINE u64 low_bits(u64 count) { return count < 64 ? (1ul << count) - 1 : ~0ul; }

#if defined(__AVX512BW__)
#define WIDE(name, a) ((Words)_mm512_##name(a))
INLINE Words load_first(const void *from, u64 size) {
    return (Words)_mm512_maskz_loadu_epi8(_bzhi_u64(~0ul, size), from);
}
INLINE void store_first(void *to, Words a, u64 size) {
    _mm512_mask_storeu_epi8(to, _bzhi_u64(~0ul, size), (__m512i)a);
}
INLINE u64 sign_bits(Words a) { return _mm512_movepi8_mask((__m512i)a); }
INLINE Words bytes_to_units(Words a) {
    return WIDE(cvtepu8_epi16, _mm512_castsi512_si256((__m512i)a));
}
INLINE Words bytes_to_words(Words a) {
    return WIDE(cvtepu8_epi32, _mm512_castsi512_si128((__m512i)a));
}
INLINE Words units_to_words(Words a) {
    return WIDE(cvtepu16_epi32, _mm512_castsi512_si256((__m512i)a));
}
INLINE Words units_to_bytes(Words a) {
    return WIDE(castsi256_si512, _mm512_cvtepi16_epi8((__m512i)a));
}
INLINE u32 sum_of_lanes(Words a) { return _mm512_reduce_add_epi32((__m512i)a); }
#else
/* Reading past the end is harmless within one page. */
INLINE Words load_first(const void *from, u64 size) {
    enum { SMALLEST_PAGE = 4096 };
    static const i8 mask[2 * VECTOR_SIZE] = {[0 ... VECTOR_SIZE - 1] = -1};
    if (size == VECTOR_SIZE) return load(from);
    if (LIKELY(size && (u64)from % SMALLEST_PAGE <= SMALLEST_PAGE - VECTOR_SIZE))
        return load(from) & load(mask + VECTOR_SIZE - size);
    Words a = {0};
    memcpy(&a, from, size);
    return a;
}
INLINE void store_first(void *to, Words a, u64 size) { memcpy(to, &a, size); }
INLINE u32 sum_of_lanes(Words a) {
    u32 sum = 0;
    for (int i = 0; i < LANES; i++) sum += a[i];
    return sum;
}

#if defined(__AVX2__)
#define LOW_HALF(a) _mm256_castsi256_si128((__m256i)a)
INLINE u64 sign_bits(Words a) { return (u32)_mm256_movemask_epi8((__m256i)a); }
INLINE Words bytes_to_units(Words a) { return (Words)_mm256_cvtepu8_epi16(LOW_HALF(a)); }
INLINE Words bytes_to_words(Words a) { return (Words)_mm256_cvtepu8_epi32(LOW_HALF(a)); }
INLINE Words units_to_words(Words a) { return (Words)_mm256_cvtepu16_epi32(LOW_HALF(a)); }
INLINE Words units_to_bytes(Words a) {
    __m128i high = _mm256_extracti128_si256((__m256i)a, 1);
    return (Words)_mm256_castsi128_si256(_mm_packus_epi16(LOW_HALF(a), high));
}
#else
#if defined(__x86_64__)
INLINE u64 sign_bits(Words a) { return _mm_movemask_epi8((__m128i)a); }
INLINE Words bytes_to_units(Words a) { return (Words)_mm_unpacklo_epi8((__m128i)a, (__m128i){0}); }
INLINE Words units_to_words(Words a) { return (Words)_mm_unpacklo_epi16((__m128i)a, (__m128i){0}); }
INLINE Words units_to_bytes(Words a) { return (Words)_mm_packus_epi16((__m128i)a, (__m128i)a); }
#else
INLINE u64 sign_bits(Words a) {
    uint8x16_t bits = vcltzq_s8((int8x16_t)a) & (uint8x16_t)each_long(0x8040201008040201);
    return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
}
INLINE Words bytes_to_units(Words a) { return (Words)vmovl_u8(vget_low_u8((uint8x16_t)a)); }
INLINE Words units_to_words(Words a) { return (Words)vmovl_u16(vget_low_u16((uint16x8_t)a)); }
INLINE Words units_to_bytes(Words a) { return (Words)vuzp1q_u8((uint8x16_t)a, (uint8x16_t)a); }
#endif
INLINE Words bytes_to_words(Words a) { return units_to_words(bytes_to_units(a)); }
#endif
#endif

/* The size is a constant. The other lanes hold anything. */
INLINE Words load_part(const void *from, u64 size) {
#if defined(__AVX512BW__)
    if (size == 16) return WIDE(castsi128_si512, _mm_loadu_si128(from));
    if (size == 32) return WIDE(castsi256_si512, _mm256_loadu_si256(from));
#elif defined(__AVX2__)
    if (size == 8) return (Words)_mm256_castsi128_si256(_mm_loadl_epi64(from));
    if (size == 16) return (Words)_mm256_castsi128_si256(_mm_loadu_si128(from));
#endif
    if (size == VECTOR_SIZE) return load(from);
    u64 first = 0;
    memcpy(&first, from, size);
    return (Words)(Longs){first};
}
