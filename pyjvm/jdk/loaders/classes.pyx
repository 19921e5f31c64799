"""The natives that find and define classes."""

from libc.stdlib cimport free
from libc.string cimport memset, strcmp

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.loaders.direct cimport load_directly
from pyjvm.jdk.loaders.sources cimport parse_from_source
from pyjvm.runtime.classes cimport (
    Definition, define_class, find_boot_class, find_class, find_loaded_class, load_class,
    loader_of,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class, link_class
from pyjvm.runtime.loading.class_cache cimport release_parsed
from pyjvm.runtime.loading.state cimport PRIMITIVE_COUNT, registry_of
from pyjvm.runtime.model cimport Class, Thread, mirrored_class
from pyjvm.runtime.strings cimport intern_string, internal_name
from pyjvm.system.types cimport i32, u8

cdef enum:  # the flags of ClassLoader.defineClass0
    NESTMATE_CLASS = 0x1
    HIDDEN_CLASS = 0x2
    STRONG_LOADER_LINK = 0x4
    ACCESS_VM_ANNOTATIONS = 0x8


cdef Object* mirror_of(Class* cls) noexcept nogil:
    return cls.shape.mirror if cls else NULL


cdef Object* found(Thread* thread, Class* cls, bint initialize) noexcept nogil:
    return NULL if cls and initialize and not initialize_class(thread, cls) else mirror_of(cls)


cdef public Object* JVM_FindClassFromBootLoader(Thread* thread, const char* name) noexcept nogil:
    return mirror_of(find_boot_class(thread, name)) if name else NULL


cdef public Object* JVM_FindClassFromCaller(
    Thread* thread, const char* name, bint initialize, Object* loader, Object* _caller
) noexcept nogil:
    return found(thread, find_class(thread, loader_of(thread, loader), name), initialize)


cdef public Object* JVM_FindClassFromClass(
    Thread* thread, const char* name, bint initialize, Object* user
) noexcept nogil:
    return found(thread, load_class(thread, mirrored_class(user).loader, name), initialize)


cdef public Object* JVM_FindLoadedClass(
    Thread* thread, Object* loader, Object* name
) noexcept nogil:
    if name == NULL:
        return NULL
    cdef char* text = internal_name(thread.vm, name)
    cdef Class* cls = find_loaded_class(loader_of(thread, loader), text)
    free(text)
    return mirror_of(cls)


cdef public Object* Native_java_lang_ClassLoader_findLoadedClass0(
    Thread* thread, Object* self, Object* name
) noexcept nogil:
    cdef Object* mirror = JVM_FindLoadedClass(thread, self, name)
    return mirror if mirror or name == NULL else mirror_of(load_directly(thread, self, name))


cdef public Object* JVM_FindPrimitiveClass(Thread* thread, const char* name) noexcept nogil:
    cdef Class** primitives = registry_of(thread.vm).primitives
    cdef int i
    for i in range(PRIMITIVE_COUNT):
        if strcmp(primitives[i].name, name) == 0:
            return primitives[i].shape.mirror
    throw_new(thread, "java/lang/ClassNotFoundException", "%s", name)
    return NULL


cdef Definition definition_of(
    const char* name, const u8* data, i32 size, Object* protection_domain
) noexcept nogil:
    cdef Definition definition
    memset(&definition, 0, sizeof(definition))
    definition.name = name
    definition.data = data
    definition.size = size
    definition.protection_domain = protection_domain
    return definition


cdef public Object* JVM_DefineClassWithSource(
    Thread* thread, const char* name, Object* loader, const u8* data, i32 size,
    Object* protection_domain, const char* source,
) noexcept nogil:
    cdef Definition definition = definition_of(name, data, size, protection_domain)
    definition.source = source
    definition.parsed = parse_from_source(thread, &definition)
    if thread.pending:
        release_parsed(&definition.parsed)
        return NULL
    return mirror_of(define_class(thread, loader_of(thread, loader), &definition))


cdef public Object* JVM_DefineClass(
    Thread* thread, const char* name, Object* loader, const u8* data, i32 size,
    Object* protection_domain,
) noexcept nogil:
    return JVM_DefineClassWithSource(thread, name, loader, data, size, protection_domain, NULL)


cdef public Object* JVM_LookupDefineClass(
    Thread* thread, Object* lookup, const char* name, const u8* data, i32 size,
    Object* protection_domain, bint initialize, i32 flags, Object* class_data,
) noexcept nogil:
    cdef Definition definition = definition_of(name, data, size, protection_domain)
    definition.lookup = mirrored_class(lookup)
    definition.class_data = class_data
    definition.is_hidden = flags & HIDDEN_CLASS != 0
    definition.is_nestmate = flags & NESTMATE_CLASS != 0
    definition.is_strong = flags & STRONG_LOADER_LINK != 0
    definition.is_trusted = flags & ACCESS_VM_ANNOTATIONS != 0
    cdef Class* cls = define_class(thread, definition.lookup.loader, &definition)
    cdef Object* mirror = mirror_of(cls)
    if cls and (initialize_class(thread, cls) if initialize else link_class(thread, cls)):
        return mirror
    return NULL


cdef public Object* JVM_InternString(Thread* thread, Object* string) noexcept nogil:
    return intern_string(thread, string) if string else NULL


cdef public Object* Native_java_lang_String_intern(Thread* thread, Object* self) noexcept nogil:
    return intern_string(thread, self)
