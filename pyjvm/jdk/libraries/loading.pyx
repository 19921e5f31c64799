"""Loads a VM's own copies of the JDK's libraries, and links them to it and to each other.

The libraries keep a VM's state in their statics, so no two VMs may share one, nor may a HotSpot
in the same process. ld.so therefore sees each copy as a library with no name that needs only the
system's. We load what else it needs, and write the addresses into its table of imports. Its
calls of dlopen and dladdr come here too, so that it finds itself in the JDK, beside the others.
"""

from libc.errno cimport errno
from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strchr, strcmp, strcspn, strdup, strerror, strlen, strncmp, strrchr
from posix.dlfcn cimport RTLD_LAZY, RTLD_NOW, dlclose, dlerror, dlopen, dlsym
from posix.fcntl cimport O_CLOEXEC, O_RDONLY, open
from posix.stat cimport fstat, stat, struct_stat
from posix.unistd cimport F_OK, access, close

from pyjvm.cache.store cimport open_store
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.jni.bindings cimport Binding, find_binding, library_exports
from pyjvm.jdk.jni.environment cimport calling_thread
from pyjvm.jdk.libraries.copies cimport (
    PATH_MAX, close_copy, open_from_memory, open_kept_copy, open_new_copy,
)
from pyjvm.jdk.libraries.elf cimport (
    DT_NEEDED, DT_RPATH, DT_RUNPATH, Elf64_Dyn, Image, bind_imports, isolate_image, map_image,
    unmap_image,
)
from pyjvm.jdk.libraries.guest_imports cimport guest_import
from pyjvm.jdk.libraries.instances cimport own_instance
from pyjvm.jdk.libraries.stand_in cimport provide_libjvm
from pyjvm.runtime.flags cimport flag_text
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Thread
from pyjvm.system.atomics cimport compare_and_set, fetch_add, load_acquire
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.ledger cimport forget_memory
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u32, u64

cdef extern from "<link.h>" nogil:
    """
    static __thread char *last_error;
    """
    char* last_error

    struct link_map:
        u64 l_addr

    ctypedef struct Dl_info:
        const char* dli_fname
        void* dli_fbase

    enum: RTLD_DI_LINKMAP, RTLD_NOLOAD
    int dladdr(const void* address, Dl_info* info)
    int dlinfo(void* handle, int request, void* result)

cdef enum:
    COPY_FORMAT = 2  # changes whenever isolate_image does
    CACHED_SETS = 4  # further VMs of one process load from memory

cdef struct Library:
    const char* name
    char* path  # of the original
    void* handle
    char* base
    Vector needed  # the Library of each of the JDK's that it names

cdef struct Libraries:
    VM* vm
    Lock lock
    char* folder  # the JDK's lib
    char* store  # where the copies are kept; NULL if they cannot be
    u32 set_number  # ld.so loads a file once, so each VM of a process has files of its own
    Vector loaded
    Library* linking
    Vector run_path  # the other folders in which the JDK's libraries look for the system's

cdef u32 sets_in_use  # a bit for each of the cached ones


cdef inline Libraries* libraries_of(VM* vm) noexcept nogil:
    return <Libraries*>vm.libraries


cdef u32 take_set_number() noexcept nogil:
    cdef u32 in_use, number = 0
    while number < CACHED_SETS:
        in_use = load_acquire(&sets_in_use)
        if in_use & 1 << number:
            number += 1
        elif compare_and_set(&sets_in_use, in_use, in_use | 1 << number):
            break
    return number


cdef char* store_for_copies(VM* vm) noexcept nogil:
    cdef char* folder = format_message(vm, "%s/libraries", flag_text(vm, "CacheDirectory"))
    if open_store(folder):
        return folder
    free(folder)
    return NULL


cdef public void libraries_start(VM* vm) noexcept nogil:
    cdef Libraries* libraries = <Libraries*>allocate(sizeof(Libraries))
    libraries.vm = vm
    libraries.folder = format_message(vm, "%s/lib", flag_text(vm, "JavaHome"))
    libraries.set_number = take_set_number()
    libraries.store = store_for_copies(vm) if libraries.set_number < CACHED_SETS else NULL
    vm.libraries = libraries


cdef public const char* library_error() noexcept nogil:
    return last_error


cdef void set_error(char* message) noexcept nogil:
    global last_error
    free(last_error)
    forget_memory(message)  # it is the OS thread's, which may outlive the VM
    last_error = message


cdef bint stat_original(Libraries* libraries, const char* name, struct_stat* facts) noexcept nogil:
    cdef char path[PATH_MAX]
    snprintf(path, sizeof(path), "%s/%s", libraries.folder, name)
    return stat(path, facts) == 0


cdef bint is_private(void* libraries, const char* name) noexcept nogil:
    cdef struct_stat facts
    return strcmp(name, "libjvm.so") == 0 or stat_original(<Libraries*>libraries, name, &facts)


cdef const char* name_in_jdk(Libraries* libraries, const char* path) noexcept nogil:
    """The file name, if the path or the bare name means one of the JDK's libraries."""
    cdef struct_stat original, given
    cdef const char* slash = strrchr(path, c'/')
    if not stat_original(libraries, slash + 1 if slash else path, &original):
        return NULL
    if slash == NULL:
        return path
    if stat(path, &given) == 0 and given.st_dev == original.st_dev:
        return slash + 1 if given.st_ino == original.st_ino else NULL
    return NULL


cdef Library* library_with(Libraries* libraries, void* handle, void* base) noexcept nogil:
    cdef Library* found = NULL
    cdef Library* library
    cdef u32 i
    lock_acquire(&libraries.lock)
    for i in range(libraries.loaded.count):
        library = <Library*>libraries.loaded.items[i]
        if library.handle == handle or library.base == base:
            found = library
    lock_release(&libraries.lock)
    return found


# ---- What a copy imports

cdef void* private_dlopen(const char* path, int mode) noexcept nogil:
    cdef Thread* thread = calling_thread()
    if thread == NULL or path == NULL:
        return dlopen(path, mode)
    return open_private_or_shared(libraries_of(thread.vm), path, mode)


cdef int private_dlclose(void* handle) noexcept nogil:
    cdef Thread* thread = calling_thread()
    return close_library(thread.vm, handle) if thread else dlclose(handle)


cdef int private_dladdr(const void* address, Dl_info* info) noexcept nogil:
    cdef Thread* thread = calling_thread()
    cdef int found = dladdr(address, info)
    cdef Library* library
    if found and thread:
        library = library_with(libraries_of(thread.vm), NULL, info.dli_fbase)
        if library:
            info.dli_fname = library.path
    return found


cdef void* replaced_import(void* libraries, const char* name) noexcept nogil:
    if strcmp(name, "dlopen") == 0:
        return <void*>private_dlopen
    if strcmp(name, "dlclose") == 0:
        return <void*>private_dlclose
    if strcmp(name, "dladdr") == 0:
        return <void*>private_dladdr
    if boot_state((<Libraries*>libraries).vm).ledger:
        return guest_import((<Libraries*>libraries).linking.name, name)
    return NULL


cdef void* supplied_import(void* libraries, const char* name) noexcept nogil:
    """Any library may supply it: libfontmanager does not name libawt_headless, which it needs."""
    cdef const Binding* export = find_binding(&library_exports, name)
    cdef Vector* loaded = &(<Libraries*>libraries).loaded
    cdef void* address = export.function if export else NULL
    cdef u32 i = 0
    while address == NULL and i < loaded.count:
        address = dlsym((<Library*>loaded.items[i]).handle, name)
        i += 1
    return address


# ---- What a copy needs. The lock is held.

cdef void extend_run_path(Libraries* libraries, const char* folders) noexcept nogil:
    cdef const char* origin = "$ORIGIN/"
    cdef int length, skipped = strlen(origin)
    while folders[0]:
        length = strcspn(folders, ":")
        if length > skipped and strncmp(folders, origin, skipped) == 0:
            vector_append(&libraries.run_path, format_message(
                libraries.vm, "%s/%.*s", libraries.folder, length - skipped, folders + skipped
            ))
        elif folders[0] == c'/':
            vector_append(
                &libraries.run_path, format_message(libraries.vm, "%.*s", length, folders)
            )
        folders += length + (folders[length] == c':')


cdef void* open_on_run_path(Libraries* libraries, const char* name, int mode) noexcept nogil:
    """Once this has loaded a library, ld.so finds it by its name."""
    cdef char path[PATH_MAX]
    cdef void* handle
    cdef u32 i
    for i in range(libraries.run_path.count):
        snprintf(path, sizeof(path), "%s/%s", <char*>libraries.run_path.items[i], name)
        if access(path, F_OK) == 0:
            handle = dlopen(name, mode | RTLD_NOLOAD)
            return handle if handle else dlopen(path, mode)
    return NULL


cdef bint load_needed(Libraries* libraries, Library* library, const Image* image) noexcept nogil:
    cdef Elf64_Dyn* entry = image.dynamic
    cdef const char* name
    cdef Library* needed
    while entry.d_tag != 0:
        if entry.d_tag == DT_RPATH or entry.d_tag == DT_RUNPATH:
            extend_run_path(libraries, image.strings + entry.value)
        entry += 1
    while entry != image.dynamic:
        entry -= 1
        name = image.strings + entry.value
        if entry.d_tag != DT_NEEDED or strcmp(name, "libjvm.so") == 0:
            continue
        if not is_private(libraries, name):
            open_on_run_path(libraries, name, RTLD_LAZY)
            continue
        needed = load(libraries, name)
        if needed == NULL:
            return False
        vector_append(&library.needed, needed)
    return True


# ---- Loading. The lock is held.

cdef bint cached_path(
    Libraries* libraries, const char* name, const struct_stat* original, char* path
) noexcept nogil:
    return libraries.store != NULL and snprintf(
        path, PATH_MAX, "%s/%d-%u-%lx-%lx-%lx.%lx-%s", libraries.store, COPY_FORMAT,
        libraries.set_number, <u64>original.st_dev, <u64>original.st_ino,
        <u64>original.st_ctim.tv_sec, <u64>original.st_ctim.tv_nsec, name,
    ) < PATH_MAX


cdef void* open_copy(
    Libraries* libraries, const char* name, int descriptor, const struct_stat* original
) noexcept nogil:
    cdef char path[PATH_MAX]
    cdef Image copy
    cdef bint is_cached = cached_path(libraries, name, original, path)
    cdef void* handle = open_kept_copy(path, original) if is_cached else NULL
    if handle or not map_image(&copy, descriptor, original.st_size):
        return handle
    isolate_image(&copy, is_private, libraries)
    if is_cached:
        handle = open_new_copy(path, original, copy.data)
    if handle == NULL:
        dlerror()
        handle = open_from_memory(name, copy.data, copy.size, RTLD_NOW)
    unmap_image(&copy)
    return handle


cdef bint link_copy(Libraries* libraries, Library* library, const Image* image) noexcept nogil:
    cdef link_map* loaded
    cdef const char* problem
    if library.handle == NULL:
        problem = dlerror()
        set_error(strdup(problem if problem else strerror(errno)))
        return False
    dlinfo(library.handle, RTLD_DI_LINKMAP, &loaded)
    library.base = <char*>loaded.l_addr
    libraries.linking = library
    problem = bind_imports(image, library.base, replaced_import, supplied_import, libraries)
    if problem:
        set_error(format_message(libraries.vm, "%s: undefined symbol: %s", library.path, problem))
        dlclose(library.handle)
    return problem == NULL


cdef bint load_file(Libraries* libraries, Library* library, int descriptor) noexcept nogil:
    cdef struct_stat original
    cdef Image image
    if fstat(descriptor, &original) != 0 or not map_image(&image, descriptor, original.st_size):
        set_error(format_message(libraries.vm, "%s: not a 64-bit shared library", library.path))
        return False
    cdef bint loaded = load_needed(libraries, library, &image)
    if loaded:
        library.handle = open_copy(libraries, library.name, descriptor, &original)
        loaded = link_copy(libraries, library, &image)
    unmap_image(&image)
    return loaded


cdef Library* load(Libraries* libraries, const char* name) noexcept nogil:
    cdef Library* library
    cdef u32 i
    for i in range(libraries.loaded.count):
        library = <Library*>libraries.loaded.items[i]
        if strcmp(library.name, name) == 0:
            return library
    library = <Library*>allocate(sizeof(Library))
    library.path = format_message(libraries.vm, "%s/%s", libraries.folder, name)
    library.name = strrchr(library.path, c'/') + 1
    cdef int descriptor = open(library.path, O_RDONLY | O_CLOEXEC)
    cdef bint loaded = False
    if descriptor < 0:
        set_error(format_message(libraries.vm, "%s: %s", library.path, strerror(errno)))
    else:
        loaded = load_file(libraries, library, descriptor)
        close(descriptor)
    if loaded:
        vector_append(&libraries.loaded, library)
        return library
    vector_release(&library.needed)
    free(library.path)
    free(library)
    return NULL


# ---- The interface

cdef public void* open_jdk_library(VM* vm, const char* name) noexcept nogil:
    lock_acquire(&libraries_of(vm).lock)
    cdef Library* library = load(libraries_of(vm), name)
    lock_release(&libraries_of(vm).lock)
    return library.handle if library else NULL


cdef void* open_private_or_shared(Libraries* libraries, const char* path, int mode) noexcept nogil:
    cdef const char* name = name_in_jdk(libraries, path)
    cdef void* handle = NULL
    if name:
        return open_jdk_library(libraries.vm, name)
    if strchr(path, c'/') == NULL:
        lock_acquire(&libraries.lock)
        handle = open_on_run_path(libraries, path, mode)
        lock_release(&libraries.lock)
    return handle if handle else dlopen(path, mode)


cdef public void* open_library(VM* vm, const char* path, int mode) noexcept nogil:
    cdef const char* name = name_in_jdk(libraries_of(vm), path)
    if name:
        return open_jdk_library(vm, name)
    provide_libjvm()
    cdef void* handle = dlopen(path, mode)
    if handle == NULL:
        set_error(strdup(dlerror()))
    return handle


cdef public void* open_jni_library(VM* vm, const char* path) noexcept nogil:
    cdef void* handle = open_library(vm, path, RTLD_LAZY)
    if handle == NULL or name_in_jdk(libraries_of(vm), path):
        return handle
    handle = own_instance(vm, handle, path)
    if handle == NULL:
        set_error(strdup("another VM has loaded it, and it cannot be loaded a second time"))
    return handle


cdef public int close_library(VM* vm, void* library) noexcept nogil:
    return 0 if library_with(libraries_of(vm), library, NULL) else dlclose(library)


cdef void* find_in(Library* library, const char* name) noexcept nogil:
    cdef void* address = dlsym(library.handle, name)
    cdef u32 i = library.needed.count
    while address == NULL and i > 0:
        i -= 1
        address = find_in(<Library*>library.needed.items[i], name)
    return address


cdef public void* find_symbol(VM* vm, void* library, const char* name) noexcept nogil:
    cdef Library* copy = library_with(libraries_of(vm), library, NULL)
    return find_in(copy, name) if copy else dlsym(library, name)


cdef public void libraries_stop(VM* vm) noexcept nogil:
    """If ld.so keeps a copy loaded, with its statics, no later VM may use that set of files."""
    cdef Libraries* libraries = libraries_of(vm)
    cdef bint are_gone = True
    cdef u32 i
    for i in reversed(range(libraries.loaded.count)):
        are_gone &= close_copy((<Library*>libraries.loaded.items[i]).handle)
    if are_gone and libraries.set_number < CACHED_SETS:
        fetch_add(&sets_in_use, -(<u32>1 << libraries.set_number))
