"""Access flags (JVMS 4.1, 4.5, 4.6). Each function checks them, and gives those that count."""

from pyjvm.classfile.reader cimport Parser
from pyjvm.system.types cimport u16

cdef extern u16 checked_class_access(Parser* parser, u16 access, bint is_inner) noexcept nogil
cdef extern u16 checked_field_access(Parser* parser, u16 access) noexcept nogil
cdef extern u16 checked_method_access(Parser* parser, u16 access, const char* name) noexcept nogil
