"""The operand stack and the local variables of the current frame. Each function may fail."""

from pyjvm.classfile.verifier.failures cimport fail_code
from pyjvm.classfile.verifier.state cimport Type, Verifier
from pyjvm.classfile.verifier.types cimport is_wide
from pyjvm.system.types cimport LIKELY, UNLIKELY, u32

cdef extern Type pop_slot_slow(Verifier* verifier, Type expected) noexcept nogil
# Any reference, even an uninitialised one.
cdef extern Type pop_reference(Verifier* verifier) noexcept nogil
# Pops whole values that fill one or two slots, and gives those in the stack's order.
cdef extern void pop_any(Verifier* verifier, Type* slots, u32 count) noexcept nogil
# Gives the type of a local variable. `kind` is one of IJFD, or L for any reference.
cdef extern Type read_local(Verifier* verifier, u32 index, char kind) noexcept nogil
cdef extern void write_local(Verifier* verifier, u32 index, Type type) noexcept nogil
cdef extern void initialize_type(Verifier* verifier, Type uninitialized, Type type) noexcept nogil


cdef inline void push_slot(Verifier* verifier, Type type) noexcept nogil:
    if UNLIKELY(verifier.frame.depth >= verifier.method.max_stack):
        fail_code(verifier, "Exceeded max stack size.", "Operand stack overflow")
    verifier.frame.stack[verifier.frame.depth] = type
    verifier.frame.depth += 1


cdef inline void push_type(Verifier* verifier, Type type) noexcept nogil:
    push_slot(verifier, type)
    if is_wide(type):
        push_slot(verifier, type + 1)


cdef inline Type pop_slot(Verifier* verifier, Type expected) noexcept nogil:
    cdef u32 depth = verifier.frame.depth
    if LIKELY(depth and verifier.frame.stack[depth - 1] == expected):
        verifier.frame.depth = depth - 1
        return expected
    return pop_slot_slow(verifier, expected)


cdef inline Type pop_type(Verifier* verifier, Type expected) noexcept nogil:
    """Gives the type that was there, which is assignable to the expected one."""
    if is_wide(expected):
        pop_slot(verifier, expected + 1)
    return pop_slot(verifier, expected)
