"""Parsing the Code attribute (JVMS 4.7.3)."""

from pyjvm.classfile.format cimport MethodInfo
from pyjvm.classfile.reader cimport Parser
from pyjvm.system.types cimport u32

cdef enum:
    MAX_CODE_LENGTH = 65535

cdef extern void parse_code(
    Parser* parser, MethodInfo* method, u32 length, u32 argument_slots
) noexcept nogil
