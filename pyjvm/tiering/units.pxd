"""Links cached variants, and puts methods on and off their compiled code."""

from pyjvm.runtime.model cimport VM, FrameEntry, Method, Thread
from pyjvm.system.types cimport u32
from pyjvm.tiering.state cimport Unit

# Links the variant that suits the profile best, if any can be linked, and installs it unless it
# is for OSR. `is_fresh` says that the compiler has just added one. May collect.
cdef extern Unit* link_cached(
    Thread* thread, Method* method, u32 osr_step, bint is_fresh
) noexcept nogil
cdef extern Unit* osr_unit(const Method* method, u32 osr_step) noexcept nogil
# Whether the program has since done what the unit has no code for.
cdef extern bint is_stale(VM* vm, const Unit* unit) noexcept nogil
# Frames that are running it go on: all that it assumes is checked where it is used.
cdef extern void retire_unit(VM* vm, Unit* unit) noexcept nogil
# Makes it the method's entry, unless the method has compiled code.
cdef extern void install_stubs(VM* vm, Method* method, FrameEntry entry) noexcept nogil
# For an UnloadHook.
cdef extern void forget_unloaded_units(VM* vm) noexcept nogil
