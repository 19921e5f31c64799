"""Run-time packages and modules (JVMS 5.3.6). They live in the arena of their loader."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Class, Loader, Thread
from pyjvm.system.containers cimport Vector

cdef struct Module:
    const char* name  # NULL if it is unnamed
    const char* version  # or NULL
    const char* location  # or NULL
    Object* object  # NULL for the boot loader's, until the JDK has made them
    Loader* loader
    bint is_open
    bint reads_all_unnamed
    Vector reads

cdef struct Package:
    const char* name  # "java/lang", or "" for the unnamed package
    Module* module
    const char* location  # for a package on the boot class path: the entry that it came from
    bint has_classes
    bint exported_to_all
    bint exported_to_unnamed
    Vector exports  # the modules that it is exported to by name

# Makes java.base, to which all boot classes belong until the JDK defines it.
cdef extern void modules_start(VM* vm) noexcept nogil
# The module in which the boot loader should look for a class: NULL if its package is in none of
# that loader's modules, so that only -Xbootclasspath/a can have it.
cdef extern const char* boot_module_name(VM* vm, const char* class_name) noexcept nogil
# The package of a class that the loader defines. A new one is in its unnamed module.
cdef extern Package* package_for(VM* vm, Loader* loader, const char* class_name) noexcept nogil
cdef extern Package* find_package(Loader* loader, const char* name) noexcept nogil
# Of a java.lang.Module.
cdef extern Module* module_from(Thread* thread, Object* module) noexcept nogil
# `description` has all but `reads`, and is copied, as are the names in `packages`. May throw.
cdef extern void define_module(
    Thread* thread, const Module* description, const Vector* packages
) noexcept nogil
cdef extern void set_boot_unnamed_module(Thread* thread, Object* module) noexcept nogil
cdef extern void add_reads(Module* module, Module* other) noexcept nogil
cdef extern void add_exports(Package* package, Module* other) noexcept nogil
cdef extern bint module_reads(VM* vm, Module* module, Module* other) noexcept nogil
cdef extern bint is_exported(Package* package, Module* other) noexcept nogil
# Drops a loader's edges to modules that are being unloaded, or all if the loader itself is.
cdef extern void purge_modules(Loader* loader) noexcept nogil


cdef inline Package* package_of(const Class* cls) noexcept nogil:
    return <Package*>cls.package


cdef inline Module* module_of(const Class* cls) noexcept nogil:
    return package_of(cls).module
