"""The type rule of each instruction (JVMS 4.10.1.9)."""

from pyjvm.classfile.verifier.state cimport Verifier

# Applies the instruction at verifier.bci to the frame. True if control may reach the next one.
cdef extern bint check_instruction(Verifier* verifier) noexcept nogil
