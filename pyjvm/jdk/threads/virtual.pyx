"""The natives of virtual threads."""


cdef public bint JVM_IsContinuationsSupported() noexcept nogil:
    return False
