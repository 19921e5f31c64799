"""Finding a class by its name and a loader (JVMS 5.3.1 to 5.3.3)."""

from libc.stdlib cimport free
from libc.string cimport memset, strchr, strcmp, strlen, strspn

from pyjvm.classfile.format cimport skip_type
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.classes cimport Definition, array_class_of, primitive_class
from pyjvm.runtime.exceptions cimport is_pending, throw_caused, throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.loading.class_cache cimport parse_boot_class
from pyjvm.runtime.loading.constraints cimport record_initiation
from pyjvm.runtime.loading.state cimport (
    MOST_DIMENSIONS, Derivation, define_boot_class, is_boot, state_of,
)
from pyjvm.runtime.messages cimport copy_text, format_message
from pyjvm.runtime.model cimport Class, Loader, Thread, mirrored_class
from pyjvm.runtime.modules cimport boot_module_name
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit
from pyjvm.runtime.strings cimport new_string
from pyjvm.system.containers cimport table_get
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.types cimport u8

cdef enum:
    LONGEST_NAME = 0xFFFF


cdef public Class* find_loaded_class(Loader* loader, const char* name) noexcept nogil:
    loader = loader.names
    lock_acquire(&loader.lock)
    cdef Class* cls = <Class*>table_get(&loader.classes, name)
    lock_release(&loader.lock)
    return cls


cdef public bint is_circular(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    cdef Derivation* derivation = <Derivation*>thread.linking
    while derivation:
        if derivation.loader == loader and strcmp(derivation.name, name) == 0:
            throw_new(thread, "java/lang/ClassCircularityError", "%s", name)
            return True
        derivation = derivation.outer
    return False


# In this section NULL with nothing pending means that there is no such class.

cdef Class* ask_boot_loader(Thread* thread, const char* name) noexcept nogil:
    cdef Definition definition
    memset(&definition, 0, sizeof(definition))
    cdef u8* data = thread.vm.hooks.read_boot_class(thread, name, &definition.size)
    if data == NULL:
        return NULL
    definition.name, definition.data = name, data
    definition.parsed = parse_boot_class(
        thread.vm, data, definition.size, boot_module_name(thread.vm, name) != NULL)
    cdef Class* cls = define_boot_class(thread, &definition)
    free(data)
    return cls


cdef Class* call_load_class(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    cdef char* dotted = format_message(thread.vm, "%N", name)
    cdef Object* string = new_string(thread, dotted)
    free(dotted)
    if string == NULL:
        return NULL
    cdef Object* mirror = call_virtual(
        thread, loader.object, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", string).p
    if thread.pending or mirror == NULL:
        return NULL
    cdef Class* cls = mirrored_class(mirror)
    return cls if cls.file and not cls.is_hidden and strcmp(cls.name, name) == 0 else NULL


cdef Class* ask_java_loader(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    cdef Class* cls = NULL
    # The built-in loaders hand the packages of boot modules straight to the boot loader.
    if state_of(loader).is_built_in and boot_module_name(thread.vm, name):
        cls = search(thread, thread.vm.boot_loader, name)
    if cls == NULL and thread.pending == NULL:
        cls = call_load_class(thread, loader, name)
    return cls if cls and record_initiation(thread, loader, cls) else NULL


cdef Class* ask_serial_loader(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    monitor_enter(thread, loader.object)
    if thread.pending:
        return NULL
    cdef Class* cls = find_loaded_class(loader, name)
    if cls == NULL:
        cls = ask_java_loader(thread, loader, name)
    monitor_exit(thread, loader.object)
    return cls


cdef Class* search_element(Thread* thread, Loader* loader, const char* element) noexcept nogil:
    """The type that a whole, unchecked descriptor without dimensions names."""
    cdef size_t length = strlen(element)
    if length == 1 and strchr("ZBCSIJFD", element[0]):
        return primitive_class(thread.vm, element[0])
    if length < 3 or element[0] != c'L' or element[1] == c'[' or element[length - 1] != c';':
        return NULL
    cdef char* name = copy_text(element + 1, length - 2)
    cdef Class* cls = search(thread, loader, name)
    free(name)
    return cls


cdef Class* search_array(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    cdef size_t dimensions = strspn(name, "[")
    if dimensions > MOST_DIMENSIONS:
        return NULL
    cdef Class* cls = search_element(thread, loader, name + dimensions)
    while cls and dimensions:
        cls = array_class_of(thread, cls)
        dimensions -= 1
    return cls


cdef Class* search(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    loader = loader.names
    if name[0] == c'[':
        return search_array(thread, loader, name)
    cdef Class* cls = find_loaded_class(loader, name)
    if cls or strlen(name) > LONGEST_NAME or is_circular(thread, loader, name):
        return cls
    if is_boot(loader):
        return ask_boot_loader(thread, name)
    if state_of(loader).is_parallel_capable:
        return ask_java_loader(thread, loader, name)
    return ask_serial_loader(thread, loader, name)


# ---- The ways to report a missing class

cdef public Class* find_boot_class(Thread* thread, const char* name) noexcept nogil:
    return search(thread, thread.vm.boot_loader, name)


cdef public Class* find_class(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    cdef Class* cls = search(thread, loader, name)
    if cls == NULL and thread.pending == NULL:
        throw_new(thread, "java/lang/ClassNotFoundException", "%s", name)
    return cls


cdef public Class* load_class(Thread* thread, Loader* loader, const char* name) noexcept nogil:
    cdef Class* cls = search(thread, loader, name)
    if cls:
        return cls
    if thread.pending == NULL:
        throw_new(thread, "java/lang/NoClassDefFoundError", "%s", name)
    elif is_pending(thread, "java/lang/ClassNotFoundException"):
        throw_caused(thread, "java/lang/NoClassDefFoundError", "%s", name)
    return NULL


cdef public Class* boot_class(Thread* thread, const char* name) noexcept nogil:
    cdef Class* cls = load_class(thread, thread.vm.boot_loader, name)
    return cls if cls and initialize_class(thread, cls) else NULL


cdef public Class* load_type(Thread* thread, Loader* loader, const char* descriptor) noexcept nogil:
    cdef size_t length = skip_type(descriptor) - descriptor
    if length == 1:
        return primitive_class(thread.vm, descriptor[0])
    cdef char* name = (
        copy_text(descriptor + 1, length - 2) if descriptor[0] == c'L'
        else copy_text(descriptor, length))
    cdef Class* cls = load_class(thread, loader, name)
    free(name)
    return cls
