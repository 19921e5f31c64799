"""The instructions whose operand is a constant."""

from pyjvm.classfile.verifier.state cimport Verifier

cdef extern void check_load_constant(Verifier* verifier) noexcept nogil
cdef extern void check_field_use(Verifier* verifier) noexcept nogil
cdef extern void check_invocation(Verifier* verifier) noexcept nogil
# new, anewarray, multianewarray, checkcast and instanceof
cdef extern void check_class_use(Verifier* verifier) noexcept nogil
