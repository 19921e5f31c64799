"""The major versions of the class file format at which its rules changed."""

cdef enum:
    JAVA_1 = 45
    JAVA_1_4 = 48
    JAVA_5 = 49
    JAVA_6 = 50
    JAVA_7 = 51
    JAVA_8 = 52
    JAVA_9 = 53
    JAVA_11 = 55
    JAVA_12 = 56
    JAVA_16 = 60
    JAVA_17 = 61
    NEWEST_MAJOR = 69
    PREVIEW_MINOR = 0xFFFF
