"""Loading and checking supertypes (JVMS 5.3.5, steps 3 and 4), and the tables of subtype tests."""

from libc.string cimport memcpy, strcmp

from pyjvm.classfile.format cimport (
    ACC_FINAL, ACC_PUBLIC, ClassFile, class_name_at, file_at, read_u16,
)
from pyjvm.heap.layout cimport expand
from pyjvm.runtime.access cimport check_supertype_access, same_package
from pyjvm.runtime.classes cimport load_class
from pyjvm.runtime.exceptions cimport INCOMPATIBLE, throw_new
from pyjvm.runtime.loading.state cimport key_bit, linkage_of
from pyjvm.runtime.members cimport is_overridable, matching_method, may_be_overridden_from
from pyjvm.runtime.model cimport (
    DISPLAY_DEPTH, SECONDARY_SLOTS, SEVERAL_SECONDARIES, Method, secondary_slot,
)
from pyjvm.runtime.modules cimport module_of, package_of
from pyjvm.system.containers cimport vector_append, vector_contains, vector_release
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport u8, u16, u32


cdef bint is_permitted(Class* cls, const ClassFile* sealed) noexcept nogil:
    cdef const u8* entries = file_at(sealed, sealed.permitted_subclasses.offset)
    cdef int i
    for i in range(1, read_u16(entries) + 1):
        if strcmp(class_name_at(sealed, read_u16(entries + 2 * i)), cls.name) == 0:
            return True
    return False


cdef const char* module_label(Class* cls) noexcept nogil:
    return module_of(cls).name if module_of(cls).name else <const char*>"unnamed module"


cdef const char* package_label(Class* cls) noexcept nogil:
    return package_of(cls).name if package_of(cls).name[0] else <const char*>"unnamed"


cdef bint check_sealing(Thread* thread, Class* cls, Class* parent) noexcept nogil:
    if not parent.file.permitted_subclasses.offset:
        return True
    if module_of(cls) != module_of(parent):
        throw_new(
            thread, INCOMPATIBLE,
            "Failed same module check: subclass %N is in module '%s' with loader %O, "
            "and sealed class %N is in module '%s' with loader %O",
            cls.name, module_label(cls), cls.loader,
            parent.name, module_label(parent), parent.loader)
    elif not cls.access & ACC_PUBLIC and not same_package(cls, parent):
        throw_new(
            thread, INCOMPATIBLE,
            "Failed same package check: non-public subclass %N is in package '%s' with "
            "classloader %O, and sealed class %N is in package '%s' with classloader %O",
            cls.name, package_label(cls), cls.loader,
            parent.name, package_label(parent), parent.loader)
    elif not is_permitted(cls, parent.file):
        throw_new(
            thread, INCOMPATIBLE,
            "Failed listed permitted subclass check: class %N is not a permitted subclass of %N",
            cls.name, parent.name)
    return thread.pending == NULL


cdef bint load_interfaces(Thread* thread, Class* cls) noexcept nogil:
    cdef const u16* indexes = <const u16*>file_at(cls.file, cls.file.interfaces)
    cdef Class* parent
    cdef int i
    cls.interface_count = cls.file.interface_count
    cls.interfaces = <Class**>arena_allocate(&cls.loader.arena, cls.interface_count * sizeof(cls))
    for i in range(cls.interface_count):
        parent = load_class(thread, cls.loader, class_name_at(cls.file, indexes[i]))
        if parent == NULL:
            return False
        if not is_interface(parent):
            throw_new(
                thread, INCOMPATIBLE,
                "class %N can not implement %N, because it is not an interface (%W)",
                cls.name, parent.name, parent)
            return False
        cls.interfaces[i] = parent
    return True


cdef bint load_superclass(Thread* thread, Class* cls) noexcept nogil:
    cdef Class* parent = load_class(
        thread, cls.loader, class_name_at(cls.file, cls.file.super_class))
    if parent == NULL:
        return False
    if is_interface(parent):
        throw_new(
            thread, INCOMPATIBLE, "class %N has interface %N as super class", cls.name, parent.name)
    elif parent.access & ACC_FINAL:
        throw_new(
            thread, INCOMPATIBLE, "class %N cannot inherit from final class %N",
            cls.name, parent.name)
    cls.superclass = parent
    return thread.pending == NULL


cdef bint accept_parent(Thread* thread, Class* cls, Class* parent) noexcept nogil:
    if linkage_of(parent).declares_defaults or linkage_of(parent).inherits_defaults:
        linkage_of(cls).inherits_defaults = True
    return check_sealing(thread, cls, parent) and check_supertype_access(thread, cls, parent)


cdef void inherit_secondaries(Vector* classes, Class* parent) noexcept nogil:
    cdef const u32* next = parent.secondaries
    cdef Class* secondary
    while next[0]:
        secondary = <Class*>expand(next[0])
        if not (is_interface(secondary) and vector_contains(classes, secondary)):
            vector_append(classes, secondary)
        next += 1


cdef public void set_secondaries(Class* cls, Vector* classes) noexcept nogil:
    cdef size_t size = (SECONDARY_SLOTS + classes.count + 1) * sizeof(u32)
    cdef u32* slot
    cdef u32 i
    cls.secondaries = <u32*>arena_allocate(&cls.loader.arena, size) + <size_t>SECONDARY_SLOTS
    for i in range(classes.count):
        cls.secondaries[i] = (<Class*>classes.items[i]).id
        slot = secondary_slot(cls, cls.secondaries[i])
        slot[0] = SEVERAL_SECONDARIES if slot[0] else cls.secondaries[i]
    vector_release(classes)


cdef void fill_subtype_tables(Class* cls) noexcept nogil:
    cdef Class* parent = cls.superclass
    cdef Vector secondaries = Vector(NULL, 0, 0)
    cdef int i
    if parent:
        memcpy(cls.display, parent.display, sizeof(cls.display))
        cls.depth = parent.depth + 1
    if is_interface(cls) or cls.depth >= DISPLAY_DEPTH:
        cls.depth = DISPLAY_DEPTH
        vector_append(&secondaries, cls)
    else:
        cls.display[cls.depth] = cls.id
    for i in range(cls.interface_count):
        inherit_secondaries(&secondaries, cls.interfaces[i])
    if parent and secondaries.count == 0:
        cls.secondaries = parent.secondaries
        return
    if parent:
        inherit_secondaries(&secondaries, parent)
    set_secondaries(cls, &secondaries)


cdef public bint derive_supertypes(Thread* thread, Class* cls) noexcept nogil:
    cdef int i
    if not load_interfaces(thread, cls):
        return False
    if cls.file.super_class:
        if not (load_superclass(thread, cls) and accept_parent(thread, cls, cls.superclass)):
            return False
    for i in range(cls.interface_count):
        if not accept_parent(thread, cls, cls.interfaces[i]):
            return False
    fill_subtype_tables(cls)
    return True


cdef Method* overridden_final(Method* method) noexcept nogil:
    cdef Class* ancestor = method.owner.superclass
    cdef Method* other
    while ancestor and linkage_of(ancestor).final_methods & key_bit(method.key):
        other = matching_method(ancestor, method)
        if other and may_be_overridden_from(other, method.owner):
            if other.access & ACC_FINAL:
                return other
        ancestor = ancestor.superclass
    return NULL


cdef public bint check_final_methods(Thread* thread, Class* cls) noexcept nogil:
    cdef Method* final
    cdef int i
    for i in range(cls.method_count):
        final = overridden_final(&cls.methods[i]) if is_overridable(&cls.methods[i]) else NULL
        if final:
            throw_new(
                thread, INCOMPATIBLE, "class %N overrides final method %N.%s%s",
                cls.name, final.owner.name, final.name, final.descriptor)
            return False
    return True
