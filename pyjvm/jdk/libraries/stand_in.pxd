"""What third-party libraries find when they ask for libjvm.so."""

# Loads it, unless the process has a libjvm.so already.
cdef extern void provide_libjvm() noexcept nogil
