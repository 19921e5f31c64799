"""The dispatch loop."""

from operation_table cimport MODES

from pyjvm.heap.layout cimport Value
from pyjvm.interpreter.register_code cimport MODE_VARIANT
from pyjvm.runtime.model cimport BARRIER, UNLINKED, Instruction, Thread
from pyjvm.system.atomics cimport store_pointer

cdef enum:
    SLOW_HANDLER = -2
    BARRIER_HANDLER = -1

# Runs the frame `fp` from `pc`, and then its callers, until the frame `oldest` has finished: its
# result is then in oldest[0], or an exception is pending. Each newer frame's header must name
# its Code and the linked call that made it. An exception that is already pending is thrown at `pc`.
cdef extern void run_frames(
    Thread* thread, Value* oldest, Value* fp, Instruction* pc
) noexcept nogil
# The addresses of the loop's cases, by variant_of or one of the two numbers above.
cdef extern const void** loop_handlers() noexcept nogil


cdef inline int variant_of(const Instruction* pc) noexcept nogil:
    return pc.op * MODES + (pc.mode & MODE_VARIANT)


cdef inline void choose_handler(Instruction* pc, const void** handlers) noexcept nogil:
    cdef int index = BARRIER_HANDLER if pc.state == BARRIER else variant_of(pc)
    if pc.state == UNLINKED:
        index = SLOW_HANDLER
    store_pointer(&pc.handler, <void*>handlers[index])


cdef inline void assign_handler(Instruction* pc) noexcept nogil:
    """Sets it to suit the instruction's state, operation and mode."""
    choose_handler(pc, loop_handlers())
