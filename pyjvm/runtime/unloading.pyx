"""Unloading classes. Holders are roots in young collections, so loaders die only in full ones."""

from pyjvm.runtime.collection cimport add_roots, add_weak_table, collect_classes
from pyjvm.runtime.loading.constraints cimport purge_constraints
from pyjvm.runtime.loading.state cimport Registry, registry_of, release_loader, state_of
from pyjvm.runtime.model cimport Loader, Tracer
from pyjvm.runtime.modules cimport purge_modules
from pyjvm.system.atomics cimport fetch_add
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.types cimport u32

cdef enum:
    CLASS_OVERHEAD = 4096  # often a class has a loader of its own, and so a page
    LEAST_GROWTH = 16 << 20


cdef u64 unloadable_size(const Class* cls) noexcept nogil:
    return cls.file.size + CLASS_OVERHEAD if cls.file and cls.loader.holder else 0


cdef inline Loader* loader_at(Registry* registry, u32 index) noexcept nogil:
    return <Loader*>registry.loaders.items[index]


cdef void trace_new_holders(Tracer* tracer) noexcept nogil:
    cdef Registry* registry = registry_of(tracer.vm)
    cdef u32 i
    if not tracer.is_full:
        for i in range(registry.old_loaders, registry.loaders.count):
            tracer.visit(tracer, loader_at(registry, i).holder)


cdef bint flag_dead_loaders(Tracer* tracer, Registry* registry) noexcept nogil:
    cdef bint found = False
    cdef Loader* loader
    cdef u32 i
    for i in range(registry.loaders.count):
        loader = loader_at(registry, i)
        if loader.holder and not tracer.is_alive(tracer, loader.holder):
            state_of(loader).is_unloading = found = True
    return found


cdef void release_dead_loaders(Registry* registry) noexcept nogil:
    cdef Loader* loader
    cdef u32 kept = 0, i, j
    for i in range(registry.loaders.count):
        loader = loader_at(registry, i)
        if state_of(loader).is_unloading:
            for j in range(loader.defined.count):
                registry.unloaded_count += (<Class*>loader.defined.items[j]).file != NULL
                registry.unloadable_bytes -= unloadable_size(<Class*>loader.defined.items[j])
            release_loader(loader)
        else:
            registry.loaders.items[kept] = loader
            kept += 1
    registry.loaders.count = kept


cdef void unload(Tracer* tracer) noexcept nogil:
    cdef Registry* registry = registry_of(tracer.vm)
    cdef u32 i
    if tracer.is_full and flag_dead_loaders(tracer, registry):
        for i in range(registry.unload_hooks.count):
            (<UnloadHook>registry.unload_hooks.items[i])(tracer.vm)
        purge_constraints(tracer.vm)
        for i in range(registry.loaders.count):
            purge_modules(loader_at(registry, i))
        release_dead_loaders(registry)
    if tracer.is_full:
        registry.settled_bytes = registry.unloadable_bytes
    registry.old_loaders = registry.loaders.count


cdef public void unloading_start(VM* vm) noexcept nogil:
    add_roots(vm, trace_new_holders)
    add_weak_table(vm, unload)


cdef public void add_unload_hook(VM* vm, UnloadHook hook) noexcept nogil:
    vector_append(&registry_of(vm).unload_hooks, <void*>hook)


cdef public void count_class(VM* vm, const Class* cls) noexcept nogil:
    fetch_add(&registry_of(vm).defined_count, 1)
    fetch_add(&registry_of(vm).unloadable_bytes, unloadable_size(cls))


cdef public void collect_if_classes_pile_up(Thread* thread) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef u64 settled = registry.settled_bytes
    if registry.unloadable_bytes > settled + max(settled, <u64>LEAST_GROWTH):
        registry.settled_bytes = registry.unloadable_bytes  # other threads need not as well
        collect_classes(thread)


cdef public bint is_unloading(const Class* cls) noexcept nogil:
    return state_of(cls.loader).is_unloading


cdef void* item_under_lock(Lock* lock, const Vector* vector, u32 index) noexcept nogil:
    """Other threads may be appending."""
    lock_acquire(lock)
    cdef void* item = vector.items[index]
    lock_release(lock)
    return item


cdef void each_class_of(Loader* loader, ClassVisitor visit, void* context) noexcept nogil:
    cdef u32 i
    for i in range(loader.defined.count):
        visit(<Class*>item_under_lock(&loader.lock, &loader.defined, i), context)


cdef public void each_class(VM* vm, ClassVisitor visit, void* context) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    cdef u32 i
    for i in range(registry.loaders.count):
        each_class_of(
            <Loader*>item_under_lock(&registry.lock, &registry.loaders, i), visit, context)


cdef public u64 defined_class_count(VM* vm) noexcept nogil:
    return registry_of(vm).defined_count


cdef public u64 unloaded_class_count(VM* vm) noexcept nogil:
    return registry_of(vm).unloaded_count
