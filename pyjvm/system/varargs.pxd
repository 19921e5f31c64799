"""C's variable arguments. Cython cannot pass a type to va_arg, so each type has an alias."""

from pyjvm.system.types cimport i32, i64

cdef extern from "<stdarg.h>" nogil:
    """
    #define va_int(arguments) va_arg(arguments, int)
    #define va_long(arguments) va_arg(arguments, long)
    #define va_double(arguments) va_arg(arguments, double)
    #define va_pointer(arguments) va_arg(arguments, void *)
    """
    ctypedef struct va_list:
        pass
    void va_start(va_list arguments, ...)
    void va_copy(va_list target, va_list source)
    void va_end(va_list arguments)
    i32 va_int(va_list arguments)
    i64 va_long(va_list arguments)
    double va_double(va_list arguments)
    void* va_pointer(va_list arguments)
