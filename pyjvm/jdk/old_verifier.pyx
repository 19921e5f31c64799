"""Runs the JDK's libverify, as HotSpot does, and supplies the functions by which it reads a class.

Old jars depend on what exactly that verifier lets through, and on which classes it loads.
It checks each constant's index and kind before it asks about the constant.
"""

from libc.string cimport memcpy, strcmp

from pyjvm.classfile.descriptors cimport parameter_slots
from pyjvm.classfile.format cimport (
    ACC_INTERFACE, ACC_STATIC, HandlerInfo, MethodInfo, class_name_at, constant_at, file_at,
    member_descriptor_at, member_name_at, read_u16,
)
from pyjvm.heap.layout cimport Object
from pyjvm.jdk.jni.environment cimport NativeScope, begin_native, end_native
from pyjvm.jdk.libraries.loading cimport find_symbol, library_error, open_jdk_library
from pyjvm.runtime.access cimport same_package
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.members cimport declared_method, find_field
from pyjvm.runtime.model cimport Field, Method, mirrored_class
from pyjvm.system.types cimport i32, u8, u16, u32

ctypedef u8 (*VerifyFunction)(
    void* environment, Object* mirror, char* message, i32 message_size, i32 major
) noexcept nogil

cdef enum Outcome:
    UNSAFE
    SAFE
    NO_MEMORY
    MALFORMED

cdef enum:
    MESSAGE_SIZE = 1024
    NO_SUCH_MEMBER = -1


cdef public bint verify_by_inference(Thread* thread, Class* cls) noexcept nogil:
    cdef void* library = open_jdk_library(thread.vm, "libverify.so")
    if library == NULL:
        throw_new(thread, "java/lang/VerifyError", "Could not link verifier: %s", library_error())
        return False
    cdef VerifyFunction verify = <VerifyFunction>find_symbol(
        thread.vm, library, "VerifyClassForMajorVersion"
    )
    cdef char message[MESSAGE_SIZE]
    cdef NativeScope scope
    message[0] = 0
    cdef void* environment = begin_native(thread, &scope)
    cdef u8 outcome = verify(environment, cls.shape.mirror, message, MESSAGE_SIZE, cls.file.major)
    end_native(thread, &scope)
    if thread.pending == NULL and outcome != SAFE:
        if outcome == NO_MEMORY:
            throw_new(thread, "java/lang/OutOfMemoryError", "%s", message)
        elif outcome == MALFORMED:
            throw_new(thread, "java/lang/ClassFormatError", "%s", message)
        else:
            throw_new(thread, "java/lang/VerifyError", "%s", message)
    return thread.pending == NULL


# ---- Classes

cdef public bint JVM_IsInterface(Thread* thread, Object* mirror) noexcept nogil:
    return mirrored_class(mirror).access & ACC_INTERFACE != 0


cdef public bint JVM_IsSameClassPackage(Thread* thread, Object* one, Object* other) noexcept nogil:
    return same_package(mirrored_class(one), mirrored_class(other))


cdef public const char* JVM_GetClassNameUTF(Thread* thread, Object* mirror) noexcept nogil:
    return mirrored_class(mirror).name


cdef public void JVM_ReleaseUTF(const char* text) noexcept nogil:
    """The text is the class's own, not a copy."""


cdef public i32 JVM_GetClassFieldsCount(Thread* thread, Object* mirror) noexcept nogil:
    return mirrored_class(mirror).field_count


cdef public i32 JVM_GetClassMethodsCount(Thread* thread, Object* mirror) noexcept nogil:
    return mirrored_class(mirror).method_count


cdef public i32 JVM_GetFieldIxModifiers(Thread* thread, Object* mirror, i32 index) noexcept nogil:
    return mirrored_class(mirror).fields[index].access


# ---- Constants

cdef public i32 JVM_GetClassCPEntriesCount(Thread* thread, Object* mirror) noexcept nogil:
    return mirrored_class(mirror).file.constant_count


cdef public void JVM_GetClassCPTypes(Thread* thread, Object* mirror, u8* tags) noexcept nogil:
    cdef u32 i
    for i in range(mirrored_class(mirror).file.constant_count):
        tags[i] = constant_at(mirrored_class(mirror).file, i).tag


cdef public const char* JVM_GetCPClassNameUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return cls.name if index == cls.file.this_class else class_name_at(cls.file, index)


cdef public const char* JVM_GetCPFieldClassNameUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    cdef u32 owner = constant_at(mirrored_class(mirror).file, index).first
    return JVM_GetCPClassNameUTF(thread, mirror, owner)


cdef public const char* JVM_GetCPMethodClassNameUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return JVM_GetCPFieldClassNameUTF(thread, mirror, index)


cdef public const char* JVM_GetCPMethodNameUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return member_name_at(mirrored_class(mirror).file, index)


cdef public const char* JVM_GetCPFieldSignatureUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return member_descriptor_at(mirrored_class(mirror).file, index)


cdef public const char* JVM_GetCPMethodSignatureUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return member_descriptor_at(mirrored_class(mirror).file, index)


cdef public i32 JVM_GetCPFieldModifiers(
    Thread* thread, Object* mirror, i32 index, Object* declarer
) noexcept nogil:
    cdef Field* field = find_field(
        mirrored_class(declarer), member_name_at(mirrored_class(mirror).file, index),
        member_descriptor_at(mirrored_class(mirror).file, index),
    )
    if field == NULL or field.owner != mirrored_class(declarer):
        return NO_SUCH_MEMBER
    return field.access


cdef public i32 JVM_GetCPMethodModifiers(
    Thread* thread, Object* mirror, i32 index, Object* declarer
) noexcept nogil:
    cdef Method* method = declared_method(
        mirrored_class(declarer), member_name_at(mirrored_class(mirror).file, index),
        member_descriptor_at(mirrored_class(mirror).file, index),
    )
    if method == NULL:
        return NO_SUCH_MEMBER
    return method.access


# ---- Methods

cdef inline Method* method_at(Object* mirror, i32 index) noexcept nogil:
    return &mirrored_class(mirror).methods[index]


cdef inline const MethodInfo* info_at(Object* mirror, i32 index) noexcept nogil:
    return method_at(mirror, index).info


cdef inline const u8* bytes_at(Object* mirror, u32 offset) noexcept nogil:
    return file_at(mirrored_class(mirror).file, offset)


cdef public const char* JVM_GetMethodIxNameUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return method_at(mirror, index).name


cdef public const char* JVM_GetMethodIxSignatureUTF(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return method_at(mirror, index).descriptor


cdef public i32 JVM_GetMethodIxModifiers(Thread* thread, Object* mirror, i32 index) noexcept nogil:
    return info_at(mirror, index).access


cdef public bint JVM_IsConstructorIx(Thread* thread, Object* mirror, i32 index) noexcept nogil:
    return strcmp(method_at(mirror, index).name, "<init>") == 0


cdef public bint JVM_IsVMGeneratedMethodIx(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    """A class has only the methods of its file."""
    return False


cdef public i32 JVM_GetMethodIxArgsSize(Thread* thread, Object* mirror, i32 index) noexcept nogil:
    cdef Method* method = method_at(mirror, index)
    return parameter_slots(method.descriptor) + (not method.access & ACC_STATIC)


cdef public i32 JVM_GetMethodIxLocalsCount(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return info_at(mirror, index).max_locals


cdef public i32 JVM_GetMethodIxMaxStack(Thread* thread, Object* mirror, i32 index) noexcept nogil:
    return info_at(mirror, index).max_stack


cdef public i32 JVM_GetMethodIxByteCodeLength(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return info_at(mirror, index).code.length


cdef public void JVM_GetMethodIxByteCode(
    Thread* thread, Object* mirror, i32 index, u8* code
) noexcept nogil:
    cdef const MethodInfo* info = info_at(mirror, index)
    memcpy(code, bytes_at(mirror, info.code.offset), info.code.length)


cdef public i32 JVM_GetMethodIxExceptionsCount(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    cdef u32 offset = info_at(mirror, index).exceptions.offset
    return read_u16(bytes_at(mirror, offset)) if offset else 0


cdef public void JVM_GetMethodIxExceptionIndexes(
    Thread* thread, Object* mirror, i32 index, u16* classes
) noexcept nogil:
    cdef const u8* table = bytes_at(mirror, info_at(mirror, index).exceptions.offset)
    cdef i32 i
    for i in range(JVM_GetMethodIxExceptionsCount(thread, mirror, index)):
        classes[i] = read_u16(table + 2 + 2 * i)


cdef public i32 JVM_GetMethodIxExceptionTableLength(
    Thread* thread, Object* mirror, i32 index
) noexcept nogil:
    return info_at(mirror, index).handler_count


cdef public void JVM_GetMethodIxExceptionTableEntry(
    Thread* thread, Object* mirror, i32 index, i32 position, i32* entry
) noexcept nogil:
    cdef u32 table = info_at(mirror, index).handlers
    cdef const HandlerInfo* handler = <const HandlerInfo*>bytes_at(mirror, table) + position
    entry[0] = handler.start
    entry[1] = handler.end
    entry[2] = handler.target
    entry[3] = handler.catch_type
