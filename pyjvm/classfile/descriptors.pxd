"""How many local variables, or slots of the operand stack, the types of a descriptor take."""

from pyjvm.classfile.format cimport skip_type
from pyjvm.system.types cimport u32


cdef inline u32 type_slots(char code) noexcept nogil:
    return 2 if code == c'J' or code == c'D' else code != c'V'


cdef inline u32 parameter_slots(const char* descriptor) noexcept nogil:
    cdef u32 slots = 0
    descriptor += 1
    while descriptor[0] != c')':
        slots += type_slots(descriptor[0])
        descriptor = skip_type(descriptor)
    return slots
