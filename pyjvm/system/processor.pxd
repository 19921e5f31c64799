"""What code built for this processor may rely on."""

from pyjvm.system.types cimport u64

cdef extern from * nogil:
    """
    #if defined(__x86_64__)
    #include <cpuid.h>
    static void read_processor_features(u64 features[4]) {
        static const unsigned leaves[4][2] = {{1, 0}, {7, 0}, {7, 1}, {0x80000001, 0}};
        for (int i = 0; i < 4; i++) {
            unsigned a = 0, b = 0, c = 0, d = 0;
            __get_cpuid_count(leaves[i][0], leaves[i][1], &a, &b, &c, &d);
            /* In leaf 1, b says which core this is. */
            features[i] = (u64)(i ? a ^ b : a) << 32 | (c ^ d << 1);
        }
    }
    #else
    #include <sys/auxv.h>
    static void read_processor_features(u64 features[4]) {
        features[0] = getauxval(AT_HWCAP);
        features[1] = getauxval(AT_HWCAP2);
        features[2] = features[3] = 0;
    }
    #endif
    """
    # Processors that give the same four words run the same instructions.
    void read_processor_features(u64* features)
