"""-XX:HotSpotDetection=sampling: a thread that looks at the others' top frames at intervals."""

from pyjvm.runtime.model cimport VM

# It runs until tiering stops.
cdef extern void ensure_sampler(VM* vm) noexcept nogil
