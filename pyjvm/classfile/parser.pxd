"""Turns untrusted bytes into a ClassFile.

As in HotSpot, the bodies of annotations and the names in MethodParameters are left for
reflection to check, and stack maps for the verifier.
"""

from pyjvm.classfile.format cimport ClassFile, MethodInfo
from pyjvm.system.types cimport u8, u32

cdef struct Rejection:
    const char* error  # the Throwable to raise, such as "java/lang/ClassFormatError"
    char message[512]

cdef enum:
    PARSE_TRUSTED = 1  # from the JDK image or the VM: checks that only cost time are skipped
    PARSE_PREVIEW = 2  # preview features are enabled

# A block that the caller frees, or NULL and the reason. `name`, for messages, may be NULL.
cdef extern ClassFile* parse_class(
    const u8* data, size_t size, const char* name, int flags, Rejection* rejection
) noexcept nogil
# The source line of a bytecode index, or -1.
cdef extern int line_number(const ClassFile* file, const MethodInfo* method, u32 bci) noexcept nogil
