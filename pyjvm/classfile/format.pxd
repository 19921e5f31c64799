"""A parsed class file: the immutable half of a class.

It is one block of memory that starts with a ClassFile and holds offsets from that start, never
addresses, so that it can be written to a file and mapped. Its format has been checked, so each
constant pool index in it is in range and of the right kind. Text is modified UTF-8, NUL-ended.
"""

from pyjvm.system.types cimport u8, u16, u32, u64

cdef extern from "format.gen.h" nogil:
    enum:
        CONSTANT_UTF8 = 1
        CONSTANT_INTEGER = 3
        CONSTANT_FLOAT = 4
        CONSTANT_LONG = 5
        CONSTANT_DOUBLE = 6
        CONSTANT_CLASS = 7
        CONSTANT_STRING = 8
        CONSTANT_FIELD = 9
        CONSTANT_METHOD = 10
        CONSTANT_INTERFACE_METHOD = 11
        CONSTANT_NAME_AND_TYPE = 12
        CONSTANT_METHOD_HANDLE = 15
        CONSTANT_METHOD_TYPE = 16
        CONSTANT_DYNAMIC = 17
        CONSTANT_INVOKE_DYNAMIC = 18
        CONSTANT_MODULE = 19
        CONSTANT_PACKAGE = 20

    enum:
        ACC_PUBLIC = 0x1
        ACC_PRIVATE = 0x2
        ACC_PROTECTED = 0x4
        ACC_STATIC = 0x8
        ACC_FINAL = 0x10
        ACC_SUPER = 0x20
        ACC_SYNCHRONIZED = 0x20
        ACC_VOLATILE = 0x40
        ACC_BRIDGE = 0x40
        ACC_TRANSIENT = 0x80
        ACC_VARARGS = 0x80
        ACC_NATIVE = 0x100
        ACC_INTERFACE = 0x200
        ACC_ABSTRACT = 0x400
        ACC_STRICT = 0x800
        ACC_SYNTHETIC = 0x1000
        ACC_ANNOTATION = 0x2000
        ACC_ENUM = 0x4000
        ACC_MODULE = 0x8000

    # The JDK's annotations for the VM. They count only in classes that the VM trusts.
    enum:
        MARK_CALLER_SENSITIVE = 0x1
        MARK_HIDDEN = 0x2
        MARK_FORCE_INLINE = 0x4
        MARK_DONT_INLINE = 0x8
        MARK_STABLE = 0x10
        MARK_LAMBDA_FORM = 0x20  # @LambdaForm.Compiled
        MARK_CHANGES_CURRENT_THREAD = 0x40
        MARK_RESERVED_STACK = 0x80
        MARK_SCOPED = 0x100

    enum:
        TEXT_HASH_MASK = 0xFFFFFF

    # The body of an attribute as the class file has it (big-endian). Offset 0: it is absent.
    ctypedef struct Span:
        u32 offset
        u32 length

    ctypedef struct Constant:
        u8 tag  # 0 for entry 0, and for the one after a long or a double
        u8 hash_top  # a text has its hash in this and in `first`
        u16 first  # the indexes in the class file's order; a method handle's kind comes first
        u32 second  # for a text or a number, its offset

    # What classes, fields, methods and record components all may have.
    ctypedef struct Annotated:
        u16 signature  # a text constant, or 0
        Span annotations
        Span type_annotations

    ctypedef struct FieldInfo:
        u16 access
        u16 marks
        u16 name
        u16 descriptor
        u16 constant_value  # or 0
        Annotated annotated

    ctypedef struct HandlerInfo:
        u16 start
        u16 end
        u16 target
        u16 catch_type

    ctypedef struct MethodInfo:
        u16 access
        u16 marks
        u16 name
        u16 descriptor
        u16 max_stack
        u16 max_locals
        u16 handler_count
        u32 handlers  # offset of HandlerInfo[handler_count]
        Span code  # the bytecode alone
        Span code_attributes  # from the Code attribute's attributes_count on
        Span stack_map
        Span exceptions
        Span parameters
        Span parameter_annotations
        Span annotation_default
        Annotated annotated

    ctypedef struct ComponentInfo:
        u16 name
        u16 descriptor
        Annotated annotated

    ctypedef struct ClassFile:
        u32 size  # of the whole block
        Span bytes  # the class file, but that each text has moved back by a byte, for its NUL
        u64 digest[2]  # of the class file as it was given
        u16 major
        u16 minor
        u16 access
        u16 this_class
        u16 super_class
        u16 source_file  # a text constant, or 0
        u16 nest_host  # a class constant, or 0
        u16 constant_count
        u16 resolvable_count  # the constants from this one on are all texts
        u16 interface_count
        u16 field_count
        u16 method_count
        u16 component_count
        u16 bootstrap_count
        bint is_record  # it has a Record attribute
        u32 constants  # offset of Constant[constant_count]
        u32 interfaces  # offset of u16[interface_count]
        u32 fields  # offset of FieldInfo[field_count]
        u32 methods  # offset of MethodInfo[method_count]
        u32 components  # offset of ComponentInfo[component_count]
        u32 bootstraps  # offset of u32[bootstrap_count]: where each bootstrap method entry is
        Span inner_classes
        Span enclosing_method
        Span nest_members
        Span permitted_subclasses
        Annotated annotated


cdef inline const u8* file_at(const ClassFile* file, u32 offset) noexcept nogil:
    return <const u8*>file + offset


cdef inline u16 read_u16(const u8* data) noexcept nogil:
    return data[0] << 8 | data[1]


cdef inline u32 read_u32(const u8* data) noexcept nogil:
    return <u32>read_u16(data) << 16 | read_u16(data + 2)


cdef inline const Constant* constant_at(const ClassFile* file, u32 index) noexcept nogil:
    return <const Constant*>file_at(file, file.constants) + index


cdef inline const char* text_at(const ClassFile* file, u32 index) noexcept nogil:
    return <const char*>file_at(file, constant_at(file, index).second)


cdef inline u32 text_hash_at(const ClassFile* file, u32 index) noexcept nogil:
    """Its text_hash, cut to TEXT_HASH_MASK."""
    return <u32>constant_at(file, index).hash_top << 16 | constant_at(file, index).first


cdef inline u64 number_bits(const ClassFile* file, const Constant* number) noexcept nogil:
    cdef const u8* data = file_at(file, number.second)
    if number.tag == CONSTANT_LONG or number.tag == CONSTANT_DOUBLE:
        return <u64>read_u32(data) << 32 | read_u32(data + 4)
    return read_u32(data)


cdef inline const char* class_name_at(const ClassFile* file, u32 index) noexcept nogil:
    return text_at(file, constant_at(file, index).first)


cdef inline const char* member_name_at(const ClassFile* file, u32 index) noexcept nogil:
    """The name in a field, method, dynamic or invokedynamic constant."""
    return text_at(file, constant_at(file, constant_at(file, index).second).first)


cdef inline const char* member_descriptor_at(const ClassFile* file, u32 index) noexcept nogil:
    return text_at(file, constant_at(file, constant_at(file, index).second).second)


cdef inline const FieldInfo* field_info_at(const ClassFile* file, u32 index) noexcept nogil:
    return <const FieldInfo*>file_at(file, file.fields) + index


cdef inline const MethodInfo* method_info_at(const ClassFile* file, u32 index) noexcept nogil:
    return <const MethodInfo*>file_at(file, file.methods) + index


cdef inline const char* skip_type(const char* descriptor) noexcept nogil:
    """What follows the first type of a well-formed descriptor."""
    while descriptor[0] == c'[':
        descriptor += 1
    if descriptor[0] == c'L':
        while descriptor[0] != c';':
            descriptor += 1
    return descriptor + 1


cdef inline char type_code(const char* descriptor) noexcept nogil:
    """One of ZBCSIJFDV, or L for any reference."""
    return c'L' if descriptor[0] == c'[' else descriptor[0]


cdef inline const char* result_type(const char* descriptor) noexcept nogil:
    """The result of a method descriptor. A class name may hold a parenthesis."""
    descriptor += 1
    while descriptor[0] != c')':
        descriptor = skip_type(descriptor)
    return descriptor + 1
