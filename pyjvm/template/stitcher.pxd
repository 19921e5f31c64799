"""Joins precompiled stubs into native code for a method."""

from pyjvm.runtime.model cimport VM, Code, FrameEntry, Thread
from pyjvm.system.executable cimport CodeSpace

cdef extern void stubs_start(VM* vm) noexcept nogil
# Stitches the method as it is now linked, and returns its frame entry for the caller to install.
# NULL if there is no executable memory, or the method is too large. Frames on older stubs move
# over by themselves. Never collects or throws.
cdef extern FrameEntry stitch(VM* vm, Code* code) noexcept nogil
# The entry of the newest stubs, or NULL.
cdef extern FrameEntry stitched_entry(Code* code) noexcept nogil
# Whether instructions were linked after the last stitching, so that another would be faster.
cdef extern bint is_outdated(Code* code) noexcept nogil
# Where all stubs go.
cdef extern CodeSpace* stub_space(VM* vm) noexcept nogil
# In a forked child.
cdef extern void stubs_after_fork(VM* vm) noexcept nogil
