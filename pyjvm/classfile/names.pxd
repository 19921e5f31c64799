"""The grammar of text, names and descriptors (JVMS 4.2, 4.3, 4.4.7). Each check may reject."""

from pyjvm.classfile.reader cimport Parser
from pyjvm.system.types cimport u8, u32

cdef enum:
    MAX_ARGUMENT_SLOTS = 255
    MAX_DIMENSIONS = 255

cdef extern void check_text(Parser* parser, const u8* text, u32 length) noexcept nogil
cdef extern void check_class_name(Parser* parser, const char* name) noexcept nogil
cdef extern void check_field_name(Parser* parser, const char* name) noexcept nogil
cdef extern void check_method_name(Parser* parser, const char* name) noexcept nogil
# The name is for the message.
cdef extern void check_field_descriptor(
    Parser* parser, const char* name, const char* descriptor
) noexcept nogil
# Returns the number of local variables that the parameters take.
cdef extern u32 check_method_descriptor(
    Parser* parser, const char* name, const char* descriptor
) noexcept nogil
cdef extern void reject_descriptor(
    Parser* parser, const char* kind, const char* name, const char* descriptor
) noexcept nogil
