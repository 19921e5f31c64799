"""What all tables of attributes have in common (JVMS 4.7)."""

from pyjvm.classfile.format cimport Annotated, ClassFile
from pyjvm.classfile.reader cimport Parser
from pyjvm.system.types cimport u32

# In the order of KNOWN_ATTRIBUTES, which has the commonest first.
cdef public enum AttributeKind:
    CODE
    LINE_NUMBER_TABLE
    LOCAL_VARIABLE_TABLE
    STACK_MAP_TABLE
    SIGNATURE
    EXCEPTIONS
    ANNOTATIONS
    LOCAL_VARIABLE_TYPE_TABLE
    CONSTANT_VALUE
    METHOD_PARAMETERS
    SOURCE_FILE
    INNER_CLASSES
    NEST_HOST
    NEST_MEMBERS
    BOOTSTRAP_METHODS
    ENCLOSING_METHOD
    DEPRECATED
    SYNTHETIC
    RECORD
    PERMITTED_SUBCLASSES
    ANNOTATION_DEFAULT
    PARAMETER_ANNOTATIONS
    TYPE_ANNOTATIONS
    INVISIBLE_ANNOTATIONS
    INVISIBLE_PARAMETER_ANNOTATIONS
    INVISIBLE_TYPE_ANNOTATIONS
    SOURCE_DEBUG_EXTENSION
    UNKNOWN_ATTRIBUTE  # also one that is newer than the class file's version

cdef public enum Owner:
    OF_CLASS
    OF_FIELD
    OF_METHOD
    OF_CODE
    OF_COMPONENT

# A cursor over one table.
cdef public struct Attributes:
    Owner owner
    u32 remaining
    u32 seen  # a bit for each kind that may appear only once
    AttributeKind kind
    u32 length

cdef extern const char* attribute_name(AttributeKind kind) noexcept nogil
cdef extern AttributeKind attribute_kind(const ClassFile* file, u32 name) noexcept nogil
cdef extern Attributes start_attributes(Parser* parser, Owner owner) noexcept nogil
# Reads a header and leaves the parser at the body, which the caller must consume.
cdef extern bint next_attribute(Parser* parser, Attributes* attributes) noexcept nogil
# Rejects a second attribute of the current kind.
cdef extern void require_single(Parser* parser, Attributes* attributes) noexcept nogil
# Consumes an attribute that is not special to its owner.
cdef extern void parse_common_attribute(
    Parser* parser, Attributes* attributes, Annotated* annotated
) noexcept nogil


cdef inline bint has_seen(const Attributes* attributes, AttributeKind kind) noexcept nogil:
    return attributes.seen >> kind & 1
