"""Writes the steps of register code while simulating the operand stack.

An entry of the stack is a constant, or names the slot that holds its value: a local, its own
temporary, or after a dup that of an entry below it. Nothing is copied until it has to be.
"""

from pyjvm.interpreter.register_code cimport Step
from pyjvm.system.types cimport i32, i64, u32

cdef enum:
    IN_CONSTANT = -1

cdef public struct Operand:
    char type  # I, J, F, D or L
    i32 slot  # or IN_CONSTANT
    i64 bits

cdef struct StepWriter:
    Step* steps
    u32 count
    u32 capacity
    Operand* stack
    int depth
    int max_depth
    i32 temporaries  # the slot for the bottom of the stack
    u32 bci  # of the steps being written
    int mode  # flags for the next step
    i32 last_result  # the slot that the last step of this block wrote, or -1
    bint last_is_real  # that result is in the floating-point accumulator

# The pointer is good until the next step is written.
cdef extern Step* write_step(StepWriter* writer, int op, i64 k) noexcept nogil
# Takes the operation's inputs off the stack, and pushes its result.
cdef extern Step* write_operation(StepWriter* writer, int op, i64 k) noexcept nogil
# Gives the last step a result, in a new entry of the stack.
cdef extern void push_result(StepWriter* writer, char type) noexcept nogil
cdef extern void push_operand(StepWriter* writer, char type, i32 slot, i64 bits) noexcept nogil
cdef extern Operand pop_operand(StepWriter* writer) noexcept nogil
# Pops an entry into a local.
cdef extern void pop_to_local(StepWriter* writer, i32 slot) noexcept nogil
# Pops `count` entries into the slots from `first` on.
cdef extern void pop_to_outgoing(StepWriter* writer, int count, i32 first) noexcept nogil
# Puts all entries but the top `kept` in their own temporaries, as every jump needs them.
cdef extern void settle_stack(StepWriter* writer, int kept) noexcept nogil
# How many entries, under the top `skipped`, fill that many of the JVM's stack words.
cdef extern int entries_in(StepWriter* writer, int skipped, int words) noexcept nogil
# Copies the top `count` entries to below the `skipped` under them.
cdef extern void duplicate_entries(StepWriter* writer, int count, int skipped) noexcept nogil
cdef extern void start_block(StepWriter* writer) noexcept nogil


cdef inline int type_index(char type) noexcept nogil:
    """Where a type stands in a family such as the moves."""
    return 0 if type == c'I' else 1 if type == c'J' else 2 if type == c'F' else 3 + (type == c'L')
