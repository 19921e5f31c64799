"""What code built for this processor may rely on."""

cdef extern from * nogil:
    """
    #if defined(__x86_64__)
    #include <sys/platform/x86.h>
    #define HAS(feature) x86_cpu_active(x86_cpu_##feature)
    static int processor_level(void) {
        if (!(HAS(CMPXCHG16B) && HAS(POPCNT) && HAS(SSSE3) && HAS(SSE4_1) && HAS(SSE4_2))) return 0;
        if (!(HAS(AVX2) && HAS(BMI1) && HAS(BMI2) && HAS(F16C) && HAS(FMA) && HAS(LZCNT)
              && HAS(MOVBE))) return 1;
        return HAS(AVX512F) && HAS(AVX512BW) && HAS(AVX512CD) && HAS(AVX512DQ) && HAS(AVX512VL)
            ? 3 : 2;
    }
    #undef HAS
    #define ARCHITECTURE "x86-64"
    #else
    #define processor_level() 0
    #define ARCHITECTURE "aarch64"
    #endif
    enum { PROCESSOR_LEVELS = 4 };
    """
    const char* ARCHITECTURE
    enum: PROCESSOR_LEVELS
    # Code for one level runs on all the higher ones. On x86-64 they are its ABI's v1 to v4.
    int processor_level()
