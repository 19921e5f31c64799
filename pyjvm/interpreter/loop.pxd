"""The dispatch loop."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Instruction, Thread

# Runs the frame `fp` from `pc`, and then its callers, until the frame `oldest` has finished: its
# result is then in oldest[0], or an exception is pending. Each newer frame's header must name
# its Code and the linked call that made it. An exception that is already pending is thrown at `pc`.
cdef extern void run_frames(
    Thread* thread, Value* oldest, Value* fp, Instruction* pc
) noexcept nogil
# Sets an instruction's handler to suit its state, operation and mode.
cdef extern void assign_handler(Instruction* pc) noexcept nogil
