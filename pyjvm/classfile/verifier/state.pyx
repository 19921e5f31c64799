"""Memory that the verifier owns."""

from pyjvm.system.containers cimport vector_append
from pyjvm.system.memory cimport allocate
from pyjvm.system.varargs cimport va_copy, va_end, va_start

cdef extern from "<stdio.h>" nogil:
    int vsnprintf(char* buffer, size_t size, const char* format, va_list arguments)


cdef public void* verifier_allocate(Verifier* verifier, size_t size) noexcept nogil:
    cdef void* memory = allocate(size)
    vector_append(&verifier.owned, memory)
    return memory


cdef public const char* verifier_format(
    Verifier* verifier, const char* format, va_list arguments
) noexcept nogil:
    cdef va_list measured
    va_copy(measured, arguments)
    cdef size_t size = vsnprintf(NULL, 0, format, measured) + 1
    va_end(measured)
    cdef char* text = <char*>verifier_allocate(verifier, size)
    vsnprintf(text, size, format, arguments)
    return text


cdef public const char* verifier_text(Verifier* verifier, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    cdef const char* text = verifier_format(verifier, format, arguments)
    va_end(arguments)
    return text
