"""Where control can go from a step of register code, exceptions aside."""

from operation_table cimport (
    KIND_BRANCH, KIND_RETURN, KIND_SWITCH, OPERATIONS, OP_athrow, OP_goto, OP_loop,
)

from pyjvm.interpreter.register_code cimport RegisterCode, Step, switch_table
from pyjvm.system.types cimport i32, u32


cdef inline i32 successor_count(const RegisterCode* code, u32 index) noexcept nogil:
    cdef const Step* step = &code.steps[index]
    cdef int kind = OPERATIONS[step.op].kind
    if kind == KIND_SWITCH:
        return switch_table(code, step)[0] + 1
    if kind == KIND_BRANCH:
        return 1 if step.op == OP_goto or step.op == OP_loop else 2
    return kind != KIND_RETURN and step.op != OP_athrow


cdef inline u32 successor_of(const RegisterCode* code, u32 index, i32 which) noexcept nogil:
    cdef const Step* step = &code.steps[index]
    cdef int kind = OPERATIONS[step.op].kind
    if kind == KIND_SWITCH:
        return index + switch_table(code, step)[1 + 2 * which]
    return step.c if kind == KIND_BRANCH and which == 0 else index + 1
