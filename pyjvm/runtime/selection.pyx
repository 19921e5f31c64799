"""Selecting the method that a call runs (JVMS 5.4.6, and invokespecial in 6.5)."""

from libc.stdlib cimport free

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC
from pyjvm.runtime.exceptions cimport INCOMPATIBLE, throw_new
from pyjvm.runtime.loading.hierarchy cimport is_interface
from pyjvm.runtime.members cimport (
    find_method, is_overridable, matching_method, maximally_specific, may_be_overridden_from,
)
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Class, Method, Thread, is_subtype
from pyjvm.system.containers cimport Vector, vector_release, vector_remove


cdef Method* overrider_in_classes(Method* resolved, Class* cls) noexcept nogil:
    """A method of another package overrides a package-private one by way of a wider one."""
    cdef Method* lowest = NULL
    cdef Method* lowest_direct = NULL
    cdef Method* method
    while cls:
        method = matching_method(cls, resolved)
        if method and is_overridable(method):
            if lowest == NULL:
                lowest = method
            if may_be_overridden_from(resolved, cls):
                if method == lowest or method.access & (ACC_PUBLIC | ACC_PROTECTED):
                    return lowest
                if lowest_direct == NULL:
                    lowest_direct = method
        if cls == resolved.owner:
            break
        cls = cls.superclass
    return lowest_direct


cdef Vector default_methods(Method* resolved, Class* cls) noexcept nogil:
    """The maximally specific superinterface methods that are not abstract."""
    cdef Vector found = Vector(NULL, 0, 0)
    cdef int i
    maximally_specific(cls, resolved, &found)
    for i in reversed(range(<int>found.count)):
        if (<Method*>found.items[i]).access & ACC_ABSTRACT:
            vector_remove(&found, found.items[i])
    return found


cdef Method* sole_default(Method* resolved, Class* cls) noexcept nogil:
    cdef Vector found = default_methods(resolved, cls)
    cdef Method* method = <Method*>found.items[0] if found.count == 1 else NULL
    vector_release(&found)
    return method


cdef public Method* selection_candidate(Method* resolved, Class* receiver) noexcept nogil:
    if not is_overridable(resolved):
        return resolved
    cdef Method* method = overrider_in_classes(resolved, receiver)
    return method if method else sole_default(resolved, receiver)


cdef bint throw_if_conflicting(Thread* thread, Method* resolved, Class* cls) noexcept nogil:
    cdef Vector found = default_methods(resolved, cls)
    cdef char* message = format_message(thread.vm, "Conflicting default methods:")
    cdef char* shorter
    cdef int count = found.count, i
    for i in range(count):
        shorter = message
        message = format_message(
            thread.vm, "%s %s.%s", shorter, (<Method*>found.items[i]).owner.name, resolved.name)
        free(shorter)
    if count > 1:
        throw_new(thread, INCOMPATIBLE, "%s", message)
    free(message)
    vector_release(&found)
    return count > 1


cdef const char* modifier_words(const Method* method) noexcept nogil:
    if method.access & ACC_ABSTRACT:
        return "abstract "
    return "private " if method.access & ACC_PRIVATE else ""


cdef void throw_abstract(
    Thread* thread, Method* resolved, Method* selected, Class* receiver
) noexcept nogil:
    cdef char* message = format_message(
        thread.vm,
        "Receiver class %N does not define or inherit an implementation of the resolved method "
        "'%s%S' of %K %N.", receiver.name, modifier_words(resolved), NULL, resolved.name,
        resolved.descriptor, resolved.owner, resolved.owner.name)
    if selected and selected != resolved:
        throw_new(
            thread, "java/lang/AbstractMethodError", "%s Selected method is '%s%M'.",
            message, modifier_words(selected), selected)
    else:
        throw_new(thread, "java/lang/AbstractMethodError", "%s", message)
    free(message)


cdef public void throw_unimplemented_interface(
    Thread* thread, Class* receiver, Class* interface
) noexcept nogil:
    throw_new(
        thread, INCOMPATIBLE, "Class %N does not implement the requested interface %N",
        receiver.name, interface.name)


cdef public Method* select_method(Thread* thread, Method* resolved, Class* receiver) noexcept nogil:
    cdef bint by_interface = is_interface(resolved.owner)
    if by_interface and not is_subtype(receiver, resolved.owner):
        throw_unimplemented_interface(thread, receiver, resolved.owner)
        return NULL
    cdef Method* method = selection_candidate(resolved, receiver)
    if method and by_interface and not method.access & (ACC_PUBLIC | ACC_PRIVATE):
        throw_new(
            thread, "java/lang/IllegalAccessError", "'%S'",
            receiver.name, method.name, method.descriptor)
    elif method and not method.access & ACC_ABSTRACT:
        return method
    elif method or not throw_if_conflicting(thread, resolved, receiver):
        throw_abstract(thread, resolved, method, receiver)
    return NULL


cdef public Method* select_special(Thread* thread, Method* resolved, Class* start) noexcept nogil:
    cdef Method* method = resolved
    if start != resolved.owner:
        method = find_method(start, resolved.name, resolved.descriptor)
    if method.owner != start and is_interface(method.owner):
        if sole_default(method, start) == NULL and throw_if_conflicting(thread, method, start):
            return NULL
    if method.access & ACC_ABSTRACT:
        throw_new(
            thread, "java/lang/AbstractMethodError", "'%S'",
            start.name, method.name, method.descriptor)
        return NULL
    return method
