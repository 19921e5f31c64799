"""Joins precompiled stubs into native code for a method."""

from pyjvm.runtime.model cimport VM, Code, FrameEntry, Method, Thread
from pyjvm.system.executable cimport CodeSpace
from pyjvm.system.types cimport u32, u64

cdef extern void stubs_start(VM* vm) noexcept nogil
# Stitches the method as it is now linked, and returns its frame entry for the caller to install.
# NULL if there is no executable memory, or the method is too large. Frames on older stubs move
# over by themselves. Never collects or throws.
cdef extern FrameEntry stitch(VM* vm, Code* code) noexcept nogil
# The entry of the newest stubs, or NULL.
cdef extern FrameEntry stitched_entry(Code* code) noexcept nogil
# Where an instruction starts in those, or 0. The index after the last gives their end.
cdef extern u64 stub_address(const Code* code, u32 index) noexcept nogil
# Whose stubs, new or old, hold an address that is being run; or NULL. It takes no lock.
cdef extern Method* stitched_method_at(VM* vm, const void* address) noexcept nogil
# Whether instructions were linked after the last stitching, so that another would be faster.
cdef extern bint is_outdated(Code* code) noexcept nogil
# Where all stubs go.
cdef extern CodeSpace* stub_space(VM* vm) noexcept nogil
# In a forked child.
cdef extern void stubs_after_fork(VM* vm) noexcept nogil
