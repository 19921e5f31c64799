"""Register code: a method's bytecode with the operand stack turned into frame slots.

It is made on the method's first call, holds no addresses, and is the input of every tier. The
operations and their operands are those of opcodes/operations.py.

A frame's slots are the arguments (one each), the other locals, the object that a synchronized
method has locked, one temporary for each level of the operand stack, and a FrameHeader for
callees. Outgoing arguments follow, from `frame_slots` on, and are the callee's first slots.

Inputs are the slots `a`, `b` and `c`; a result goes to the slot `c`; a branch goes to the
operation numbered `c`. An `invoke` or a `multianewarray` has its `b` arguments from the slot `a`
on, and an `invoke` writes the slot `c` even if it has no result. A switch's `k` is the offset of
its table: the number of cases, the default's distance in operations, then each key, in
ascending order, with its distance. Operation 0 is `enter`, and only `loop` and exception
handlers go backwards. Synchronized methods lock and unlock with ordinary operations.
"""

from libc.string cimport strchr

from pyjvm.classfile.format cimport ClassFile, MethodInfo
from pyjvm.system.types cimport i32, i64, u8, u16, u32

cdef extern from "register_code.gen.h" nogil:
    enum:
        # The input, counted from 1, that the operation before has also left in a register. It is
        # only a hint: every result is written to its slot too.
        MODE_ACCUMULATOR = 3
        MODE_CONSTANT = 4  # the last input is `k` itself
        MODE_VARIANT = 7
        MODE_LEADER = 8  # it starts a basic block
        MODE_UNGUARDED = 16  # no handler covers it

    ctypedef struct Step:
        u8 op
        u8 mode
        u16 bci
        i32 a
        i32 b
        i32 c
        i64 k

    # In the order of search. It covers the steps whose `bci` is in its range.
    ctypedef struct Handler:
        u32 start
        u32 end
        u32 target  # a step
        u32 catch_type  # a class constant, or 0 for all

    ctypedef struct RegisterCode:
        u32 size  # of the whole block
        u32 count
        u32 handler_count
        u32 handlers  # the offset of Handler[handler_count]
        u32 exception_slot  # where a handler finds what it caught: the first temporary
        u32 frame_slots
        u32 outgoing_slots  # the most that any call needs
        bint has_subroutines  # `ret` became a switch, so a slot's type may depend on the path
        Step steps[1]

# The method must be verified. The caller frees the result. If it is untrusted, a boolean, byte,
# char or short result is cut to size and locking is checked, which compilers' output never needs.
cdef extern RegisterCode* translate(
    const ClassFile* file, const MethodInfo* method, bint is_untrusted
) noexcept nogil


cdef inline const Handler* handlers_of(const RegisterCode* code) noexcept nogil:
    return <const Handler*>(<const char*>code + code.handlers)


cdef inline const i32* switch_table(const RegisterCode* code, const Step* step) noexcept nogil:
    return <const i32*>(<const char*>code + step.k)


cdef inline bint covers(const Handler* handler, const Step* step) noexcept nogil:
    return not step.mode & MODE_UNGUARDED and handler.start <= step.bci < handler.end


cdef inline int storage_index(char code) noexcept nogil:
    """Where a type_code stands in a family of operations on fields."""
    cdef const char* order = "ZBCSIJFDL"
    return strchr(order, code) - order
