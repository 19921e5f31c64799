"""Which tier and which method own a machine address, or a frame. Nothing here allocates."""

from pyjvm.runtime.frames cimport FrameCursor
from pyjvm.runtime.model cimport VM, Method

cdef public enum Tier:
    TIER_NATIVE  # the VM's own functions, or a library's
    TIER_LOOP
    TIER_STUBS
    TIER_COMPILED

cdef public struct Place:
    Tier tier
    Method* method  # of stubs or of a compiled unit, where that can be told
    const char* file  # the shared object, if the address is in one
    size_t offset  # in that

cdef extern Place place_of(VM* vm, const void* address) noexcept nogil
# The loop and the stubs share their frames, so this gives what a new frame there would use.
cdef extern Tier tier_of_frame(const FrameCursor* cursor) noexcept nogil
# "native", "loop", "stubs", "c1" or "c2".
cdef extern const char* tier_name(VM* vm, Tier tier) noexcept nogil
