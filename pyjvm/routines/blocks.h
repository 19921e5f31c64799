/* Vectors as blocks of 16 bytes, for x86's cryptographic instructions. See blocks.pxd. */
#pragma once
#include "vectors.h"

enum { BLOCK_SIZE = 16, BLOCKS = VECTOR_SIZE / BLOCK_SIZE };

#if defined(__AVX512BW__)
#define BLOCKWISE(wide, narrow, a, b, ...) \
    ((Words)_mm512_##wide((__m512i)(a), (__m512i)(b), ##__VA_ARGS__))
INLINE Words first_everywhere(Words a) { return BLOCKWISE(shuffle_i32x4, , a, a, 0); }
INLINE Words shift_in(Words earlier, Words a) { return BLOCKWISE(alignr_epi64, , a, earlier, 6); }
INLINE Words permute_bytes(Words a, Words order) { return BLOCKWISE(permutexvar_epi8, , order, a); }
INLINE Words block_numbers(void) { return (Words)(Longs){0, 0, 1, 0, 2, 0, 3, 0}; }
INLINE Words xor_of_blocks(Words a) {
    a ^= BLOCKWISE(shuffle_i32x4, , a, a, _MM_SHUFFLE(1, 0, 3, 2));
    a ^= BLOCKWISE(shuffle_i32x4, , a, a, _MM_SHUFFLE(2, 3, 0, 1));
    return (Words)_mm512_maskz_mov_epi64(0b11, (__m512i)a);
}
#else
#define BLOCKWISE(wide, narrow, a, b, ...) \
    ((Words)_mm_##narrow((__m128i)(a), (__m128i)(b), ##__VA_ARGS__))
INLINE Words first_everywhere(Words a) { return a; }
INLINE Words shift_in(Words earlier, Words a) { return earlier; }
INLINE Words permute_bytes(Words a, Words order) { return BLOCKWISE(, shuffle_epi8, a, order); }
INLINE Words block_numbers(void) { return (Words){0}; }
INLINE Words xor_of_blocks(Words a) { return a; }
#endif

INLINE Words each_pair(u64 low, u64 high) { return first_everywhere((Words)(Longs){low, high}); }
INLINE Words each_block(const void *from) { return first_everywhere(load_part(from, BLOCK_SIZE)); }
INLINE void store_block(void *to, Words a) { memcpy(to, &a, BLOCK_SIZE); }

#define SHUFFLED(a, low, high) BLOCKWISE(shuffle_epi8, shuffle_epi8, a, each_pair(low, high))
#define reverse_blocks(a) SHUFFLED(a, 0x08090A0B0C0D0E0F, 0x0001020304050607)
#define reverse_each_word(a) SHUFFLED(a, 0x0405060700010203, 0x0C0D0E0F08090A0B)
#define reverse_word_order(a) SHUFFLED(a, 0x0B0A09080F0E0D0C, 0x0302010007060504)
#define swap_halves(a) BLOCKWISE(alignr_epi8, alignr_epi8, a, a, 8)
#define low_halves(a, b) BLOCKWISE(unpacklo_epi64, unpacklo_epi64, a, b)
#define high_halves(a, b) BLOCKWISE(unpackhi_epi64, unpackhi_epi64, a, b)
#define words_after_first(a, b) BLOCKWISE(alignr_epi8, alignr_epi8, b, a, 4)

#define CARRYLESS(a, b, halves) BLOCKWISE(clmulepi64_epi128, clmulepi64_si128, a, b, halves)
#define low_times_low(a, b) CARRYLESS(a, b, 0x00)
#define low_times_high(a, b) CARRYLESS(a, b, 0x10)
#define high_times_high(a, b) CARRYLESS(a, b, 0x11)

#define aes_round(a, key) BLOCKWISE(aesenc_epi128, aesenc_si128, a, key)
#define aes_last_round(a, key) BLOCKWISE(aesenclast_epi128, aesenclast_si128, a, key)
#define aes_inverse_round(a, key) BLOCKWISE(aesdec_epi128, aesdec_si128, a, key)
#define aes_last_inverse_round(a, key) BLOCKWISE(aesdeclast_epi128, aesdeclast_si128, a, key)

#define sha1_schedule_start(a, b) BLOCKWISE(, sha1msg1_epu32, a, b)
#define sha1_schedule_end(a, b) BLOCKWISE(, sha1msg2_epu32, a, b)
#define sha1_add_e(earlier, words) BLOCKWISE(, sha1nexte_epu32, earlier, words)
#define SHA1_ROUNDS(a, words, stage) BLOCKWISE(, sha1rnds4_epu32, a, words, stage)
#define sha1_rounds(a, words, stage) \
    ((stage) == 0 ? SHA1_ROUNDS(a, words, 0) : (stage) == 1 ? SHA1_ROUNDS(a, words, 1) \
     : (stage) == 2 ? SHA1_ROUNDS(a, words, 2) : SHA1_ROUNDS(a, words, 3))
#define sha256_schedule_start(a, b) BLOCKWISE(, sha256msg1_epu32, a, b)
#define sha256_schedule_end(a, b) BLOCKWISE(, sha256msg2_epu32, a, b)
#define sha256_rounds(cdgh, abef, words) BLOCKWISE(, sha256rnds2_epu32, cdgh, abef, (__m128i)(words))
