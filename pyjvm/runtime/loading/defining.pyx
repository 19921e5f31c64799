"""Deriving a class from a class file (JVMS 5.3.5)."""

from libc.stdio cimport fflush, printf, snprintf, stdout
from libc.stdlib cimport free
from libc.string cimport strcmp, strlen, strncmp

from pyjvm.classfile.format cimport MARK_HIDDEN, ClassFile, class_name_at
from pyjvm.classfile.parser cimport PARSE_TRUSTED, Rejection, parse_class
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.access cimport same_package
from pyjvm.runtime.classes cimport Definition, ParsedClass, find_loaded_class, keep_alive
from pyjvm.runtime.exceptions cimport is_pending, take_pending, throw_new
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.loading.class_cache cimport parser_flags, release_parsed
from pyjvm.runtime.loading.constraints cimport record_definition
from pyjvm.runtime.loading.hierarchy cimport check_final_methods, derive_supertypes
from pyjvm.runtime.loading.layout cimport make_fields, make_methods
from pyjvm.runtime.loading.state cimport (
    Derivation, Registry, is_boot, is_circular, linkage_of, list_class, new_class,
    new_hidden_loader, register_loader, registry_of, release_loader, state_of,
)
from pyjvm.runtime.members cimport declared_method, offset_of
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.mirrors cimport create_mirror, keep_with
from pyjvm.runtime.model cimport VM, Class, Loader, Thread
from pyjvm.runtime.modules cimport boot_module_name, module_of, package_for, package_of
from pyjvm.runtime.resolution cimport nest_host_of
from pyjvm.runtime.unloading cimport collect_if_classes_pile_up, count_class
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.printable cimport make_printable

cdef enum:
    HIDDEN_SUFFIX_SIZE = 20  # "+0x", 16 digits and the NUL


cdef bint is_jdk_code(VM* vm, Loader* loader, const Definition* definition) noexcept nogil:
    """Whether the bytes are the JDK's or the VM's own, and so known to be well formed."""
    if definition.is_trusted:
        return True
    if is_boot(loader):
        return definition.name != NULL and boot_module_name(vm, definition.name) != NULL
    return (state_of(loader).is_built_in and definition.source != NULL
            and strncmp(definition.source, "jrt:/", strlen("jrt:/")) == 0)


cdef ParsedClass parse(Thread* thread, const Definition* definition, int flags) noexcept nogil:
    cdef Rejection rejection
    cdef ParsedClass parsed = definition.parsed
    if parsed.file == NULL:
        parsed.file = parse_class(
            definition.data, definition.size, definition.name, flags, &rejection)
    if parsed.file == NULL:
        throw_new(thread, rejection.error, "%s", rejection.message)
    return parsed


cdef bint name_class(Thread* thread, Class* cls, const Definition* definition) noexcept nogil:
    cdef const char* name = class_name_at(cls.file, cls.file.this_class)
    if definition.name and definition.is_hidden:
        name = definition.name
    elif definition.name and strcmp(definition.name, name):
        throw_new(
            thread, "java/lang/NoClassDefFoundError", "%s (wrong name: %s)", definition.name, name)
        return False
    cls.name = name
    cls.package = package_for(thread.vm, cls.loader.names, name)
    if not cls.loader.trusted and strncmp(name, "java/", strlen("java/")) == 0:
        throw_new(
            thread, "java/lang/SecurityException",
            "Class loader (instance of): %O tried to load prohibited package name: %N",
            cls.loader, package_of(cls).name)
        return False
    if definition.lookup and not same_package(definition.lookup, cls):
        throw_new(
            thread, "java/lang/IllegalArgumentException",
            "Lookup class and defined class are in different packages")
        return False
    cdef size_t size = strlen(name) + HIDDEN_SUFFIX_SIZE
    if definition.is_hidden:
        cls.name = <char*>arena_allocate(&cls.loader.arena, size)
        snprintf(<char*>cls.name, size, "%s+0x%016zx", name, <size_t>cls)
    return True


cdef bint load_supertypes(Thread* thread, Class* cls) noexcept nogil:
    if is_circular(thread, cls.loader, cls.name):
        return False
    cdef Derivation derivation
    derivation.outer = <Derivation*>thread.linking
    derivation.loader = cls.loader
    derivation.name = cls.name
    thread.linking = &derivation
    cdef bint derived = derive_supertypes(thread, cls)
    thread.linking = derivation.outer
    return derived


cdef bint derive(
    Thread* thread, Class* cls, const Definition* definition, bint trusted
) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef const ClassFile* file = cls.file
    cls.access = file.access
    cls.is_hidden = definition.is_hidden
    cls.needs_verification = (
        registry.verify_boot if trusted or is_boot(cls.loader) else registry.verify_others)
    if not (name_class(thread, cls, definition) and load_supertypes(thread, cls)):
        return False
    cdef bint marks_count = cls.loader.trusted or definition.is_trusted
    make_fields(cls, marks_count)
    make_methods(thread.vm, cls, marks_count)
    cls.resolved = <void**>arena_allocate(
        &cls.loader.arena, file.resolvable_count * sizeof(void*))
    cls.resolved[file.this_class] = cls
    return trusted or check_final_methods(thread, cls)


cdef public void note_known_class(VM* vm, Class* cls) noexcept nogil:
    if strcmp(cls.name, "java/lang/invoke/MethodHandle") == 0:
        vm.known.handle_form = offset_of(cls, "form")
    elif strcmp(cls.name, "java/lang/invoke/LambdaForm") == 0:
        vm.known.form_entry = offset_of(cls, "vmentry")
    elif strcmp(cls.name, "jdk/internal/vm/Continuation") == 0:
        # On HotSpot these two leave no frame.
        declared_method(cls, "doYield", NULL).marks |= MARK_HIDDEN
        declared_method(cls, "enterSpecial", NULL).marks |= MARK_HIDDEN


cdef bint publish(Thread* thread, Class* cls, const Definition* definition) noexcept nogil:
    """Makes the mirror, and makes the class known to its loader and to the collector."""
    cdef Loader* loader = cls.loader
    cdef Object* mirror = NULL
    if definition.is_nestmate:
        cls.nest_host = nest_host_of(thread, definition.lookup)
        if cls.nest_host == NULL:
            return False
    if registry_of(thread.vm).mirror.name:
        mirror = create_mirror(thread, cls, definition.protection_domain, definition.class_data)
        if mirror == NULL:
            return False
    if cls.nest_host and not keep_alive(thread, cls, cls.nest_host.shape.mirror):
        return False
    if loader.names != loader:
        loader.holder = mirror
        register_loader(thread.vm, loader)
    elif mirror and not keep_with(thread, loader.holder, mirror):
        return False
    if is_boot(loader):
        note_known_class(thread.vm, cls)
    return cls.is_hidden or record_definition(thread, cls)


cdef void print_loading(VM* vm, Class* cls, const Definition* definition) noexcept nogil:
    cdef double seconds = (monotonic_nanos() - registry_of(vm).start_nanos) / 1e9
    cdef char* line
    if definition.lookup:
        line = format_message(vm, "%N source: %N", cls.name, definition.lookup.name)
    elif definition.source:
        line = format_message(vm, "%N source: %s", cls.name, definition.source)
    elif is_boot(cls.loader) and module_of(cls).name:
        line = format_message(vm, "%N source: jrt:/%s", cls.name, module_of(cls).name)
    else:
        line = format_message(vm, "%N source: __JVM_DefineClass__", cls.name)
    printf("[%.3fs][info][class,load] %s\n", seconds, make_printable(line))
    fflush(stdout)
    free(line)


cdef public Class* define_class(
    Thread* thread, Loader* loader, const Definition* definition
) noexcept nogil:
    collect_if_classes_pile_up(thread)
    loader = loader.names
    cdef int flags = parser_flags(thread.vm, is_jdk_code(thread.vm, loader, definition))
    cdef bint trusted = flags & PARSE_TRUSTED
    cdef ParsedClass parsed = parse(thread, definition, flags)
    if parsed.file == NULL:
        return NULL
    if definition.is_hidden and not definition.is_strong:
        loader = new_hidden_loader(loader)
    cdef Class* cls = new_class(loader)
    cls.file = parsed.file
    linkage_of(cls).parsed = parsed
    if not (derive(thread, cls, definition, trusted) and publish(thread, cls, definition)):
        release_parsed(&parsed)
        if loader.names != loader:
            release_loader(loader)
        return NULL
    list_class(cls)
    package_of(cls).has_classes = True
    count_class(thread.vm, cls)
    if flag(thread.vm, "PrintClassLoading"):
        print_loading(thread.vm, cls, definition)
    return cls


cdef public Class* define_boot_class(Thread* thread, const Definition* definition) noexcept nogil:
    cdef Class* cls = define_class(thread, thread.vm.boot_loader, definition)
    if cls == NULL and is_pending(thread, "java/lang/LinkageError"):
        cls = find_loaded_class(thread.vm.boot_loader, definition.name)
        if cls:
            take_pending(thread)
    return cls
