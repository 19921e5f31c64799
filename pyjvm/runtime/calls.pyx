"""Calls from C into Java frames."""

from libc.string cimport memcpy

from pyjvm.classfile.format cimport ACC_STATIC, skip_type
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.frames cimport own_frame, pop_anchor, push_compiled_anchor
from pyjvm.runtime.members cimport find_method
from pyjvm.runtime.model cimport Anchor, FrameHeader, class_of, header_of
from pyjvm.system.memory cimport fatal
from pyjvm.system.varargs cimport va_double, va_end, va_int, va_list, va_long, va_start

cdef enum:
    MAX_NAMED_ARGUMENTS = 16


cdef inline Value* new_frame(Thread* thread, Method* method) noexcept nogil:
    """Where the arguments go, or NULL with StackOverflowError pending."""
    cdef Value* fp = <Value*>(<FrameHeader*>thread.anchor.free + 1)
    if not has_stack_for(thread, fp + method.argument_count + 1):
        return NULL
    header_of(fp).caller = NULL
    return fp


cdef inline Value run(Thread* thread, Method* method, Value* fp) noexcept nogil:
    cdef Value result
    result.bits = 0
    if fp:
        method.frame_entry(fp, thread, method)
        if not thread.pending:
            result = fp[0]
    return result


cdef public Value call_method(
    Thread* thread, Method* method, const Value* arguments
) noexcept nogil:
    cdef Value* fp = new_frame(thread, method)
    if fp and method.argument_count:
        memcpy(fp, arguments, method.argument_count * sizeof(Value))
    return run(thread, method, fp)


cdef public u64 call_from_compiled(Thread* thread, ...) noexcept nogil:
    cdef Method* method = thread.callee
    cdef Anchor anchor
    cdef va_list arguments
    cdef int i
    push_compiled_anchor(thread, &anchor, own_frame())
    cdef Value* fp = new_frame(thread, method)
    va_start(arguments, thread)
    for i in range(method.argument_count if fp else 0):
        fp[i].bits = va_long(arguments)
    va_end(arguments)
    cdef Value result = run(thread, method, fp)
    pop_anchor(thread, &anchor)
    return result.bits


cdef Value call_with_list(
    Thread* thread, Method* method, Object* receiver, va_list arguments
) noexcept nogil:
    """With no method, because an exception is pending, it calls nothing."""
    cdef Value values[MAX_NAMED_ARGUMENTS]
    cdef Value* value = values
    if method == NULL:
        return run(thread, NULL, NULL)
    if not method.access & ACC_STATIC:
        value.p = receiver
        value += 1
    cdef const char* cursor = method.descriptor + 1
    while cursor[0] != c')':
        if cursor[0] == c'F':
            value.f = <float>va_double(arguments)
        elif cursor[0] == c'D':
            value.d = va_double(arguments)
        else:
            value.bits = va_int(arguments) if cursor[0] in b"ZBCSI" else va_long(arguments)
        value += 1
        cursor = skip_type(cursor)
    return call_method(thread, method, values)


cdef Method* required_method(Class* cls, const char* name, const char* descriptor) noexcept nogil:
    cdef Method* method = find_method(cls, name, descriptor) if cls else NULL
    if cls and (method == NULL or method.argument_count > MAX_NAMED_ARGUMENTS):
        fatal("the class library has no method %s.%s%s", cls.name, name, descriptor)
    return method


cdef public Value call_static(
    Thread* thread, const char* class_name, const char* name, const char* descriptor, ...
) noexcept nogil:
    cdef Method* method = required_method(boot_class(thread, class_name), name, descriptor)
    cdef va_list arguments
    va_start(arguments, descriptor)
    cdef Value result = call_with_list(thread, method, NULL, arguments)
    va_end(arguments)
    return result


cdef public Value call_virtual(
    Thread* thread, Object* receiver, const char* name, const char* descriptor, ...
) noexcept nogil:
    cdef Method* method = required_method(class_of(receiver), name, descriptor)
    cdef va_list arguments
    va_start(arguments, descriptor)
    cdef Value result = call_with_list(thread, method, receiver, arguments)
    va_end(arguments)
    return result


cdef public Object* construct(
    Thread* thread, const char* class_name, const char* descriptor, ...
) noexcept nogil:
    cdef Class* cls = boot_class(thread, class_name)
    cdef Object* obj = new_instance(thread, cls) if cls else NULL
    cdef va_list arguments
    if obj:
        va_start(arguments, descriptor)
        call_with_list(thread, required_method(cls, "<init>", descriptor), obj, arguments)
        va_end(arguments)
    return NULL if thread.pending else obj
