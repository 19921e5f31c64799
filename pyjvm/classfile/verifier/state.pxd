"""The verifier's state and memory. A failure jumps back to check_types, which frees it all."""

from libc.setjmp cimport jmp_buf

from pyjvm.classfile.format cimport ClassFile, MethodInfo
from pyjvm.classfile.verifier.interface cimport Hierarchy, Verdict
from pyjvm.system.containers cimport NameTable, Vector
from pyjvm.system.types cimport u8, u32
from pyjvm.system.varargs cimport va_list

# A verification type. Equal types have equal numbers.
ctypedef public u32 Type

cdef enum:
    TOP
    INTEGER
    FLOAT
    LONG  # this and DOUBLE are followed, in a frame, by the next type: their second half
    LONG_HALF
    DOUBLE
    DOUBLE_HALF
    UNINITIALIZED_THIS
    UNINITIALIZED  # plus the index of the `new` instruction
    NULL_TYPE = UNINITIALIZED + 0x10000
    FIRST_NAMED  # plus a place in Verifier.names: a class or an array
    OBJECT = FIRST_NAMED
    THROWABLE

cdef struct Signature:
    Type result  # TOP for void
    u32 slots
    u32 count
    Type parameters[1]

cdef struct TypeFrame:
    Type* locals  # those from local_count on are TOP
    Type* stack
    u32 local_count
    u32 depth
    bint is_this_uninitialized

# Stack map frames share the locals that they have in common, so they need linear space.
cdef struct TypeList:
    const TypeList* rest
    Type last
    u32 count

cdef struct MapFrame:
    const TypeList* locals
    const TypeList* stack
    u32 bci
    bint is_this_uninitialized

cdef struct Place:
    const MapFrame* frame  # or NULL
    bint starts_instruction

cdef struct Verifier:
    const ClassFile* file
    Hierarchy* hierarchy
    Type own_type
    Vector names
    NameTable types  # by name
    char* spelling  # room for any one name
    Type* constant_types  # by constant index; TOP until it is needed
    Signature** signatures  # likewise
    Vector owned

    const MethodInfo* method
    const u8* code
    void* method_memory
    Place* places  # by bytecode index
    u32* handler_versions  # the `version` at which each handler was last checked
    u32 version  # changes whenever the locals or the flag of `frame` may have
    Type result
    u32 bci
    u32 starting_depth  # of the current instruction
    TypeFrame frame
    TypeFrame mapped  # the stack map frame that `frame` is being compared with
    const MapFrame* comparing  # its origin, during the comparison
    bint has_frame  # `frame` is that of `bci`

    Verdict* verdict
    jmp_buf escape

# Zeroed memory, and formatted text, that last until the class is verified.
cdef extern void* verifier_allocate(Verifier* verifier, size_t size) noexcept nogil
cdef extern const char* verifier_text(Verifier* verifier, const char* format, ...) noexcept nogil
cdef extern const char* verifier_format(
    Verifier* verifier, const char* format, va_list arguments
) noexcept nogil
