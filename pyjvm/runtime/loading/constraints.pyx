"""Loader constraints. For each name there are disjoint groups of loaders that must agree on it."""

from libc.stdlib cimport free
from libc.string cimport strchr, strlen, strncmp

from pyjvm.runtime.classes cimport find_loaded_class
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.loading.state cimport Registry, registry_of, state_of
from pyjvm.runtime.messages cimport copy_text
from pyjvm.runtime.mirrors cimport keep_with
from pyjvm.runtime.unloading cimport is_unloading
from pyjvm.system.containers cimport (
    NameEntry, NameTable, Vector, table_get, table_put, table_release, vector_append,
    vector_contains, vector_release, vector_remove,
)
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u32

cdef struct Group:
    Class* cls  # NULL until one of the loaders has it
    Vector loaders


cdef Group* group_of(const Vector* groups, Loader* loader) noexcept nogil:
    cdef u32 i
    for i in range(groups.count if groups else 0):
        if vector_contains(&(<Group*>groups.items[i]).loaders, loader):
            return <Group*>groups.items[i]
    return NULL


cdef void drop_group(Vector* groups, Group* group) noexcept nogil:
    vector_remove(groups, group)
    vector_release(&group.loaders)
    free(group)


# ---- Recording classes

cdef Class* enter(Registry* registry, Loader* loader, Class* cls) noexcept nogil:
    """Gives the other class that stands in the way, or NULL."""
    cdef Class* existing = find_loaded_class(loader, cls.name)
    if existing:
        return existing if existing != cls else NULL
    cdef Group* group = group_of(<Vector*>table_get(&registry.constraints, cls.name), loader)
    if group and group.cls and group.cls != cls:
        return group.cls
    if group:
        group.cls = cls
    lock_acquire(&loader.lock)
    table_put(&loader.classes, cls.name, cls)
    lock_release(&loader.lock)
    return NULL


cdef bint record(Thread* thread, Loader* loader, Class* cls) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    lock_acquire(&registry.lock)
    cdef Class* other = enter(registry, loader, cls)
    lock_release(&registry.lock)
    if other == NULL:
        return True
    if other == find_loaded_class(loader, cls.name):
        throw_new(
            thread, "java/lang/LinkageError",
            "loader %O attempted duplicate %K definition for %N. (%P)",
            loader, cls, cls.name, other)
    else:
        throw_new(
            thread, "java/lang/LinkageError",
            "loader constraint violation: loader %O wants to load %K %N. "
            "A different %K with the same name was previously loaded by %O. (%P)",
            loader, cls, cls.name, other, other.loader, other)
    return False


cdef public bint record_definition(Thread* thread, Class* cls) noexcept nogil:
    return record(thread, cls.loader, cls)


cdef public bint record_initiation(Thread* thread, Loader* loader, Class* cls) noexcept nogil:
    if cls.loader == loader:
        return True
    if cls.loader.holder and not keep_with(thread, loader.holder, cls.loader.holder):
        return False
    return record(thread, loader, cls)


# ---- Imposing constraints

cdef Group* own_group(Vector* groups, Loader* loader, const char* name) noexcept nogil:
    cdef Group* group = group_of(groups, loader)
    if group == NULL:
        group = <Group*>allocate(sizeof(Group))
        group.cls = find_loaded_class(loader, name)
        vector_append(&group.loaders, loader)
        vector_append(groups, group)
    return group


cdef bint impose(
    Registry* registry, const char* name, Loader* first, Loader* second
) noexcept nogil:
    cdef Class* first_class = find_loaded_class(first, name)
    cdef Class* second_class = find_loaded_class(second, name)
    if first_class and second_class:
        return first_class == second_class
    cdef Vector* groups = <Vector*>table_get(&registry.constraints, name)
    if groups == NULL:
        groups = <Vector*>allocate(sizeof(Vector))
        table_put(&registry.constraints, copy_text(name, strlen(name)), groups)
    cdef Group* kept = own_group(groups, first, name)
    cdef Group* merged = own_group(groups, second, name)
    if kept == merged:
        return True
    if kept.cls and merged.cls and kept.cls != merged.cls:
        return False
    if kept.cls == NULL:
        kept.cls = merged.cls
    cdef u32 i
    for i in range(merged.loaders.count):
        vector_append(&kept.loaders, merged.loaders.items[i])
    drop_group(groups, merged)
    return True


cdef const char* next_name(const char* descriptor) noexcept nogil:
    """The next class name on which loaders may differ: only the JDK can define java/..."""
    while descriptor := strchr(descriptor, c'L'):
        if strncmp(descriptor + 1, "java/", strlen("java/")):
            return descriptor + 1
        descriptor = strchr(descriptor, c';')
    return NULL


cdef public bint is_constrainable(const char* descriptor) noexcept nogil:
    return next_name(descriptor) != NULL


cdef char* type_around(const char* descriptor, const char* name, const char* end) noexcept nogil:
    """The name of the class or array type in the descriptor whose element is that name."""
    cdef const char* start = name - 1
    while start > descriptor and start[-1] == c'[':
        start -= 1
    return copy_text(start, end + 1 - start) if start[0] == c'[' else copy_text(name, end - name)


cdef public char* constrain_descriptor(
    VM* vm, const char* descriptor, Class* first, Class* second
) noexcept nogil:
    if first.loader.names == second.loader.names:
        return NULL
    cdef Registry* registry = registry_of(vm)
    cdef const char* start = next_name(descriptor)
    cdef const char* end
    cdef char* name
    cdef bint holds
    while start:
        end = strchr(start, c';')
        name = copy_text(start, end - start)
        lock_acquire(&registry.lock)
        holds = impose(registry, name, first.loader.names, second.loader.names)
        lock_release(&registry.lock)
        free(name)
        if not holds:
            return type_around(descriptor, start, end)
        start = next_name(end)
    return NULL


# ---- Unloading

cdef void purge_groups(Vector* groups) noexcept nogil:
    cdef Group* group
    cdef int i, j
    for i in reversed(range(<int>groups.count)):
        group = <Group*>groups.items[i]
        if group.cls and is_unloading(group.cls):
            group.cls = NULL
        for j in reversed(range(<int>group.loaders.count)):
            if state_of(<Loader*>group.loaders.items[j]).is_unloading:
                vector_remove(&group.loaders, group.loaders.items[j])
        if group.loaders.count < 2:
            drop_group(groups, group)


cdef public void purge_constraints(VM* vm) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    cdef NameTable old = registry.constraints
    cdef NameEntry* entry
    cdef u32 i
    registry.constraints = NameTable(NULL, 0, 0)
    for i in range(old.capacity):
        entry = &old.entries[i]
        if entry.name == NULL:
            continue
        purge_groups(<Vector*>entry.value)
        if (<Vector*>entry.value).count:
            table_put(&registry.constraints, entry.name, entry.value)
        else:
            vector_release(<Vector*>entry.value)
            free(entry.value)
            free(<void*>entry.name)
    table_release(&old)
