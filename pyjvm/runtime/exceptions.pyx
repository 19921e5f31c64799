"""Exceptions that the VM throws.

An OutOfMemoryError or a StackOverflowError is made without its constructor, which leaves it
unable to take a cause or suppressed exceptions: that is what lets one instance be shared.
"""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.heap.layout cimport array_data, expand
from pyjvm.runtime.allocation cimport clone_object, new_array, new_instance
from pyjvm.runtime.backtraces cimport fill_backtrace, fill_reserved_backtrace, reserve_backtrace
from pyjvm.runtime.calls cimport call_virtual, construct
from pyjvm.runtime.classes cimport boot_class, find_loaded_class
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.members cimport get_reference, set_reference
from pyjvm.runtime.messages cimport format_arguments
from pyjvm.runtime.model cimport CLASS_INITIALIZED, VM, is_instance, store_element
from pyjvm.runtime.strings cimport new_string
from pyjvm.system.atomics cimport exchange
from pyjvm.system.memory cimport allocate, fatal
from pyjvm.system.types cimport u32
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from * nogil:
    """
    #define HEAP_SPACE "Java heap space"
    /* Initialised early, since they may be thrown with no stack or heap to spare for that. */
    static const char *const EARLY_THROWABLES[] = {
        "java/lang/NullPointerException", "java/lang/ClassCastException",
        "java/lang/ArrayStoreException", "java/lang/ArithmeticException",
        "java/lang/ArrayIndexOutOfBoundsException", "java/lang/IllegalMonitorStateException",
        "java/lang/IllegalArgumentException", "java/lang/NoClassDefFoundError",
        "java/lang/ExceptionInInitializerError", 0};
    """
    const char* HEAP_SPACE
    const char** EARLY_THROWABLES

cdef enum:
    SPARE_ERRORS = 4

cdef struct Reserves:
    Class* out_of_memory
    Class* stack_overflow
    Object* spare_errors  # an Object[] of OutOfMemoryErrors with room for a trace, each used once
    Object* shared_error  # the OutOfMemoryError, with no trace, for when those are gone


cdef inline bint is_unwinding(Thread* thread) noexcept nogil:
    """The flag stays set while the exception is put aside."""
    return thread.unwinding and thread.pending != NULL


cdef Object* new_error(Thread* thread, Class* cls, const char* message) noexcept nogil:
    cdef Object* error = new_instance(thread, cls)
    if error and message:
        set_reference(thread, error, "detailMessage", new_string(thread, message))
    return NULL if thread.pending else error


cdef bint set_errors_aside(Thread* thread, Reserves* reserves) noexcept nogil:
    cdef Object* error
    cdef int i
    reserves.shared_error = new_error(thread, reserves.out_of_memory, HEAP_SPACE)
    keep_forever(thread.vm, reserves.shared_error)
    reserves.spare_errors = new_array(thread, thread.vm.known.object_array, SPARE_ERRORS)
    keep_forever(thread.vm, reserves.spare_errors)
    for i in range(SPARE_ERRORS):
        error = new_error(thread, reserves.out_of_memory, HEAP_SPACE)
        if error == NULL or not reserve_backtrace(thread, error):
            return False
        store_element(thread, reserves.spare_errors, i, error)
    return True


cdef public void exceptions_start(Thread* thread) noexcept nogil:
    cdef Reserves* reserves = <Reserves*>allocate(sizeof(Reserves))
    cdef const char** name = <const char**>EARLY_THROWABLES
    reserves.out_of_memory = boot_class(thread, "java/lang/OutOfMemoryError")
    if reserves.out_of_memory:
        reserves.stack_overflow = boot_class(thread, "java/lang/StackOverflowError")
    if reserves.stack_overflow == NULL or not set_errors_aside(thread, reserves):
        free(reserves)
        return
    thread.vm.exceptions = reserves
    while name[0] and boot_class(thread, name[0]):
        name += 1


cdef Object* construct_exception(Thread* thread, const char* name, char* message) noexcept nogil:
    cdef Class* string_class = thread.vm.known.string_class
    if string_class == NULL or string_class.state != CLASS_INITIALIZED:
        fatal("the class library cannot start: %s: %s", name, message if message else <char*>"")
    if message == NULL:
        return construct(thread, name, "()V")
    cdef Object* string = new_string(thread, message)
    return construct(thread, name, "(Ljava/lang/String;)V", string) if string else NULL


cdef void throw_formatted(
    Thread* thread, const char* name, Object* cause, const char* format, va_list arguments
) noexcept nogil:
    if is_unwinding(thread):
        return
    cdef char* message = format_arguments(thread.vm, format, arguments) if format else NULL
    take_pending(thread)
    cdef Object* exception = construct_exception(thread, name, message)
    free(message)
    if thread.pending:
        return
    if cause:
        set_reference(thread, exception, "cause", cause)
    thread.pending = exception


cdef public void throw_new(
    Thread* thread, const char* name, const char* format, ...
) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    throw_formatted(thread, name, NULL, format, arguments)
    va_end(arguments)


cdef public void throw_caused(
    Thread* thread, const char* name, const char* format, ...
) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    throw_formatted(thread, name, thread.pending, format, arguments)
    va_end(arguments)


cdef public void throw_class_cast(Thread* thread, Class* actual, Class* wanted) noexcept nogil:
    throw_new(
        thread, "java/lang/ClassCastException", "class %N cannot be cast to class %N (%J)",
        actual.name, wanted.name, actual, wanted)


cdef public void throw_copy(Thread* thread, Object* exception) noexcept nogil:
    cdef Object* copy = clone_object(thread, exception)
    if copy == NULL:
        return
    if get_reference(copy, "cause") == exception:  # which is how Throwable says "none yet"
        set_reference(thread, copy, "cause", copy)
    call_virtual(thread, copy, "fillInStackTrace", "()Ljava/lang/Throwable;")
    if thread.pending == NULL:
        thread.pending = copy


cdef public bint is_pending(Thread* thread, const char* name) noexcept nogil:
    cdef Class* cls = find_loaded_class(thread.vm.boot_loader, name)
    return cls != NULL and not thread.unwinding and is_instance(thread.pending, cls)


cdef Reserves* reserves_for(VM* vm, const char* lacking) noexcept nogil:
    if vm.exceptions == NULL:
        fatal("the %s is too small for the class library to start", lacking)
    return <Reserves*>vm.exceptions


cdef void throw_unconstructed(Thread* thread, Class* cls, const char* message) noexcept nogil:
    take_pending(thread)
    cdef Object* error = new_error(thread, cls, message)
    if error:
        fill_backtrace(thread, error)
        thread.pending = error


cdef Object* reserved_error(Thread* thread, Reserves* reserves) noexcept nogil:
    cdef u32* spares = <u32*>array_data(reserves.spare_errors)
    cdef Object* error
    cdef int i
    for i in range(SPARE_ERRORS):
        error = <Object*>expand(exchange(&spares[i], 0))
        if error:
            fill_reserved_backtrace(thread, error)
            return error
    return reserves.shared_error


cdef public void throw_out_of_memory(Thread* thread, const char* message) noexcept nogil:
    cdef Reserves* reserves = reserves_for(thread.vm, "heap")
    if is_unwinding(thread):
        return
    if message and strcmp(message, HEAP_SPACE) == 0:
        thread.pending = reserved_error(thread, reserves)
    else:
        throw_unconstructed(thread, reserves.out_of_memory, message)


cdef public void throw_stack_overflow(Thread* thread) noexcept nogil:
    if not is_unwinding(thread):
        throw_unconstructed(thread, reserves_for(thread.vm, "stack").stack_overflow, NULL)
