"""Verification types, and assignability between them (JVMS 4.10.1.2)."""

from pyjvm.classfile.verifier.interface cimport Answer
from pyjvm.classfile.verifier.state cimport (
    DOUBLE, FIRST_NAMED, FLOAT, INTEGER, LONG, NULL_TYPE, TOP, UNINITIALIZED_THIS, Signature, Type,
    Verifier,
)
from pyjvm.system.types cimport u32

cdef extern Type named_type(Verifier* verifier, const char* name) noexcept nogil
# From constants: a class, the text of a field descriptor, and that of a method descriptor.
cdef extern Type class_type(Verifier* verifier, u32 index) noexcept nogil
cdef extern Type field_type(Verifier* verifier, u32 index) noexcept nogil
cdef extern const Signature* method_signature(Verifier* verifier, u32 index) noexcept nogil
cdef extern Type component_type(Verifier* verifier, Type array) noexcept nogil
cdef extern Type array_type(Verifier* verifier, Type component) noexcept nogil
# For two different named types. ANSWER_INTERFACE is a yes that is owed to `target` being one.
cdef extern Answer relate_types(Verifier* verifier, Type source, Type target) noexcept nogil


cdef inline const char* name_of(const Verifier* verifier, Type type) noexcept nogil:
    return <const char*>verifier.names.items[type - FIRST_NAMED]


cdef inline bint is_wide(Type type) noexcept nogil:
    return type == LONG or type == DOUBLE


cdef inline bint is_reference(Type type) noexcept nogil:
    """Initialised or not."""
    return type >= UNINITIALIZED_THIS


cdef inline bint is_array(const Verifier* verifier, Type type) noexcept nogil:
    return type >= FIRST_NAMED and name_of(verifier, type)[0] == c'['


cdef inline u32 dimensions_of(const Verifier* verifier, Type type) noexcept nogil:
    cdef u32 count = 0
    while name_of(verifier, type)[count] == c'[':
        count += 1
    return count


cdef inline Type primitive_type(char code) noexcept nogil:
    """TOP for void."""
    if code == c'J':
        return LONG
    if code == c'D':
        return DOUBLE
    if code == c'F':
        return FLOAT
    return TOP if code == c'V' else INTEGER


cdef inline bint is_assignable(Verifier* verifier, Type source, Type target) noexcept nogil:
    if source == target or target == TOP:
        return True
    if target < FIRST_NAMED or source < NULL_TYPE:
        return False
    return source == NULL_TYPE or relate_types(verifier, source, target) != Answer.ANSWER_NO
