"""Linking a class (JVMS 5.4.1, 5.4.2): verification, and what its overriding entails.

It takes no lock: threads that race to link one class each do all the work, with one result.
"""

from libc.stdlib cimport free

from pyjvm.heap.layout cimport expand
from pyjvm.runtime.access cimport same_package
from pyjvm.runtime.exceptions cimport has_stack_room, throw_new
from pyjvm.runtime.loading.constraints cimport constrain_descriptor, is_constrainable
from pyjvm.runtime.loading.hierarchy cimport is_interface
from pyjvm.runtime.loading.state cimport is_boot
from pyjvm.runtime.members cimport is_overridable, matching_method, may_be_overridden_from
from pyjvm.runtime.model cimport CLASS_LINKED, CLASS_LOADED, Class, Method, Thread
from pyjvm.runtime.resolution cimport selection_candidate
from pyjvm.runtime.verification cimport verify_class
from pyjvm.system.atomics cimport compare_and_set, load_acquire
from pyjvm.system.types cimport u32


cdef bint constrain_override(Thread* thread, Method* method, Method* overridden) noexcept nogil:
    cdef Class* cls = method.owner
    cdef Class* parent = overridden.owner
    cdef char* name = constrain_descriptor(thread.vm, method.descriptor, cls, parent)
    if name == NULL:
        return True
    throw_new(
        thread, "java/lang/LinkageError",
        "loader constraint violation for class %N: when selecting overriding method '%M' the "
        "class loader %O of the selected method's type %N, and the class loader %O for its super "
        "type %N have different Class objects for the type %N used in the signature (%P; %P)",
        cls.name, method, cls.loader, cls.name, parent.loader, parent.name, name, cls, parent)
    free(name)
    return False


cdef bint link_override(Thread* thread, Method* method) noexcept nogil:
    """An overridden method of the same package has itself dealt with all above it."""
    cdef Class* ancestor = method.owner.superclass
    cdef Method* other
    while ancestor:
        other = matching_method(ancestor, method)
        if other and may_be_overridden_from(other, method.owner):
            other.overridden = True
            if not constrain_override(thread, method, other):
                return False
            if same_package(ancestor, method.owner):
                break
        ancestor = ancestor.superclass
    return True


cdef bint constrain_implementation(Thread* thread, Class* cls, Method* declared) noexcept nogil:
    cdef Method* selected = selection_candidate(declared, cls)
    if selected == NULL:
        return True
    cdef Class* interface = declared.owner
    cdef Class* owner = selected.owner
    cdef char* name = constrain_descriptor(thread.vm, declared.descriptor, owner, interface)
    if name == NULL:
        return True
    throw_new(
        thread, "java/lang/LinkageError",
        "loader constraint violation in interface itable initialization for class %N: when "
        "selecting method '%M' the class loader %O for super interface %N, and the class loader "
        "%O of the selected method's %K, %N have different Class objects for the type %N used in "
        "the signature (%P; %P)",
        cls.name, declared, interface.loader, interface.name, owner.loader, owner, owner.name,
        name, interface, owner)
    free(name)
    return False


cdef bint constrain_interface(Thread* thread, Class* cls, Class* interface) noexcept nogil:
    cdef Method* method
    cdef int i
    for i in range(interface.method_count):
        method = &interface.methods[i]
        if is_overridable(method) and is_constrainable(method.descriptor):
            if not constrain_implementation(thread, cls, method):
                return False
    return True


cdef bint has_one_loader(Class* cls) noexcept nogil:
    """Whether all its interfaces, and all its superclasses below Object, share its loader."""
    cdef const u32* next = cls.secondaries
    cdef Class* ancestor = cls
    while next[0] and (<Class*>expand(next[0])).loader == cls.loader.names:
        next += 1
    while ancestor.superclass and ancestor.loader.names == cls.loader.names:
        ancestor = ancestor.superclass
    return next[0] == 0 and ancestor.superclass == NULL


cdef bint link_overrides(Thread* thread, Class* cls) noexcept nogil:
    cdef int i
    for i in range(cls.method_count):
        if is_overridable(&cls.methods[i]) and not link_override(thread, &cls.methods[i]):
            return False
    if is_boot(cls.loader) or has_one_loader(cls):
        return True
    cdef const u32* next = cls.secondaries
    cdef Class* parent
    while next[0]:
        parent = <Class*>expand(next[0])
        if is_interface(parent) and not constrain_interface(thread, cls, parent):
            return False
        next += 1
    return True


cdef public bint link_class(Thread* thread, Class* cls) noexcept nogil:
    if load_acquire(&cls.state) != CLASS_LOADED:
        return True
    if not has_stack_room(thread) or (cls.superclass and not link_class(thread, cls.superclass)):
        return False
    cdef int i
    for i in range(cls.interface_count):
        if not link_class(thread, cls.interfaces[i]):
            return False
    if cls.needs_verification and not verify_class(thread, cls):
        return False
    if not is_interface(cls) and not link_overrides(thread, cls):
        return False
    compare_and_set(&cls.state, CLASS_LOADED, CLASS_LINKED)
    return True
