/* What the processor can do. A hypervisor makes `cpuid` slow, and __builtin_cpu_supports would
 * run it many times at each start. */
#pragma once
#include "types.h"

typedef struct {
    u32 basic, extended, further; /* ECX of leaf 1; EBX and ECX of leaf 7 */
    int avx_level; /* by the registers that the kernel saves: 2 for 256 bits, 3 for 512 */
} Features;

#if defined(__x86_64__)
#include <cpuid.h>

INLINE Features processor_features(void) {
    enum { AVX_STATE = 0x06, AVX512_STATE = 0xE6 };
    Features features = {0};
    u32 saved = 0, a, b, d;
    __cpuid(1, a, b, features.basic, d);
    __get_cpuid_count(7, 0, &a, &features.extended, &features.further, &d);
    if (features.basic & bit_OSXSAVE) __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & AVX_STATE) == AVX_STATE) features.avx_level = 2;
    if ((saved & AVX512_STATE) == AVX512_STATE) features.avx_level = 3;
    return features;
}
#else
INLINE Features processor_features(void) { return (Features){0}; }
#endif
