"""Where control may go from the current instruction, and whether the stack map there agrees."""

from pyjvm.classfile.verifier.state cimport MapFrame, Verifier
from pyjvm.system.types cimport i32

# Makes the frame current. `is_reached` says that the previous instruction falls into it.
cdef extern void enter_map_frame(
    Verifier* verifier, const MapFrame* frame, bint is_reached
) noexcept nogil
cdef extern void check_branch(Verifier* verifier, i32 offset) noexcept nogil
cdef extern void check_switch(Verifier* verifier) noexcept nogil
# `is_this_uninitialized` can add that flag to the current frame's.
cdef extern void check_handlers(Verifier* verifier, bint is_this_uninitialized) noexcept nogil
