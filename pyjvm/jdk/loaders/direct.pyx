"""The JDK's class loaders, for the plain cases: an unsigned jar, or the JDK's image.

The JDK still defines and checks each package and protection domain. Whatever is unusual, or would
be refused, is left to it altogether.
"""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport memset, strcmp, strlen, strncmp, strstr

from pyjvm.cache.store cimport PATH_MAX
from pyjvm.jdk.boot.image cimport read_module_class
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.loaders.jars cimport find_jar_entry, read_jar_class
from pyjvm.jdk.loaders.places cimport (
    Admission, Place, add_admission, admission_of, new_admission, place_for, search_class_path,
)
from pyjvm.runtime.calls cimport call_method, call_virtual, construct
from pyjvm.runtime.classes cimport (
    Definition, ParsedClass, define_class, find_loaded_class, loader_of,
)
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.loading.class_cache cimport parse_boot_class, release_parsed
from pyjvm.runtime.loading.state cimport has_boot_class, is_boot, state_of
from pyjvm.runtime.members cimport declared_method, get_reference
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Loader, mirrored_class
from pyjvm.runtime.modules cimport Package, package_for, package_of
from pyjvm.runtime.strings cimport internal_name, is_ascii, new_string
from pyjvm.system.types cimport u8

cdef struct Request:
    Loader* loader
    Object* binary_name
    const char* name
    char file_name[PATH_MAX]
    Place* place
    ParsedClass parsed
    Object* location  # the URL of the code source
    Object* jar_file  # if its manifest describes the packages


cdef bint start_request(
    Thread* thread, Request* request, Loader* loader, Object* binary_name
) noexcept nogil:
    """False if the encoding of a URL, a zip file or the file system might change the name.

    Either way the caller frees request.name.
    """
    cdef const char* name = internal_name(thread.vm, binary_name)
    request.loader, request.binary_name, request.name = loader, binary_name, name
    request.jar_file = NULL
    return (is_ascii(name, strlen(name)) and name[0] != c'/' and strstr(name, "//") == NULL
            and snprintf(request.file_name, PATH_MAX, "%s.class", name) < PATH_MAX)


cdef bint read_entry(Thread* thread, Request* request, const u8* header) noexcept nogil:
    if header == NULL or request.place.jar.is_signed:
        return False
    request.parsed = read_jar_class(thread, &request.place.jar, header)
    return request.parsed.file != NULL


cdef bint read_from_jar(Thread* thread, Request* request) noexcept nogil:
    cdef const u8* header = NULL
    if request.place.jar.file:
        find_jar_entry(thread, &request.place.jar, request.file_name, &header)
    return read_entry(thread, request, header)


# ---- Defining a class that has been found

cdef void define_or_check_package(
    Thread* thread, const Request* request, const Package* package
) noexcept nogil:
    call_virtual(thread, request.jar_file, "ensureInitialization", "()V")
    if thread.pending:
        return
    cdef Object* manifest = call_virtual(
        thread, request.jar_file, "getManifest", "()Ljava/util/jar/Manifest;").p
    cdef char* dotted = format_message(thread.vm, "%N", package.name)
    cdef Object* name = NULL if thread.pending else new_string(thread, dotted)
    free(dotted)
    if name:
        call_virtual(
            thread, request.loader.object, "defineOrCheckPackage",
            "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;",
            name, manifest, request.location)


cdef Object* protection_domain_for(Thread* thread, const Request* request) noexcept nogil:
    cdef Object* code_source = construct(
        thread, "java/security/CodeSource", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V",
        request.location, NULL)
    if code_source == NULL:
        return NULL
    cdef Object* domain = call_virtual(
        thread, request.loader.object, "getProtectionDomain",
        "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;", code_source).p
    if thread.pending == NULL:
        call_virtual(
            thread, request.loader.object, "preDefineClass",
            "(Ljava/lang/String;Ljava/security/ProtectionDomain;)Ljava/security/ProtectionDomain;",
            request.binary_name, domain)
    return NULL if thread.pending else domain


cdef Admission* admit(
    Thread* thread, const Request* request, const Package* package
) noexcept nogil:
    """The checks of sealing and signers, whose outcome is the same for every later class."""
    if request.jar_file and package.name[0]:
        define_or_check_package(thread, request, package)
    cdef Object* domain = NULL if thread.pending else protection_domain_for(thread, request)
    if domain == NULL:
        return NULL
    return new_admission(thread, request.loader, package, domain, request.location)


cdef Class* define_admitted(
    Thread* thread, const Request* request, const Admission* admission
) noexcept nogil:
    cdef Definition definition
    memset(&definition, 0, sizeof(definition))
    definition.name = request.name
    definition.parsed = request.parsed
    definition.source = admission.source
    definition.protection_domain = admission.protection_domain
    return define_class(thread, request.loader, &definition)


cdef Class* define_first_of_package(
    Thread* thread, const Request* request, const Package* package
) noexcept nogil:
    cdef Admission* admission = admit(thread, request, package)
    if admission == NULL:
        release_parsed(&request.parsed)
        forget_exception(thread)
        return NULL
    cdef Class* cls = define_admitted(thread, request, admission)
    if cls:
        call_virtual(
            thread, request.loader.object, "postDefineClass",
            "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
            cls.shape.mirror, admission.protection_domain)
    if thread.pending:
        return NULL
    add_admission(request.place, admission)
    return cls


cdef Class* define_found(Thread* thread, const Request* request) noexcept nogil:
    cdef const Package* package = package_for(thread.vm, request.loader, request.name)
    cdef const Admission* admission = admission_of(request.place, package)
    if admission:
        return define_admitted(thread, request, admission)
    return define_first_of_package(thread, request, package)


# ---- The platform and the application class loader

cdef bint read_from_image(
    Thread* thread, Request* request, Object* loaded_module, const char* module_name
) noexcept nogil:
    cdef size_t size = 0
    request.place = place_for(thread, request.loader, loaded_module)
    cdef u8* data = read_module_class(
        thread, module_name, request.name, &size) if request.place else NULL
    if data == NULL:
        return False
    request.parsed = parse_boot_class(thread.vm, data, size, True)
    free(data)
    return request.parsed.file != NULL


cdef bint read_from_module_path(
    Thread* thread, Request* request, Object* loaded_module
) noexcept nogil:
    cdef Object* reader = call_virtual(
        thread, request.loader.object, "moduleReaderFor",
        "(Ljava/lang/module/ModuleReference;)Ljava/lang/module/ModuleReader;",
        get_reference(loaded_module, "mref")).p
    request.place = place_for(thread, request.loader, reader) if reader else NULL
    return request.place != NULL and read_from_jar(thread, request)


cdef bint read_from_module(Thread* thread, Request* request, Object* loaded_module) noexcept nogil:
    if get_reference(loaded_module, "loader") != request.loader.object:
        return False
    cdef const Package* package = package_for(thread.vm, request.loader, request.name)
    cdef const char* location = package.module.location
    request.location = call_virtual(thread, loaded_module, "codeSourceURL", "()Ljava/net/URL;").p
    if location == NULL or request.location == NULL:
        return False
    if strncmp(location, "jrt:/", strlen("jrt:/")) == 0:
        return read_from_image(thread, request, loaded_module, package.module.name)
    return read_from_module_path(thread, request, loaded_module)


cdef bint parents_have(Thread* thread, const Request* request) noexcept nogil:
    """Outside their modules they have only what was defined to them by force."""
    cdef Loader* parent = loader_of(thread, get_reference(request.loader.object, "parent"))
    return (find_loaded_class(parent, request.name) != NULL
            or find_loaded_class(thread.vm.boot_loader, request.name) != NULL)


cdef bint read_from_class_path(Thread* thread, Request* request) noexcept nogil:
    cdef const u8* header = NULL
    cdef Object* class_path = get_reference(request.loader.object, "ucp")
    if class_path == NULL or parents_have(thread, request):
        return False
    request.place = search_class_path(
        thread, request.loader, class_path, request.file_name, &header)
    if not read_entry(thread, request, header):
        return False
    request.location = get_reference(request.place.reader, "csu")
    request.jar_file = request.place.jar.file
    return True


cdef bint read_for_built_in_loader(Thread* thread, Request* request) noexcept nogil:
    cdef Object* module = call_virtual(
        thread, request.loader.object, "findLoadedModule",
        "(Ljava/lang/String;)Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;",
        request.binary_name).p
    if module:
        return read_from_module(thread, request, module)
    return thread.pending == NULL and read_from_class_path(thread, request)


cdef bint is_called_by_load_class(Thread* thread) noexcept nogil:
    """The two newest frames are those of findLoadedClass0 and findLoadedClass."""
    cdef FrameCursor cursor = frames_of(thread)
    return (next_frame(&cursor) and next_frame(&cursor) and next_frame(&cursor)
            and strcmp(cursor.method.name, "loadClassOrNull") == 0
            and is_boot(cursor.method.owner.loader))


cdef public Class* load_directly(Thread* thread, Object* class_loader, Object* name) noexcept nogil:
    cdef Request request
    cdef Loader* loader = loader_of(thread, class_loader)
    if not state_of(loader).is_built_in or boot_state(thread.vm).boot_path.count:
        return NULL
    if not is_called_by_load_class(thread):
        return NULL
    cdef Class* cls = NULL
    if start_request(thread, &request, loader, name) and read_for_built_in_loader(thread, &request):
        cls = define_found(thread, &request)
    free(<void*>request.name)
    return cls


# ---- URLClassLoader, which subclasses may change: its own code defines each package's first class

cdef Class* define_if_admitted(Thread* thread, Request* request) noexcept nogil:
    cdef const Admission* admission = admission_of(
        request.place, package_for(thread.vm, request.loader, request.name))
    if admission and read_from_jar(thread, request):
        return define_admitted(thread, request, admission)
    return NULL


cdef void admit_like(Thread* thread, Place* place, Class* cls) noexcept nogil:
    if admission_of(place, package_of(cls)):
        return
    cdef Admission* admission = new_admission(
        thread, cls.loader, package_of(cls), get_reference(cls.shape.mirror, "protectionDomain"),
        get_reference(place.reader, "csu"))
    if admission:
        add_admission(place, admission)
    forget_exception(thread)


cdef Place* place_of_resource(Thread* thread, Loader* loader, Object* resource) noexcept nogil:
    if not has_boot_class(resource, "jdk/internal/loader/URLClassPath$JarLoader$1"):
        return NULL
    return place_for(thread, loader, get_reference(resource, "this$0"))


cdef public u64 define_resource(Thread* thread, Value* arguments, Method* detour) noexcept nogil:
    cdef Request request
    cdef Loader* loader = loader_of(thread, arguments[0].p)
    cdef Class* cls = NULL
    request.place = place_of_resource(thread, loader, arguments[2].p)
    if request.place:
        if start_request(thread, &request, loader, arguments[1].p):
            cls = define_if_admitted(thread, &request)
        free(<void*>request.name)
    if cls or thread.pending:
        return <u64>cls.shape.mirror if cls else 0
    cdef Method* original = declared_method(
        detour.owner.nest_host, "defineClass",
        "(Ljava/lang/String;Ljdk/internal/loader/Resource;)Ljava/lang/Class;")
    cdef Object* mirror = call_method(thread, original, arguments).p
    if mirror and request.place:
        admit_like(thread, request.place, mirrored_class(mirror))
    return <u64>mirror
