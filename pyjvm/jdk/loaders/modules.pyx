"""The natives of java.lang.Module, and those that list the boot loader's packages."""

from libc.stdlib cimport free

from pyjvm.heap.layout cimport Object, array_length, load_element
from pyjvm.runtime.classes cimport loader_of
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport VM, Loader, Thread
from pyjvm.runtime.modules cimport (
    Module, Package, add_exports, add_reads, define_module, find_package, module_from,
    set_boot_unnamed_module,
)
from pyjvm.runtime.strings cimport internal_name, new_string, new_string_array, string_text
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.types cimport u32


cdef char* optional_text(VM* vm, Object* string) noexcept nogil:
    return string_text(vm, string) if string else NULL


cdef public void JVM_DefineModule(
    Thread* thread, Object* module, bint is_open, Object* version, Object* location,
    Object* package_names,
) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Vector packages = Vector(NULL, 0, 0)
    cdef Module description
    cdef u32 i
    for i in range(<u32>array_length(package_names) if package_names else 0):
        vector_append(&packages, internal_name(vm, load_element(package_names, i)))
    description.name = string_text(vm, get_reference(module, "name"))
    description.version = optional_text(vm, version)
    description.location = optional_text(vm, location)
    description.object = module
    description.loader = loader_of(thread, get_reference(module, "loader"))
    description.is_open = is_open
    define_module(thread, &description, &packages)
    free(<void*>description.name)
    free(<void*>description.version)
    free(<void*>description.location)
    for i in range(packages.count):
        free(packages.items[i])
    vector_release(&packages)


cdef public void JVM_SetBootLoaderUnnamedModule(Thread* thread, Object* module) noexcept nogil:
    set_boot_unnamed_module(thread, module)


cdef public void JVM_AddReadsModule(Thread* thread, Object* module, Object* other) noexcept nogil:
    if other:
        add_reads(module_from(thread, module), module_from(thread, other))
    else:
        module_from(thread, module).reads_all_unnamed = True


cdef Package* package_to_export(Thread* thread, Object* owner, Object* name) noexcept nogil:
    """NULL, and nothing thrown, if the module exports everything anyway."""
    cdef Module* module = module_from(thread, owner)
    if module.name == NULL or module.is_open:
        return NULL
    cdef char* text = internal_name(thread.vm, name)
    cdef Package* package = find_package(module.loader, text)
    if package == NULL or package.module != module:
        package = NULL
        throw_new(
            thread, "java/lang/IllegalArgumentException", "Package %s not found in from_module %s",
            text, module.name)
    free(text)
    return package


cdef public void JVM_AddModuleExports(
    Thread* thread, Object* module, Object* name, Object* other
) noexcept nogil:
    cdef Package* package = package_to_export(thread, module, name)
    if package:
        add_exports(package, module_from(thread, other))


cdef public void JVM_AddModuleExportsToAll(
    Thread* thread, Object* module, Object* name
) noexcept nogil:
    cdef Package* package = package_to_export(thread, module, name)
    if package:
        package.exported_to_all = True


cdef public void JVM_AddModuleExportsToAllUnnamed(
    Thread* thread, Object* module, Object* name
) noexcept nogil:
    cdef Package* package = package_to_export(thread, module, name)
    if package:
        package.exported_to_unnamed = True


cdef const char* system_location(const Package* package) noexcept nogil:
    """Where the boot loader found classes of the package, or NULL if it has none."""
    if package == NULL or not package.has_classes:
        return NULL
    return package.module.location if package.module.name else package.location


cdef public Object* JVM_GetSystemPackage(Thread* thread, Object* name) noexcept nogil:
    cdef char* text = string_text(thread.vm, name)
    cdef const char* location = system_location(find_package(thread.vm.boot_loader, text))
    free(text)
    return new_string(thread, location) if location else NULL


cdef Vector system_package_names(Loader* loader) noexcept nogil:
    cdef Vector names = Vector(NULL, 0, 0)
    cdef u32 i
    lock_acquire(&loader.lock)
    for i in range(loader.packages.capacity):
        if system_location(<Package*>loader.packages.entries[i].value):
            vector_append(&names, loader.packages.entries[i].name)
    lock_release(&loader.lock)
    return names


cdef public Object* JVM_GetSystemPackages(Thread* thread) noexcept nogil:
    cdef Vector names = system_package_names(thread.vm.boot_loader)
    cdef Object* array = new_string_array(thread, &names)
    vector_release(&names)
    return array
