"""Reading what java.lang.invoke is asked to link: bootstrap methods, handles and types."""

from bytecodes cimport BC_INVOKEINTERFACE, BC_INVOKESPECIAL, BC_INVOKESTATIC, BC_INVOKEVIRTUAL

from pyjvm.classfile.format cimport ClassFile, constant_at, file_at, read_u16
from pyjvm.runtime.access cimport check_class_access
from pyjvm.runtime.classes cimport load_type
from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.types cimport u8, u32

# The kinds of method handle (JVMS 5.4.3.5).
cdef enum:
    REF_GET_FIELD = 1
    REF_GET_STATIC
    REF_PUT_FIELD
    REF_PUT_STATIC
    REF_INVOKE_VIRTUAL
    REF_INVOKE_STATIC
    REF_INVOKE_SPECIAL
    REF_NEW_INVOKE_SPECIAL
    REF_INVOKE_INTERFACE

# An entry of the BootstrapMethods attribute.
cdef struct Bootstrap:
    u32 handle  # a constant's index
    u32 argument_count
    const u8* arguments


cdef inline Bootstrap bootstrap_of(const ClassFile* file, u32 index) noexcept nogil:
    """For a dynamic or an invokedynamic constant."""
    cdef const u32* offsets = <const u32*>file_at(file, file.bootstraps)
    cdef const u8* entry = file_at(file, offsets[constant_at(file, index).first])
    cdef Bootstrap bootstrap
    bootstrap.handle = read_u16(entry)
    bootstrap.argument_count = read_u16(entry + 2)
    bootstrap.arguments = entry + 4
    return bootstrap


cdef inline u32 static_argument(const Bootstrap* bootstrap, u32 position) noexcept nogil:
    """A constant's index; 0 past the last argument."""
    if position >= bootstrap.argument_count:
        return 0
    return read_u16(bootstrap.arguments + 2 * position)


cdef inline int invocation_of(int kind) noexcept nogil:
    """The bytecode that a method handle of this kind behaves like."""
    if kind == REF_INVOKE_VIRTUAL:
        return BC_INVOKEVIRTUAL
    if kind == REF_INVOKE_STATIC:
        return BC_INVOKESTATIC
    return BC_INVOKEINTERFACE if kind == REF_INVOKE_INTERFACE else BC_INVOKESPECIAL


cdef inline Class* resolve_type(Thread* thread, Class* user, const char* descriptor) noexcept nogil:
    """The first type of a descriptor, if `user` may access it. Else NULL, with an exception."""
    cdef Class* cls = load_type(thread, user.loader, descriptor)
    if cls == NULL or cls.primitive or check_class_access(thread, user, cls):
        return cls
    return NULL
