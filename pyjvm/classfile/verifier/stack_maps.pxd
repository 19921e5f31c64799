"""Decoding the StackMapTable attribute (JVMS 4.7.4)."""

from pyjvm.classfile.format cimport MethodInfo
from pyjvm.classfile.verifier.state cimport Verifier

# The bytes of zeroed memory that decode_stack_map needs.
cdef extern size_t stack_map_space(const MethodInfo* method) noexcept nogil
# Puts each frame in its Place. verifier.frame must be the method's first.
cdef extern void decode_stack_map(Verifier* verifier, void* space) noexcept nogil
