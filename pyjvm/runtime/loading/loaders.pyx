"""The VM's record of each class loader, and the first classes of all."""

from libc.limits cimport UINT_MAX
from libc.stdlib cimport free
from libc.string cimport strchr, strlen

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_FINAL, ACC_PUBLIC
from pyjvm.heap.layout cimport Object, compress
from pyjvm.runtime.classes cimport array_class_of, find_boot_class
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.initialization cimport link_class
from pyjvm.runtime.loading.class_cache cimport release_parsed
from pyjvm.runtime.loading.state cimport (
    PRIMITIVE_COUNT, ClassLinkage, LoaderState, MirrorOffsets, Registry, has_boot_class, linkage_of,
    state_of,
)
from pyjvm.runtime.members cimport get_reference, offset_of
from pyjvm.runtime.mirrors cimport create_mirror
from pyjvm.runtime.model cimport (
    CLASS_INITIALIZED, VM, Class, Known, Loader, Thread, hidden_word, set_hidden_word,
)
from pyjvm.runtime.modules cimport Module, modules_start
from pyjvm.runtime.unloading cimport unloading_start
from pyjvm.system.atomics cimport release_fence
from pyjvm.system.containers cimport table_release, vector_append, vector_release
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.memory cimport allocate, arena_allocate, arena_copy_text, arena_release, fatal
from pyjvm.system.types cimport u32

cdef extern from * nogil:
    """
    /* In the order of newarray's operands. */
    static const char PRIMITIVE_CODES[] = "ZCFDBSIJV";
    static const char *const PRIMITIVE_NAMES[] = {
        "boolean", "char", "float", "double", "byte", "short", "int", "long", "void"};
    """
    const char* PRIMITIVE_CODES
    const char** PRIMITIVE_NAMES

cdef enum:
    FIRST_ARRAY_OPERAND = 4


cdef public Registry* registry_of(VM* vm) noexcept nogil:
    if vm.classes == NULL:
        vm.classes = allocate(sizeof(Registry))
    return <Registry*>vm.classes


cdef Loader* new_loader(Object* class_loader) noexcept nogil:
    cdef Loader* loader = <Loader*>allocate(sizeof(Loader))
    loader.object = class_loader
    loader.names = loader
    loader.linking = allocate(sizeof(LoaderState))
    state_of(loader).unnamed = <Module*>arena_allocate(&loader.arena, sizeof(Module))
    state_of(loader).unnamed.loader = loader
    return loader


cdef public Loader* new_hidden_loader(Loader* names) noexcept nogil:
    cdef Loader* loader = new_loader(names.object)
    loader.names = names
    loader.trusted = names.trusted
    return loader


cdef public void register_loader(VM* vm, Loader* loader) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    lock_acquire(&registry.lock)
    vector_append(&registry.loaders, loader)
    lock_release(&registry.lock)


cdef public void release_loader(Loader* loader) noexcept nogil:
    cdef u32 i
    for i in range(loader.defined.count):
        release_parsed(&linkage_of(<Class*>loader.defined.items[i]).parsed)
    vector_release(&loader.defined)
    table_release(&loader.classes)
    table_release(&loader.packages)
    table_release(&state_of(loader).modules)
    arena_release(&loader.arena)
    free(loader.linking)
    free(loader)


cdef Loader* adopt(VM* vm, Object* class_loader) noexcept nogil:
    cdef Loader* loader = new_loader(class_loader)
    cdef LoaderState* state = state_of(loader)
    loader.trusted = has_boot_class(
        class_loader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader")
    state.is_built_in = loader.trusted or has_boot_class(
        class_loader, "jdk/internal/loader/ClassLoaders$AppClassLoader")
    state.is_parallel_capable = get_reference(class_loader, "parallelLockMap") != NULL
    if state.is_built_in:
        keep_forever(vm, class_loader)
    else:
        loader.holder = class_loader
    return loader


cdef public Loader* loader_of(Thread* thread, Object* class_loader) noexcept nogil:
    if class_loader == NULL:
        return thread.vm.boot_loader
    cdef Registry* registry = registry_of(thread.vm)
    cdef Loader* loader
    if hidden_word(class_loader) == NULL:
        lock_acquire(&registry.lock)
        if hidden_word(class_loader) == NULL:
            loader = adopt(thread.vm, class_loader)
            vector_append(&registry.loaders, loader)
            release_fence()
            set_hidden_word(class_loader, loader)
        lock_release(&registry.lock)
    return <Loader*>hidden_word(class_loader)


cdef public Class* new_class(Loader* loader) noexcept nogil:
    cdef Class* cls = <Class*>arena_allocate(&loader.arena, sizeof(Class) + sizeof(ClassLinkage))
    cls.id = compress(cls)
    cls.loader = loader
    cls.linking = cls + 1
    return cls


cdef public void list_class(Class* cls) noexcept nogil:
    lock_acquire(&cls.loader.lock)
    vector_append(&cls.loader.defined, cls)
    lock_release(&cls.loader.lock)


cdef public Class* primitive_class(VM* vm, char code) noexcept nogil:
    return registry_of(vm).primitives[strchr(PRIMITIVE_CODES, code) - PRIMITIVE_CODES]


# ---- Start-up. Mirrors need Class, and keeping them needs Object[], so the first come late.

cdef Class* vital(Class* cls, const char* name) noexcept nogil:
    if cls == NULL:
        fatal("the class library has no usable %s", name)
    return cls


cdef Class* vital_class(Thread* thread, const char* name) noexcept nogil:
    return vital(find_boot_class(thread, name), name)


cdef void read_flags(VM* vm, Registry* registry) noexcept nogil:
    registry.verify_boot = flag(vm, "BytecodeVerificationLocal")
    registry.verify_others = flag(vm, "BytecodeVerificationRemote")
    registry.preview = flag(vm, "EnablePreview")
    registry.trace_limit = flag(vm, "MaxJavaStackTraceDepth")
    if registry.trace_limit == 0:
        registry.trace_limit = UINT_MAX
    registry.start_nanos = monotonic_nanos()


cdef Class* new_primitive(VM* vm, char code, const char* name) noexcept nogil:
    cdef Class* cls = new_class(vm.boot_loader)
    cls.name = arena_copy_text(&vm.boot_loader.arena, name, strlen(name))
    cls.primitive = code
    cls.access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT
    cls.state = CLASS_INITIALIZED
    cls.package = vm.known.object_class.package
    cls.display[0] = cls.id
    cls.secondaries = vm.known.object_class.secondaries  # none
    list_class(cls)
    return cls


cdef void make_primitives(Thread* thread) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Class** primitives = registry_of(vm).primitives
    cdef int i
    for i in range(PRIMITIVE_COUNT):
        if primitives[i] == NULL:
            primitives[i] = new_primitive(vm, PRIMITIVE_CODES[i], PRIMITIVE_NAMES[i])
        if PRIMITIVE_CODES[i] != c'V':
            vm.known.primitive_arrays[FIRST_ARRAY_OPERAND + i] = array_class_of(
                thread, primitives[i])


cdef void make_first_mirrors(Thread* thread) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Class* mirror_class = vm.known.class_class
    cdef MirrorOffsets* offsets = &registry_of(vm).mirror
    offsets.name = offset_of(mirror_class, "name")
    offsets.module = offset_of(mirror_class, "module")
    offsets.class_loader = offset_of(mirror_class, "classLoader")
    offsets.class_data = offset_of(mirror_class, "classData")
    offsets.modifiers = offset_of(mirror_class, "modifiers")
    offsets.primitive = offset_of(mirror_class, "primitive")
    offsets.component_type = offset_of(mirror_class, "componentType")
    offsets.protection_domain = offset_of(mirror_class, "protectionDomain")
    cdef Object* mirror
    cdef u32 i
    for i in range(vm.boot_loader.defined.count):
        mirror = create_mirror(thread, <Class*>vm.boot_loader.defined.items[i], NULL, NULL)
        if mirror == NULL:
            fatal("the heap is too small for the first classes")
        keep_forever(vm, mirror)


cdef public void boot_loader_start(VM* vm) noexcept nogil:
    read_flags(vm, registry_of(vm))
    vm.boot_loader = new_loader(NULL)
    vm.boot_loader.trusted = state_of(vm.boot_loader).is_built_in = True
    register_loader(vm, vm.boot_loader)
    modules_start(vm)
    unloading_start(vm)


cdef public void load_first_classes(Thread* thread) noexcept nogil:
    cdef Known* known = &thread.vm.known
    cdef Registry* registry = registry_of(thread.vm)
    known.object_class = vital_class(thread, "java/lang/Object")
    known.class_class = vital_class(thread, "java/lang/Class")
    known.cloneable_class = vital_class(thread, "java/lang/Cloneable")
    registry.array_interfaces[0] = known.cloneable_class
    registry.array_interfaces[1] = vital_class(thread, "java/io/Serializable")
    known.object_array = array_class_of(thread, known.object_class)
    make_primitives(thread)


cdef public void classes_start(Thread* thread) noexcept nogil:
    cdef Known* known = &thread.vm.known
    cdef Registry* registry = registry_of(thread.vm)
    make_first_mirrors(thread)
    known.string_class = vital_class(thread, "java/lang/String")
    known.string_value = offset_of(known.string_class, "value")
    known.string_coder = offset_of(known.string_class, "coder")
    known.throwable_class = vital_class(thread, "java/lang/Throwable")
    registry.backtrace_offset = offset_of(known.throwable_class, "backtrace")
    registry.depth_offset = offset_of(known.throwable_class, "depth")
    known.referent = offset_of(vital_class(thread, "java/lang/ref/Reference"), "referent")
    # The VM makes instances of these two before they are initialised.
    if not (link_class(thread, known.class_class) and link_class(thread, known.string_class)):
        fatal("the class library's first classes cannot be linked")
