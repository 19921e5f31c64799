"""How classes relate to each other: inner and enclosing classes, nests and permitted subclasses."""

from libc.string cimport strcmp

from pyjvm.classfile.format cimport Span, class_name_at, constant_at, file_at, read_u16
from pyjvm.heap.layout cimport Object
from pyjvm.jdk.reflection.objects cimport (
    constant_text,
    mirror_or_null,
    new_array_named,
    take_mirrors,
)
from pyjvm.runtime.access cimport are_nestmates
from pyjvm.runtime.exceptions cimport is_pending, throw_new
from pyjvm.runtime.model cimport Class, Thread, mirrored_class, store_element
from pyjvm.runtime.resolution cimport nest_host_of, resolve_class
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.types cimport u8, u16, u32

# An entry of the InnerClasses attribute. Each is a constant's index, or 0.
cdef struct InnerClass:
    u16 inner
    u16 outer
    u16 name

cdef enum:
    INNER_CLASS_SIZE = 8


cdef u32 entry_count(const Class* cls, Span table) noexcept nogil:
    return read_u16(file_at(cls.file, table.offset)) if table.offset else 0


cdef u32 inner_class_count(const Class* cls) noexcept nogil:
    return entry_count(cls, cls.file.inner_classes) if cls.file else 0


cdef InnerClass inner_class_at(const Class* cls, u32 position) noexcept nogil:
    cdef const u8* entry = file_at(
        cls.file, cls.file.inner_classes.offset + 2 + INNER_CLASS_SIZE * position
    )
    return InnerClass(read_u16(entry), read_u16(entry + 2), read_u16(entry + 4))


cdef bint refers_to(Thread* thread, Class* user, u32 index, Class* cls) noexcept nogil:
    """Compares names first, so as not to load unrelated classes."""
    if index == 0 or thread.pending:
        return False
    if strcmp(class_name_at(user.file, index), class_name_at(cls.file, cls.file.this_class)) != 0:
        return False
    return resolve_class(thread, user, index) == cls


cdef InnerClass own_entry(Thread* thread, Class* cls) noexcept nogil:
    """All zero for a class that is not an inner one."""
    cdef u32 i
    for i in range(inner_class_count(cls)):
        if refers_to(thread, cls, inner_class_at(cls, i).inner, cls):
            return inner_class_at(cls, i)
    return InnerClass(0, 0, 0)


cdef bint check_inner_class(
    Thread* thread, Class* outer, Class* inner, bint is_member
) noexcept nogil:
    """Throws unless the outer class lists the inner one too."""
    cdef InnerClass entry
    cdef u32 i
    for i in range(inner_class_count(outer) if inner.file else 0):
        entry = inner_class_at(outer, i)
        if refers_to(thread, outer, entry.outer, outer) if is_member else entry.outer == 0:
            if refers_to(thread, outer, entry.inner, inner):
                return True
    if not thread.pending:
        throw_new(
            thread, "java/lang/IncompatibleClassChangeError",
            "%N and %N disagree on InnerClasses attribute", outer.name, inner.name,
        )
    return False


cdef u32 enclosing_class_index(const Class* cls) noexcept nogil:
    if cls.file == NULL or cls.file.enclosing_method.offset == 0:
        return 0
    return read_u16(file_at(cls.file, cls.file.enclosing_method.offset))


cdef public Object* JVM_GetDeclaringClass(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef InnerClass entry = own_entry(thread, cls)
    cdef u32 index = entry.outer if entry.outer else enclosing_class_index(cls)
    cdef Class* outer = resolve_class(thread, cls, index) if entry.inner and index else NULL
    if outer == NULL or not check_inner_class(thread, outer, cls, entry.outer != 0):
        return NULL
    return outer.shape.mirror if entry.outer else NULL


cdef public Object* JVM_GetSimpleBinaryName(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return constant_text(thread, cls, own_entry(thread, cls).name)


cdef public Object* JVM_GetDeclaredClasses(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef Vector members = Vector(NULL, 0, 0)
    cdef InnerClass entry
    cdef Class* inner
    cdef u32 i
    for i in range(inner_class_count(cls)):
        entry = inner_class_at(cls, i)
        if refers_to(thread, cls, entry.outer, cls):
            inner = resolve_class(thread, cls, entry.inner)
            if inner and check_inner_class(thread, cls, inner, True):
                vector_append(&members, inner)
    return take_mirrors(thread, &members)


cdef public Object* JVM_GetEnclosingMethodInfo(Thread* thread, Object* mirror) noexcept nogil:
    """The enclosing class, and the name and the descriptor of the method if there is one."""
    cdef Class* cls = mirrored_class(mirror)
    cdef u32 index = enclosing_class_index(cls)
    cdef Class* outer = resolve_class(thread, cls, index) if index else NULL
    cdef Object* info = new_array_named(thread, "java/lang/Object", 3) if outer else NULL
    if info == NULL:
        return NULL
    store_element(thread, info, 0, outer.shape.mirror)
    index = read_u16(file_at(cls.file, cls.file.enclosing_method.offset + 2))
    if index:
        store_element(
            thread, info, 1, constant_text(thread, cls, constant_at(cls.file, index).first)
        )
        store_element(
            thread, info, 2, constant_text(thread, cls, constant_at(cls.file, index).second)
        )
    return info


cdef public Object* JVM_GetNestHost(Thread* thread, Object* mirror) noexcept nogil:
    return mirror_or_null(nest_host_of(thread, mirrored_class(mirror)))


cdef public bint JVM_AreNestMates(Thread* thread, Object* first, Object* second) noexcept nogil:
    if mirrored_class(first).file == NULL or mirrored_class(second).file == NULL:
        return first == second
    return are_nestmates(thread, mirrored_class(first), mirrored_class(second))


cdef Class* listed_class(Thread* thread, Class* cls, Span table, u32 position) noexcept nogil:
    """NULL for one that cannot be resolved, which is no error, or that is an array."""
    if thread.pending:
        return NULL
    cdef u32 index = read_u16(file_at(cls.file, table.offset + 2 + 2 * position))
    cdef Class* listed = resolve_class(thread, cls, index)
    if not thread.unwinding and not is_pending(thread, "java/lang/VirtualMachineError"):
        thread.pending = NULL
    return listed if listed and listed.file else NULL


cdef public Object* JVM_GetNestMembers(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* host = nest_host_of(thread, mirrored_class(mirror))
    if host == NULL:
        return NULL
    cdef Vector members = Vector(NULL, 0, 0)
    cdef Class* member
    cdef u32 i
    vector_append(&members, host)
    for i in range(entry_count(host, host.file.nest_members)):
        member = listed_class(thread, host, host.file.nest_members, i)
        if member and nest_host_of(thread, member) == host:
            vector_append(&members, member)
    return take_mirrors(thread, &members)


cdef public Object* JVM_GetPermittedSubclasses(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    if cls.file == NULL or cls.file.permitted_subclasses.offset == 0:
        return NULL
    cdef Vector permitted = Vector(NULL, 0, 0)
    cdef Class* subclass
    cdef u32 i
    for i in range(entry_count(cls, cls.file.permitted_subclasses)):
        subclass = listed_class(thread, cls, cls.file.permitted_subclasses, i)
        if subclass:
            vector_append(&permitted, subclass)
    return take_mirrors(thread, &permitted)
