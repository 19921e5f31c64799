"""What the JDK's libraries ask of the VM about libraries, paths and formatted output."""

from libc.stdio cimport FILE
from posix.dlfcn cimport RTLD_LAZY, dlsym

from pyjvm.jdk.jni.environment cimport calling_thread
from pyjvm.jdk.libraries.instances cimport disown_instance
from pyjvm.jdk.libraries.loading cimport (
    close_library, find_symbol, library_error, open_jdk_library, open_jni_library, open_library,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.threads cimport enter_native, enter_vm
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from "<stdio.h>" nogil:
    int vfprintf(FILE* stream, const char* format, va_list arguments)
    int vsnprintf(char* text, size_t size, const char* format, va_list arguments)


cdef public void* JVM_LoadLibrary(Thread* caller, const char* path, bint throws) noexcept nogil:
    """Only System.load asks for an exception; the foreign linker does not."""
    enter_native(caller)
    cdef void* library = (
        open_jni_library(caller.vm, path) if throws else open_library(caller.vm, path, RTLD_LAZY))
    enter_vm(caller)
    if library == NULL and throws:
        throw_new(caller, "java/lang/UnsatisfiedLinkError", "%s: %s", path, library_error())
    return library


cdef public void JVM_UnloadLibrary(void* library) noexcept nogil:
    disown_instance(library)
    close_library(calling_thread().vm, library)


cdef public void* JVM_FindLibraryEntry(void* library, const char* name) noexcept nogil:
    cdef Thread* thread = calling_thread()
    return find_symbol(thread.vm, library, name) if thread else dlsym(library, name)


cdef public void* JVM_LoadZipLibrary() noexcept nogil:
    return open_jdk_library(calling_thread().vm, "libzip.so")


cdef public char* JVM_NativePath(char* path) noexcept nogil:
    return path


cdef public int jio_vsnprintf(
    char* text, size_t size, const char* format, va_list arguments
) noexcept nogil:
    """Unlike vsnprintf, it gives -1 for a text that does not fit."""
    if <ssize_t>size <= 0:
        return -1
    cdef int length = vsnprintf(text, size, format, arguments)
    return length if <size_t>length < size else -1


cdef public int jio_snprintf(char* text, size_t size, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    cdef int length = jio_vsnprintf(text, size, format, arguments)
    va_end(arguments)
    return length


cdef public int jio_vfprintf(FILE* stream, const char* format, va_list arguments) noexcept nogil:
    return vfprintf(stream, format, arguments)
