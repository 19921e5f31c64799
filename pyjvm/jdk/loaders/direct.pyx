"""BuiltinClassLoader's search, for the plain cases: an unsigned jar, or the JDK's image.

The JDK still opens the jars, follows their Class-Path, and defines and checks each package and
protection domain. Whatever is unusual, or would be refused, is left to it altogether.
"""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport memset, strcmp, strlen, strncmp, strstr
from posix.unistd cimport F_OK, access

from pyjvm.cache.store cimport PATH_MAX
from pyjvm.heap.layout cimport Value
from pyjvm.jdk.boot.image cimport read_module_class
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.loaders.jars cimport Jar, describe_jar, find_jar_entry, read_jar_class
from pyjvm.runtime.calls cimport call_method, call_virtual, construct
from pyjvm.runtime.classes cimport (
    Definition, ParsedClass, define_class, find_loaded_class, loader_of,
)
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.loading.class_cache cimport parse_boot_class, release_parsed
from pyjvm.runtime.loading.state cimport is_boot, state_of
from pyjvm.runtime.members cimport declared_method, get_reference
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Loader, Method, class_of
from pyjvm.runtime.modules cimport Module, Package, package_for
from pyjvm.runtime.strings cimport internal_name, is_ascii, new_string, string_text
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer
from pyjvm.system.containers cimport NameTable, table_get, table_put
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate, arena_copy_text
from pyjvm.system.types cimport u8

# What the classes of one package from one place have in common, once the JDK has let one in.
cdef struct Admission:
    Object* protection_domain
    const char* source

# What the JDK has made of an element of the class path. It lives in the loader's arena.
cdef struct PathEntry:
    PathEntry* next
    Object* reader  # a URLClassPath.Loader
    Jar jar  # if it has a file
    const char* folder  # or NULL
    NameTable admissions  # by package, under the loader's lock

cdef struct Request:
    Loader* loader
    Object* binary_name
    const char* name
    ParsedClass parsed
    NameTable* admissions
    Object* location  # the URL of the code source
    Object* jar_file  # or NULL


cdef inline bint is_named(const Class* cls, const char* name) noexcept nogil:
    return is_boot(cls.loader) and strcmp(cls.name, name) == 0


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


cdef const char* kept_text(Thread* thread, Loader* loader, Object* string) noexcept nogil:
    cdef char* text = string_text(thread.vm, string)
    cdef const char* kept = arena_copy_text(&loader.arena, text, strlen(text))
    free(text)
    return kept


cdef Admission* admit(
    Thread* thread, const Request* request, const Package* package
) noexcept nogil:
    """The checks of sealing and signers, whose outcome is the same for every later class."""
    if request.jar_file and package.name[0]:
        define_or_check_package(thread, request, package)
    cdef Object* domain = NULL if thread.pending else protection_domain_for(thread, request)
    if domain == NULL:
        return NULL
    cdef Object* source = call_virtual(
        thread, request.location, "toString", "()Ljava/lang/String;").p
    if thread.pending:
        return NULL
    cdef Admission* admission = <Admission*>arena_allocate(&request.loader.arena, sizeof(Admission))
    admission.protection_domain = domain  # the loader holds it
    admission.source = kept_text(thread, request.loader, source)
    return admission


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
        if not thread.unwinding:
            take_pending(thread)  # the JDK will come to the same, and knows what to make of it
        return NULL
    cdef Class* cls = define_admitted(thread, request, admission)
    if cls:
        call_virtual(
            thread, request.loader.object, "postDefineClass",
            "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
            cls.shape.mirror, admission.protection_domain)
    if thread.pending:
        return NULL
    lock_acquire(&request.loader.lock)
    table_put(request.admissions, package.name, admission)
    lock_release(&request.loader.lock)
    return cls


cdef Class* define_found(Thread* thread, const Request* request) noexcept nogil:
    if request.parsed.file == NULL:
        return NULL
    cdef const Package* package = package_for(thread.vm, request.loader, request.name)
    lock_acquire(&request.loader.lock)
    cdef const Admission* admission = <Admission*>table_get(request.admissions, package.name)
    lock_release(&request.loader.lock)
    if admission:
        return define_admitted(thread, request, admission)
    return define_first_of_package(thread, request, package)


# ---- The image

cdef Class* load_from_module(
    Thread* thread, Request* request, Object* loaded_module
) noexcept nogil:
    if get_reference(loaded_module, "loader") != request.loader.object:
        return NULL
    cdef const Module* module = package_for(thread.vm, request.loader, request.name).module
    if module.location == NULL or strncmp(module.location, "jrt:/", strlen("jrt:/")):
        return NULL
    request.location = call_virtual(thread, loaded_module, "codeSourceURL", "()Ljava/net/URL;").p
    if thread.pending or request.location == NULL:
        return NULL
    cdef size_t size = 0
    cdef u8* data = read_module_class(thread, module.name, request.name, &size)
    if data == NULL:
        return NULL
    request.parsed = parse_boot_class(thread.vm, data, size, True)
    request.admissions = &state_of(request.loader).admissions
    free(data)
    return define_found(thread, request)


# ---- The class path

cdef PathEntry* describe_entry(Thread* thread, Loader* loader, Object* reader) noexcept nogil:
    cdef PathEntry* entry = <PathEntry*>arena_allocate(&loader.arena, sizeof(PathEntry))
    cdef const char* folder
    keep_forever(thread.vm, reader)
    entry.reader = reader
    if is_named(class_of(reader), "jdk/internal/loader/URLClassPath$FileLoader"):
        folder = kept_text(thread, loader, get_reference(get_reference(reader, "dir"), "path"))
        entry.folder = folder if is_ascii(folder, strlen(folder)) else NULL
    elif is_named(class_of(reader), "jdk/internal/loader/URLClassPath$JarLoader"):
        if is_named(class_of(get_reference(reader, "jar")), "java/util/jar/JarFile"):
            describe_jar(thread, &entry.jar, get_reference(reader, "jar"))
    return NULL if thread.pending else entry


cdef PathEntry* entry_for(
    Thread* thread, Loader* loader, PathEntry** link, Object* reader
) noexcept nogil:
    """NULL if the JDK's list is no longer the one that these entries describe."""
    if load_pointer(link) == NULL:
        compare_and_set_pointer(link, NULL, describe_entry(thread, loader, reader))
    cdef PathEntry* entry = <PathEntry*>load_pointer(link)
    return entry if thread.pending == NULL and entry.reader == reader else NULL


cdef bint may_have(
    Thread* thread, PathEntry* entry, const char* file_name, const u8** header
) noexcept nogil:
    cdef char path[PATH_MAX]
    if entry.jar.file:
        return find_jar_entry(thread, &entry.jar, file_name, header)
    if entry.folder and snprintf(path, sizeof(path), "%s/%s", entry.folder, file_name) < PATH_MAX:
        return access(path, F_OK) == 0
    return True


cdef PathEntry* first_that_may_have(
    Thread* thread, Loader* loader, Object* class_path, const char* file_name, const u8** header
) noexcept nogil:
    cdef PathEntry** link = <PathEntry**>&state_of(loader).class_path
    cdef PathEntry* entry
    cdef Object* reader
    cdef Method* get_reader = declared_method(
        class_of(class_path), "getLoader", "(I)Ljdk/internal/loader/URLClassPath$Loader;")
    cdef Value arguments[2]
    arguments[0].p, arguments[1].bits = class_path, 0
    while True:
        reader = call_method(thread, get_reader, arguments).p
        if thread.pending or reader == NULL:
            return NULL
        entry = entry_for(thread, loader, link, reader)
        if entry == NULL or may_have(thread, entry, file_name, header):
            return entry
        link = &entry.next
        arguments[1].i += 1


cdef bint parents_have(Thread* thread, const Request* request) noexcept nogil:
    """Outside their modules they have only what was defined to them by force."""
    cdef Loader* parent = loader_of(thread, get_reference(request.loader.object, "parent"))
    return (find_loaded_class(parent, request.name) != NULL
            or find_loaded_class(thread.vm.boot_loader, request.name) != NULL)


cdef Class* load_from_class_path(Thread* thread, Request* request) noexcept nogil:
    cdef char file_name[PATH_MAX]
    cdef const u8* header = NULL
    cdef Object* class_path = get_reference(request.loader.object, "ucp")
    if class_path == NULL or parents_have(thread, request):
        return NULL
    if snprintf(file_name, sizeof(file_name), "%s.class", request.name) >= PATH_MAX:
        return NULL
    cdef PathEntry* entry = first_that_may_have(
        thread, request.loader, class_path, file_name, &header)
    if header == NULL or entry.jar.is_signed:
        return NULL
    request.parsed = read_jar_class(thread, &entry.jar, header)
    request.admissions = &entry.admissions
    request.location = get_reference(entry.reader, "csu")
    request.jar_file = entry.jar.file
    return define_found(thread, request)


# ---- Choosing between them

cdef bint is_called_by_load_class(Thread* thread) noexcept nogil:
    """The two newest frames are those of findLoadedClass0 and findLoadedClass."""
    cdef FrameCursor cursor = frames_of(thread)
    return (next_frame(&cursor) and next_frame(&cursor) and next_frame(&cursor)
            and strcmp(cursor.method.name, "loadClassOrNull") == 0
            and is_boot(cursor.method.owner.loader))


cdef bint is_plain(const char* name) noexcept nogil:
    """No encoding, of a URL, a zip file or the file system, makes anything else of it."""
    return is_ascii(name, strlen(name)) and name[0] != c'/' and strstr(name, "//") == NULL


cdef public Class* load_directly(Thread* thread, Object* class_loader, Object* name) noexcept nogil:
    cdef Request request
    memset(&request, 0, sizeof(request))
    request.loader = loader_of(thread, class_loader)
    if not state_of(request.loader).is_built_in or boot_state(thread.vm).boot_path.count:
        return NULL
    if not is_called_by_load_class(thread):
        return NULL
    cdef Object* module = call_virtual(
        thread, class_loader, "findLoadedModule",
        "(Ljava/lang/String;)Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;", name).p
    cdef char* text = internal_name(thread.vm, name)
    cdef Class* cls = NULL
    request.binary_name, request.name = name, text
    if thread.pending == NULL and is_plain(text):
        cls = (load_from_module(thread, &request, module) if module
               else load_from_class_path(thread, &request))
    free(text)
    return cls
