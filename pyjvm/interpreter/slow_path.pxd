"""All that an instruction leaves to the runtime, whether it runs in the loop or as a stub."""

from pyjvm.heap.layout cimport Value
from pyjvm.interpreter.register_code cimport MODE_ACCUMULATOR
from pyjvm.runtime.model cimport Instruction, Thread
from pyjvm.system.types cimport i32, i64, u64

# Throws what is pending, links the instruction, or deals with its fault. Returns where the frame
# goes on, or NULL if it has finished: with a result in fp[0], or with an exception pending.
cdef extern Instruction* take_slow_path(Thread* thread, Value* fp, Instruction* pc) noexcept nogil


cdef inline Value* slot(Value* fp, i64 offset) noexcept nogil:
    return <Value*>(<char*>fp + offset)


cdef inline u64 accumulator_for(Value* fp, const Instruction* pc) noexcept nogil:
    """What the accumulator must hold when a frame is resumed at `pc`."""
    cdef int operand = pc.mode & MODE_ACCUMULATOR
    cdef const i32* operands = &pc.a
    return slot(fp, operands[operand - 1]).bits if operand else 0
