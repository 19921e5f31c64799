"""The type rule of each instruction (JVMS 4.10.1.9)."""

from bytecodes cimport BC_ALOAD, BC_ASTORE, BC_IINC, BC_ILOAD, BC_ISTORE

from pyjvm.classfile.verifier.state cimport Verifier
from pyjvm.system.types cimport u8

# Applies the instruction at verifier.bci to the frame. True if control may reach the next one.
cdef extern bint check_instruction(Verifier* verifier) noexcept nogil


cdef inline bint has_variable_operand(u8 bytecode) noexcept nogil:
    return (
        BC_ILOAD <= bytecode <= BC_ALOAD or BC_ISTORE <= bytecode <= BC_ASTORE
        or bytecode == BC_IINC
    )
