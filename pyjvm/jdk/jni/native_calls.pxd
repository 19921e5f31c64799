"""Calling the C function of a native method."""

from pyjvm.runtime.model cimport Method

# Makes the function, which has JNI's parameters, the method's body.
cdef extern void bind_function(Method* method, void* function) noexcept nogil
