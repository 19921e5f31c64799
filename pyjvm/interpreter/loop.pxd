"""The dispatch loop."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Instruction, Thread

# Runs the frame `fp` from `pc`, and then its callers, until the frame `oldest` has finished: its
# result is then in oldest[0], or an exception is pending. Each newer frame's header must name
# its Code and the linked call that made it. An exception that is already pending is thrown at `pc`.
cdef extern void run_frames(Thread* thread, Value* oldest, Value* fp, Instruction* pc) noexcept nogil
# The address of each variant's case, by variant_of.
cdef extern void** loop_handlers() noexcept nogil
