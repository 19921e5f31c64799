"""Throwing from the VM. Each function leaves an exception in thread.pending, and may collect."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread

# Initialises the classes that the VM throws, and sets OutOfMemoryErrors aside.
cdef extern void exceptions_start(Thread* thread) noexcept nogil
# `name` is a boot class. The message is a printf format, or NULL for none. Besides C's
# conversions, %N prints an internal class name with dots.
cdef extern void throw_new(Thread* thread, const char* name, const char* format, ...) noexcept nogil
# The same, with what is now pending as the cause.
cdef extern void throw_caused(
    Thread* thread, const char* name, const char* format, ...
) noexcept nogil
cdef extern void throw_class_cast(Thread* thread, Class* actual, Class* wanted) noexcept nogil
# These two run no Java code.
cdef extern void throw_out_of_memory(Thread* thread, const char* message) noexcept nogil
cdef extern void throw_stack_overflow(Thread* thread) noexcept nogil


cdef inline Object* take_pending(Thread* thread) noexcept nogil:
    cdef Object* exception = thread.pending
    thread.pending = NULL
    return exception
