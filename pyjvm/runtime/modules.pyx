"""Run-time packages and modules. A loader's lock guards its packages and its modules."""

from libc.stdlib cimport free
from libc.string cimport strcmp, strlen, strncmp, strrchr

from pyjvm.runtime.classes cimport loader_of
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.loading.state cimport LoaderState, is_boot, state_of
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.messages cimport copy_text
from pyjvm.runtime.mirrors cimport keep_with, set_mirror_module
from pyjvm.runtime.model cimport class_of, hidden_word, set_hidden_word
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.containers cimport (
    table_get, table_put, vector_append, vector_contains, vector_release, vector_remove,
)
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate, arena_copy_text
from pyjvm.system.types cimport u32


cdef inline Module* java_base(VM* vm) noexcept nogil:
    return <Module*>vm.modules


cdef const char* kept_text(Loader* loader, const char* text) noexcept nogil:
    return arena_copy_text(&loader.arena, text, strlen(text)) if text else NULL


cdef Module* new_module(Loader* loader, const char* name) noexcept nogil:
    cdef Module* module = <Module*>arena_allocate(&loader.arena, sizeof(Module))
    module.name = kept_text(loader, name)
    module.loader = loader
    table_put(&state_of(loader).modules, module.name, module)
    return module


cdef public void modules_start(VM* vm) noexcept nogil:
    vm.modules = new_module(vm.boot_loader, "java.base")


# ---- Packages

cdef Package* package_in(Module* module, const char* name) noexcept nogil:
    """The loader's package of that name; a new one goes into the module."""
    cdef Loader* loader = module.loader
    cdef Package* package = <Package*>table_get(&loader.packages, name)
    if package == NULL:
        package = <Package*>arena_allocate(&loader.arena, sizeof(Package))
        package.name = kept_text(loader, name)
        package.module = module
        table_put(&loader.packages, package.name, package)
    return package


cdef char* package_name(const char* class_name) noexcept nogil:
    cdef const char* end = strrchr(class_name, c'/')
    return copy_text(class_name, end - class_name if end else 0)


cdef public Package* package_for(VM* vm, Loader* loader, const char* class_name) noexcept nogil:
    cdef bint is_early = is_boot(loader) and java_base(vm).object == NULL
    cdef char* name = package_name(class_name)
    lock_acquire(&loader.lock)
    cdef Package* package = package_in(
        java_base(vm) if is_early else state_of(loader).unnamed, name)
    lock_release(&loader.lock)
    free(name)
    return package


cdef public Package* find_package(Loader* loader, const char* name) noexcept nogil:
    lock_acquire(&loader.lock)
    cdef Package* package = <Package*>table_get(&loader.packages, name)
    lock_release(&loader.lock)
    return package


cdef public const char* boot_module_name(VM* vm, const char* class_name) noexcept nogil:
    if java_base(vm).object == NULL:
        return java_base(vm).name
    cdef char* name = package_name(class_name)
    cdef Package* package = find_package(vm.boot_loader, name)
    free(name)
    return package.module.name if package else NULL


# ---- Defining modules

cdef public Module* module_from(Thread* thread, Object* module) noexcept nogil:
    if hidden_word(module):
        return <Module*>hidden_word(module)
    return state_of(loader_of(thread, get_reference(module, "loader"))).unnamed


cdef bint check_package_names(
    Thread* thread, Loader* loader, const Vector* packages
) noexcept nogil:
    cdef const char* name
    cdef u32 i
    for i in range(0 if loader.trusted else packages.count):
        name = <char*>packages.items[i]
        if strcmp(name, "java") == 0 or strncmp(name, "java/", strlen("java/")) == 0:
            throw_new(
                thread, "java/lang/IllegalArgumentException",
                "Class loader (instance of): %N tried to define prohibited package name: %N",
                class_of(loader.object).name, name)
            return False
    return True


cdef Package* taken_package(Loader* loader, Module* own, const Vector* packages) noexcept nogil:
    cdef Package* package
    cdef u32 i
    for i in range(packages.count):
        package = <Package*>table_get(&loader.packages, <char*>packages.items[i])
        if package and package.module != own:
            return package
    return NULL


cdef void enter_module(
    Module* module, const Module* description, const Vector* packages
) noexcept nogil:
    cdef u32 i
    module.version = kept_text(module.loader, description.version)
    module.location = kept_text(module.loader, description.location)
    module.is_open = description.is_open
    for i in range(packages.count):
        package_in(module, <char*>packages.items[i])
    module.object = description.object
    set_hidden_word(module.object, module)


cdef void throw_taken(Thread* thread, const char* name, Package* package) noexcept nogil:
    if package.module.name:
        throw_new(
            thread, "java/lang/IllegalStateException",
            "Package %s for module %s is already in another module, %s, defined to the class "
            "loader", package.name, name, package.module.name)
    else:
        throw_new(
            thread, "java/lang/IllegalStateException",
            "Package %s for module %s is already in the unnamed module defined to the class loader",
            package.name, name)


cdef void refresh_mirror(Class* cls, void* thread) noexcept nogil:
    set_mirror_module(<Thread*>thread, cls)


cdef public void define_module(
    Thread* thread, const Module* description, const Vector* packages
) noexcept nogil:
    cdef Loader* loader = description.loader
    if not (check_package_names(thread, loader, packages)
            and keep_with(thread, loader.holder, description.object)):
        return
    lock_acquire(&loader.lock)
    cdef Module* module = <Module*>table_get(&state_of(loader).modules, description.name)
    cdef bint is_duplicate = module != NULL and module.object != NULL
    cdef Package* taken = taken_package(loader, module, packages)
    if not is_duplicate and taken == NULL:
        enter_module(
            module if module else new_module(loader, description.name), description, packages)
    lock_release(&loader.lock)
    if is_duplicate:
        throw_new(
            thread, "java/lang/IllegalStateException", "Module %s is already defined", module.name)
    elif taken:
        throw_taken(thread, description.name, taken)
    elif module == java_base(thread.vm):
        each_class(thread.vm, refresh_mirror, thread)


cdef public void set_boot_unnamed_module(Thread* thread, Object* module) noexcept nogil:
    if keep_with(thread, NULL, module):
        state_of(thread.vm.boot_loader).unnamed.object = module


# ---- Reading and exporting

cdef void add_edge(Loader* owner, Vector* modules, Module* module) noexcept nogil:
    lock_acquire(&owner.lock)
    if not vector_contains(modules, module):
        vector_append(modules, module)
    lock_release(&owner.lock)


cdef bint has_edge(Loader* owner, Vector* modules, Module* module) noexcept nogil:
    lock_acquire(&owner.lock)
    cdef bint found = vector_contains(modules, module)
    lock_release(&owner.lock)
    return found


cdef public void add_reads(Module* module, Module* other) noexcept nogil:
    if module.name:
        add_edge(module.loader, &module.reads, other)


cdef public void add_exports(Package* package, Module* other) noexcept nogil:
    add_edge(package.module.loader, &package.exports, other)


cdef public bint module_reads(VM* vm, Module* module, Module* other) noexcept nogil:
    if module.name == NULL or other == module or other == java_base(vm):
        return True
    if other.name == NULL and module.reads_all_unnamed:
        return True
    return has_edge(module.loader, &module.reads, other)


cdef public bint is_exported(Package* package, Module* other) noexcept nogil:
    cdef Module* module = package.module
    if package.exported_to_all or module.name == NULL or module.is_open:
        return True
    if other.name == NULL and package.exported_to_unnamed:
        return True
    return has_edge(module.loader, &package.exports, other)


cdef void purge_edges(Loader* owner, Vector* modules) noexcept nogil:
    cdef int i
    if state_of(owner).is_unloading:
        vector_release(modules)
    for i in reversed(range(<int>modules.count)):
        if state_of((<Module*>modules.items[i]).loader).is_unloading:
            vector_remove(modules, modules.items[i])


cdef public void purge_modules(Loader* loader) noexcept nogil:
    cdef LoaderState* state = state_of(loader)
    cdef u32 i
    for i in range(state.modules.capacity):
        if state.modules.entries[i].name:
            purge_edges(loader, &(<Module*>state.modules.entries[i].value).reads)
    for i in range(loader.packages.capacity):
        if loader.packages.entries[i].name:
            purge_edges(loader, &(<Package*>loader.packages.entries[i].value).exports)
