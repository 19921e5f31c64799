"""What defining a class does beyond the class's own metadata, undone and done again."""

from libc.string cimport memcpy, memset

from pyjvm.cache.archives cimport RecordKey
from pyjvm.classfile.format cimport ClassFile
from pyjvm.runtime.classes cimport ParsedClass, find_loaded_class
from pyjvm.runtime.loading.constraints cimport record_definition
from pyjvm.runtime.loading.layout cimport set_first_entries
from pyjvm.runtime.loading.state cimport linkage_of, list_class, note_known_class, registry_of
from pyjvm.runtime.model cimport Method
from pyjvm.runtime.modules cimport package_for, package_of


cdef inline void shift(const void* pointer, ssize_t distance) noexcept nogil:
    (<char**>pointer)[0] += distance


cdef public void move_class_file(Class* cls, char* place) noexcept nogil:
    """The original is never freed: the loader's table of classes has the name in it."""
    cdef ParsedClass* parsed = &linkage_of(cls).parsed
    cdef RecordKey key = parsed.key
    cdef ssize_t distance = place - <const char*>cls.file
    cdef int i
    cls.file = <const ClassFile*>memcpy(place, cls.file, cls.file.size)
    memset(parsed, 0, sizeof(ParsedClass))  # its padding has bytes from some stack
    parsed.file, parsed.is_mapped, parsed.key = cls.file, True, key
    shift(&cls.name, distance)
    for i in range(cls.field_count):
        shift(&cls.fields[i].info, distance)
        shift(&cls.fields[i].name, distance)
        shift(&cls.fields[i].descriptor, distance)
    for i in range(cls.method_count):
        shift(&cls.methods[i].info, distance)
        shift(&cls.methods[i].name, distance)
        shift(&cls.methods[i].descriptor, distance)


cdef public void untie_class(Class* cls) noexcept nogil:
    cdef Method* method
    cdef int i
    cls.loader = NULL
    cls.package = NULL
    if cls.component:
        cls.interfaces = NULL
    linkage_of(cls).parsed.key.archive = NULL
    for i in range(cls.method_count):
        method = &cls.methods[i]
        method.frame_entry = NULL
        method.compiled_entry = NULL
        method.dispatch = NULL


cdef public void tie_class(VM* vm, Class* cls) noexcept nogil:
    cdef int i
    cls.loader = vm.boot_loader
    if cls.component:
        cls.package = cls.component.package
        cls.interfaces = registry_of(vm).array_interfaces
    elif cls.primitive:
        cls.package = find_loaded_class(cls.loader, "java/lang/Object").package
    else:
        cls.package = package_for(vm, cls.loader, cls.name)
        linkage_of(cls).parsed.key.archive = registry_of(vm).boot_archive.archive
    for i in range(cls.method_count):
        set_first_entries(vm, &cls.methods[i])


cdef public void adopt_class(Thread* thread, Class* cls) noexcept nogil:
    tie_class(thread.vm, cls)
    list_class(cls)
    if cls.file:
        note_known_class(thread.vm, cls)
        record_definition(thread, cls)
        package_of(cls).has_classes = True
        registry_of(thread.vm).defined_count += 1
