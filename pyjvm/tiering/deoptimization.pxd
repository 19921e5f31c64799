"""Moves a running method between frames and compiled code, in both directions."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport u32, u64
from pyjvm.tiering.linkage cimport ModuleUnit
from pyjvm.tiering.state cimport Unit

# Rebuilds the frames of an exit and runs them to their end. Gives the method's result.
# `closed_gate` is the slot of the gate that sent the code there, or 0.
cdef extern u64 deoptimize(
    Thread* thread, ModuleUnit* compiled, u32 offset, u64* passed, u32 closed_gate
) noexcept nogil
# OSR: finishes the frame that is under review.
cdef extern void replace_frame(Thread* thread, Value* fp, Unit* unit) noexcept nogil
