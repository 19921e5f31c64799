"""The outline of a class file (JVMS 4.1). Errors and their order follow HotSpot's."""

from libc.setjmp cimport setjmp
from libc.stdlib cimport free
from libc.string cimport memcpy, memset, strcmp

from pyjvm.cache.digest cimport Digest, digest_of
from pyjvm.classfile.class_attributes cimport parse_class_attributes
from pyjvm.classfile.constants cimport parse_constant_pool
from pyjvm.classfile.format cimport ACC_INTERFACE, CONSTANT_CLASS, class_name_at
from pyjvm.classfile.members cimport parse_fields, parse_interfaces, parse_methods
from pyjvm.classfile.modifiers cimport checked_class_access
from pyjvm.classfile.reader cimport (
    Parser, block_at, expect_bytes, next_index, next_u16, next_u32, parsed_name, reject_class,
    reject_format, reject_with, require_tag, reserve_space,
)
from pyjvm.classfile.versions cimport JAVA_1, JAVA_12, NEWEST_MAJOR, PREVIEW_MINOR
from pyjvm.system.memory cimport reallocate
from pyjvm.system.types cimport u16

cdef enum:
    MAX_FILE_SIZE = 1 << 30  # so that offsets in the block fit in 32 bits
    USUAL_GROWTH = 3  # a block rarely needs more than this many times the class file's size


cdef void check_version(Parser* parser, bint allows_preview) noexcept nogil:
    cdef u16 major = parser.file.major, minor = parser.file.minor
    cdef const char* format = NULL
    if major < JAVA_1:
        format = "%s (class file version %u.%u) was compiled with an invalid major version"
    elif major > NEWEST_MAJOR:
        format = (
            "%s has been compiled by a more recent version of the Java Runtime (class file "
            "version %u.%u), this version of the Java Runtime only recognizes class file versions "
            "up to %u.0"
        )
    elif major < JAVA_12 or minor == 0:
        return
    elif minor != PREVIEW_MINOR:
        format = "%s (class file version %u.%u) was compiled with an invalid non-zero minor version"
    elif major != NEWEST_MAJOR:
        format = (
            "%s (class file version %u.%u) was compiled with preview features that are "
            "unsupported. This version of the Java Runtime only recognizes preview features for "
            "class file version %u.65535"
        )
    elif allows_preview:
        return
    else:
        format = (
            "Preview features are not enabled for %s (class file version %u.%u). "
            "Try running with '--enable-preview'"
        )
    reject_with(
        parser, "java/lang/UnsupportedClassVersionError", format,
        parsed_name(parser), major, minor, <int>NEWEST_MAJOR,
    )


cdef void parse_header(Parser* parser, bint allows_preview) noexcept nogil:
    expect_bytes(parser, 8)
    cdef u32 magic = next_u32(parser)
    if magic != 0xCAFEBABEU:
        reject_format(parser, "Incompatible magic value %u", magic)
    parser.file.minor = next_u16(parser)
    parser.file.major = next_u16(parser)
    check_version(parser, allows_preview)


cdef void parse_identity(Parser* parser) noexcept nogil:
    cdef ClassFile* file = parser.file
    expect_bytes(parser, 8)
    file.access = checked_class_access(parser, next_u16(parser), False)
    if parser.module_tag:
        reject_format(parser, "Unknown constant tag %u", parser.module_tag)
    file.this_class = next_index(
        parser, CONSTANT_CLASS, "Invalid this class index %u in constant pool"
    )
    if class_name_at(file, file.this_class)[0] == c'[':
        reject_format(parser, "Bad class name")
    parser.is_named = True
    file.super_class = next_u16(parser)
    if file.super_class or strcmp(parsed_name(parser), "java/lang/Object"):
        require_tag(parser, file.super_class, CONSTANT_CLASS, "Invalid superclass index %u")
        if class_name_at(file, file.super_class)[0] == c'[':
            reject_format(parser, "Bad superclass name")


cdef void check_supertypes(Parser* parser) noexcept nogil:
    cdef const ClassFile* file = parser.file
    if file.super_class == 0:
        if file.interface_count:
            reject_format(parser, "java.lang.Object cannot implement an interface")
    elif file.access & ACC_INTERFACE:
        if strcmp(class_name_at(file, file.super_class), "java/lang/Object"):
            reject_format(parser, "Interfaces must have java.lang.Object as superclass")


cdef void start_block(Parser* parser, const u8* data, size_t size) noexcept nogil:
    if size > MAX_FILE_SIZE:
        reject_with(parser, "java/lang/OutOfMemoryError", "Class file of %zu bytes", size)
    parser.capacity = sizeof(ClassFile) + min(USUAL_GROWTH * size, <size_t>MAX_FILE_SIZE)
    parser.file = <ClassFile*>reallocate(NULL, parser.capacity)
    memset(parser.file, 0, sizeof(ClassFile))
    reserve_space(parser, sizeof(ClassFile))
    parser.position = reserve_space(parser, size)
    parser.end = parser.position + size
    parser.file.bytes.offset = parser.position
    parser.file.bytes.length = size
    memcpy(block_at(parser, parser.position), data, size)
    cdef Digest digest = digest_of(Digest(0, 0), data, size)
    parser.file.digest[0], parser.file.digest[1] = digest.low, digest.high


cdef bint try_parsing(Parser* parser, const u8* data, size_t size, int flags) noexcept nogil:
    if setjmp(parser.escape):
        return False
    start_block(parser, data, size)
    parse_header(parser, flags & PARSE_PREVIEW)
    parse_constant_pool(parser)
    parse_identity(parser)
    parse_interfaces(parser)
    parse_fields(parser)
    parse_methods(parser)
    parse_class_attributes(parser)
    if parser.position != parser.end:
        reject_class(parser, "Extra bytes at the end of class file %s", parsed_name(parser))
    check_supertypes(parser)
    return True


cdef public ClassFile* parse_class(
    const u8* data, size_t size, const char* name, int flags, Rejection* rejection
) noexcept nogil:
    cdef Parser parser
    memset(&parser, 0, sizeof(parser))
    parser.checks = not flags & PARSE_TRUSTED
    parser.given_name = name
    parser.rejection = rejection
    cdef bint is_parsed = try_parsing(&parser, data, size, flags)
    free(parser.tallies)
    if is_parsed:
        return <ClassFile*>reallocate(parser.file, parser.file.size)
    free(parser.file)
    return NULL
