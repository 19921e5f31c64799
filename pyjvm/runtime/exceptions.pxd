"""Throwing from the VM. Each function leaves an exception in thread.pending, and may collect."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread, stack_pointer

cdef extern from * nogil:
    """
    #define INCOMPATIBLE "java/lang/IncompatibleClassChangeError"
    """
    const char* INCOMPATIBLE

# Initialises the classes that the VM throws, and sets OutOfMemoryErrors aside.
cdef extern void exceptions_start(Thread* thread) noexcept nogil
# `name` is a boot class. The message is a printf format, or NULL for none. It may use the
# conversions of runtime.messages, such as %N for an internal class name with dots.
cdef extern void throw_new(Thread* thread, const char* name, const char* format, ...) noexcept nogil
# The same, with what is now pending as the cause.
cdef extern void throw_caused(
    Thread* thread, const char* name, const char* format, ...
) noexcept nogil
cdef extern void throw_class_cast(Thread* thread, Class* actual, Class* wanted) noexcept nogil
# These two run no Java code.
cdef extern void throw_out_of_memory(Thread* thread, const char* message) noexcept nogil
cdef extern void throw_stack_overflow(Thread* thread) noexcept nogil
# Throws a copy of an exception, with the stack trace of the present.
cdef extern void throw_copy(Thread* thread, Object* exception) noexcept nogil
# Whether an instance of that boot class is pending, and may be caught. Throws nothing.
cdef extern bint is_pending(Thread* thread, const char* name) noexcept nogil


cdef inline Object* take_pending(Thread* thread) noexcept nogil:
    cdef Object* exception = thread.pending
    thread.pending = NULL
    return exception


cdef inline bint has_stack_room(Thread* thread) noexcept nogil:
    """For C code whose depth of recursion a program controls."""
    if stack_pointer() < thread.real_stack_limit:
        throw_stack_overflow(thread)
        return False
    return True
