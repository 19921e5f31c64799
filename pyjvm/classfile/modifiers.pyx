"""The legal combinations of access flags, which are laxer in older class files."""

from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_ANNOTATION, ACC_BRIDGE, ACC_ENUM, ACC_FINAL, ACC_INTERFACE, ACC_MODULE,
    ACC_NATIVE, ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC, ACC_STRICT, ACC_SUPER,
    ACC_SYNCHRONIZED, ACC_SYNTHETIC, ACC_TRANSIENT, ACC_VARARGS, ACC_VOLATILE,
)
from pyjvm.classfile.reader cimport parsed_name, reject_class, reject_format, reject_with
from pyjvm.classfile.versions cimport JAVA_5, JAVA_6, JAVA_7, JAVA_8, JAVA_9, JAVA_17


cdef inline u16 member_flags() noexcept nogil:
    return ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC


cdef inline bint has_all(u16 access, u16 flags) noexcept nogil:
    return access & flags == flags


cdef bint has_one_visibility(u16 access) noexcept nogil:
    cdef u16 visibility = access & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)
    return visibility & (visibility - 1) == 0


cdef inline u16 since(Parser* parser, int major, u16 flags) noexcept nogil:
    return flags if parser.file.major >= major else 0


cdef inline u16 strict_flag(Parser* parser) noexcept nogil:
    return ACC_STRICT if parser.file.major < JAVA_17 else 0


cdef bint is_legal_class(Parser* parser, u16 access) noexcept nogil:
    if has_all(access, ACC_ABSTRACT | ACC_FINAL):
        return False
    if access & ACC_INTERFACE:
        return access & ACC_ABSTRACT and not access & since(parser, JAVA_5, ACC_SUPER | ACC_ENUM)
    return not access & since(parser, JAVA_5, ACC_ANNOTATION)


cdef public u16 checked_class_access(Parser* parser, u16 access, bint is_inner) noexcept nogil:
    if access & since(parser, JAVA_9, ACC_MODULE):
        reject_with(
            parser, "java/lang/NoClassDefFoundError",
            "%s is not a class because access_flag ACC_MODULE is set", parsed_name(parser),
        )
    access &= member_flags() | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_ANNOTATION | ACC_ENUM
    if not is_inner:
        access &= ~(ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC)
    if access & ACC_INTERFACE and parser.file.major < JAVA_6:
        access |= ACC_ABSTRACT
    if parser.checks and not is_legal_class(parser, access):
        reject_class(
            parser, "Illegal class modifiers in class %s: 0x%X", parsed_name(parser), access
        )
    return access


cdef bint is_legal_field(Parser* parser, u16 access) noexcept nogil:
    if not has_one_visibility(access) or has_all(access, ACC_FINAL | ACC_VOLATILE):
        return False
    return not parser.file.access & ACC_INTERFACE or (
        has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL)
        and not access & (ACC_TRANSIENT | since(parser, JAVA_5, ACC_ENUM))
    )


cdef public u16 checked_field_access(Parser* parser, u16 access) noexcept nogil:
    access &= member_flags() | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM
    if parser.checks and not is_legal_field(parser, access):
        reject_class(
            parser, "Illegal field modifiers in class %s: 0x%X", parsed_name(parser), access
        )
    return access


cdef bint is_legal_interface_method(Parser* parser, u16 access) noexcept nogil:
    cdef u16 forbidden = ACC_FINAL | ACC_NATIVE
    forbidden |= since(parser, JAVA_5, ACC_PROTECTED | ACC_SYNCHRONIZED)
    if access & ACC_ABSTRACT:
        forbidden |= ACC_STATIC | since(parser, JAVA_5, ACC_PRIVATE | strict_flag(parser))
    if access & forbidden:
        return False
    if parser.file.major < JAVA_8:
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT)
    return access & (ACC_PUBLIC | ACC_PRIVATE) and has_one_visibility(access)


cdef bint is_legal_method(Parser* parser, u16 access, const char* name) noexcept nogil:
    if parser.file.access & ACC_INTERFACE:
        return is_legal_interface_method(parser, access)
    cdef u16 forbidden = 0
    if name[0] == c'<':
        forbidden = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT
        forbidden |= since(parser, JAVA_5, ACC_BRIDGE)
    elif access & ACC_ABSTRACT:
        forbidden = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC
        forbidden |= since(parser, JAVA_5, ACC_SYNCHRONIZED | strict_flag(parser))
    return has_one_visibility(access) and not access & forbidden


cdef public u16 checked_method_access(Parser* parser, u16 access, const char* name) noexcept nogil:
    if name[0] == c'<' and strcmp(name, "<clinit>") == 0:
        if parser.file.major < JAVA_7:
            return ACC_STATIC
        if not access & ACC_STATIC:
            reject_format(parser, "Method <clinit> is not static")
        return access & (ACC_STATIC | strict_flag(parser))
    if parser.checks and not is_legal_method(parser, access, name):
        reject_class(
            parser, "Method %s in class %s has illegal modifiers: 0x%X",
            name, parsed_name(parser), access,
        )
    return access & (
        member_flags() | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT
        | ACC_STRICT
    )
