/* A sum of products of 64-bit limbs, in three limbs. See big_integers.pyx. */
#pragma once
#include "types.h"

typedef struct { u64 low, middle, high; } Column;

INLINE void add_to_column(Column *sum, u64 low, u64 middle, u64 high) {
#if defined(__x86_64__)
    /* Compilers do not keep the carry in its flag. */
    __asm__("add %3, %0; adc %4, %1; adc %5, %2"
            : "+&r"(sum->low), "+&r"(sum->middle), "+r"(sum->high)
            : "r"(low), "re"(middle), "re"(high) : "cc");
#else
    unsigned __int128 term = (unsigned __int128)middle << 64 | low;
    unsigned __int128 total = ((unsigned __int128)sum->middle << 64 | sum->low) + term;
    *sum = (Column){total, total >> 64, sum->high + high + (total < term)};
#endif
}
