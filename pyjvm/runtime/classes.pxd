"""Finding and defining classes (JVMS 5.3). Names are in internal form: "java/lang/String", "[I".

Unless it says otherwise, a function may run Java code, and gives NULL with an exception pending.
"""

from pyjvm.cache.archives cimport RecordKey
from pyjvm.classfile.format cimport ClassFile
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Class, Loader, Thread
from pyjvm.system.types cimport u8

# A class file that has been parsed and checked, by this process or by an earlier one.
cdef public struct ParsedClass:
    const ClassFile* file  # NULL if there is none
    bint is_mapped  # otherwise its owner frees it
    RecordKey key

cdef struct Definition:
    const char* name  # the expected name, or NULL
    const u8* data
    size_t size
    ParsedClass parsed  # if it has a file, that stands for `data`, and define_class takes it over
    const char* source  # where it came from, or NULL
    Object* protection_domain
    Object* class_data
    Class* lookup  # for Lookup.defineClass and defineHiddenClass
    bint is_hidden
    bint is_nestmate
    bint is_strong
    bint is_trusted  # the VM's annotations count in it

# The three steps of start-up, which run no Java code. The second loads the classes that arrays and
# mirrors need, unless they are there. The third makes all the mirrors, and fills vm.known.
cdef extern void boot_loader_start(VM* vm) noexcept nogil
cdef extern void load_first_classes(Thread* thread) noexcept nogil
cdef extern void classes_start(Thread* thread) noexcept nogil
# The Loader of a java.lang.ClassLoader, or of null. Never fails.
cdef extern Loader* loader_of(Thread* thread, Object* class_loader) noexcept nogil
# Only its mirror keeps a hidden class that is not strong alive: hold that before any collection.
cdef extern Class* define_class(
    Thread* thread, Loader* loader, const Definition* definition
) noexcept nogil
# NULL if the loader has not recorded the name. Runs no Java code and throws nothing.
cdef extern Class* find_loaded_class(Loader* loader, const char* name) noexcept nogil
# As Class.forName without initialising: a missing class is a ClassNotFoundException.
cdef extern Class* find_class(Thread* thread, Loader* loader, const char* name) noexcept nogil
# As resolution does it: a missing class is a NoClassDefFoundError.
cdef extern Class* load_class(Thread* thread, Loader* loader, const char* name) noexcept nogil
# NULL with nothing pending if the boot loader has no such class.
cdef extern Class* find_boot_class(Thread* thread, const char* name) noexcept nogil
# A class of the boot loader, initialised.
cdef extern Class* boot_class(Thread* thread, const char* name) noexcept nogil
# The first type of a descriptor, which may be primitive or void.
cdef extern Class* load_type(Thread* thread, Loader* loader, const char* descriptor) noexcept nogil
cdef extern Class* array_class_of(Thread* thread, Class* component) noexcept nogil
# By type_code. Never fails.
cdef extern Class* primitive_class(VM* vm, char code) noexcept nogil
# Keeps an object for as long as the class lives. False with OutOfMemoryError pending.
cdef extern bint keep_alive(Thread* thread, Class* cls, Object* obj) noexcept nogil
