"""Which instruction pushed each operand: what a helpful NullPointerException describes."""

from pyjvm.classfile.format cimport ClassFile, MethodInfo
from pyjvm.system.types cimport u16, u32, u64

cdef enum:
    UNKNOWN_SOURCE = 0xFFFF
    TRACKED_LOCALS = 64  # those beyond count as written

# The state before an instruction. A long or a double has two slots.
cdef struct Operands:
    u64 written_locals
    u32 depth
    u16 sources[1]  # bytecode indexes, from the bottom of the stack

# For each bytecode index, its state or NULL. It stops once it has reached `goal`.
cdef extern Operands** trace_operands(
    const ClassFile* file, const MethodInfo* method, u32 goal
) noexcept nogil
cdef extern void release_operands(Operands** states, const MethodInfo* method) noexcept nogil
