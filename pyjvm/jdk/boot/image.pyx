"""Reads boot classes from the JDK's image, --patch-module and -Xbootclasspath/a.

The JDK's own libjimage and libzip do the reading, so compressed images need nothing more.
"""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strcmp
from posix.fcntl cimport O_CLOEXEC, O_RDONLY, open
from posix.stat cimport S_ISREG, fstat, stat, struct_stat
from posix.unistd cimport close, read

from pyjvm.jdk.boot.state cimport BootPathEntry, boot_state
from pyjvm.jdk.jni.environment cimport NativeScope, begin_native, end_native
from pyjvm.jdk.libraries.loading cimport find_symbol, library_error, open_jdk_library
from pyjvm.runtime.flags cimport flag_text
from pyjvm.runtime.loading.class_cache cimport class_archive
from pyjvm.runtime.loading.state cimport registry_of
from pyjvm.runtime.modules cimport boot_module_name, package_for
from pyjvm.system.containers cimport Vector
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, i64, u8, u32

cdef enum:
    LONGEST_PATH = 4096

ctypedef void* (*OpenFile)(const char* path, void* error) noexcept nogil
ctypedef i64 (*FindResource)(
    void* image, const char* module, const char* version, const char* name, i64* size
) noexcept nogil
ctypedef i64 (*ReadResource)(void* image, i64 location, u8* data, i64 size) noexcept nogil
ctypedef void* (*FindEntry)(void* jar, const char* name, i32* size, i32* name_size) noexcept nogil
ctypedef u8 (*ReadEntry)(void* jar, void* entry, u8* data, char* name) noexcept nogil

cdef struct Image:
    char path[LONGEST_PATH]
    struct_stat status
    void* file
    FindResource find_resource
    ReadResource read_resource
    FindEntry find_entry
    ReadEntry read_entry


cdef u8* whole_or_nothing(u8* data, bint is_whole) noexcept nogil:
    if is_whole:
        return data
    free(data)
    return NULL


cdef u8* read_from_image(
    Image* image, const char* module, const char* name, size_t* size
) noexcept nogil:
    cdef i64 length = 0
    cdef i64 location = image.find_resource(image.file, module, "", name, &length)
    if location == 0:
        return NULL
    cdef u8* data = <u8*>allocate(length)
    size[0] = length
    return whole_or_nothing(data, image.read_resource(image.file, location, data, length) == length)


cdef u8* read_from_jar(Image* image, void* jar, const char* name, size_t* size) noexcept nogil:
    cdef char entry_name[LONGEST_PATH]
    cdef i32 length = 0, name_length = 0
    cdef void* entry = image.find_entry(jar, name, &length, &name_length)
    if entry == NULL or length < 0:
        return NULL
    cdef u8* data = <u8*>allocate(length)
    size[0] = length
    return whole_or_nothing(data, image.read_entry(jar, entry, data, entry_name))


cdef public u8* read_file(const char* path, size_t* size) noexcept nogil:
    cdef struct_stat status
    cdef u8* data = NULL
    cdef int file = open(path, O_RDONLY | O_CLOEXEC)
    if file < 0:
        return NULL
    if fstat(file, &status) == 0:
        size[0] = status.st_size
        data = <u8*>allocate(size[0])
        data = whole_or_nothing(data, read(file, data, size[0]) == status.st_size)
    close(file)
    return data


cdef u8* read_from_folder(const char* folder, const char* name, size_t* size) noexcept nogil:
    cdef char path[LONGEST_PATH]
    if snprintf(path, sizeof(path), "%s/%s", folder, name) >= LONGEST_PATH:
        return NULL
    return read_file(path, size)


cdef inline bint serves(const BootPathEntry* entry, const char* module) noexcept nogil:
    return strcmp(entry.module, module) == 0 if entry.module and module else entry.module == module


cdef u8* read_resource(
    VM* vm, const char* module, const char* name, size_t* size, const char** location
) noexcept nogil:
    cdef Image* image = <Image*>boot_state(vm).image
    cdef Vector* entries = &boot_state(vm).boot_path
    cdef BootPathEntry* entry
    cdef u8* data
    cdef u32 i
    for i in range(entries.count):
        entry = <BootPathEntry*>entries.items[i]
        if serves(entry, module):
            if entry.jar:
                data = read_from_jar(image, entry.jar, name, size)
            else:
                data = read_from_folder(entry.path, name, size)
            if data:
                location[0] = entry.path
                return data
    return read_from_image(image, module, name, size) if module else NULL


cdef public u8* read_module_class(
    Thread* thread, const char* module, const char* name, size_t* size
) noexcept nogil:
    cdef char file_name[LONGEST_PATH]
    cdef NativeScope scope
    cdef const char* location = NULL
    if module == NULL and boot_state(thread.vm).boot_path.count == 0:
        return NULL
    if snprintf(file_name, sizeof(file_name), "%s.class", name) >= LONGEST_PATH:
        return NULL
    begin_native(thread, &scope)
    cdef u8* data = read_resource(thread.vm, module, file_name, size, &location)
    end_native(thread, &scope)
    if data and module == NULL:
        package_for(thread.vm, thread.vm.boot_loader, name).location = location
    return data


cdef u8* read_boot_class(Thread* thread, const char* name, size_t* size) noexcept nogil:
    return read_module_class(thread, boot_module_name(thread.vm, name), name, size)


cdef const char* open_jars(VM* vm, Image* image) noexcept nogil:
    """An entry that is missing, or is not a jar, is skipped, as on a class path."""
    cdef Vector* entries = &boot_state(vm).boot_path
    cdef BootPathEntry* entry
    cdef struct_stat status
    cdef char* error = NULL
    cdef u32 i
    cdef void* library = open_jdk_library(vm, "libzip.so")
    if library == NULL:
        return library_error()
    image.find_entry = <FindEntry>find_symbol(vm, library, "ZIP_FindEntry")
    image.read_entry = <ReadEntry>find_symbol(vm, library, "ZIP_ReadEntry")
    for i in range(entries.count):
        entry = <BootPathEntry*>entries.items[i]
        if stat(entry.path, &status) == 0 and S_ISREG(status.st_mode):
            entry.jar = (<OpenFile>find_symbol(vm, library, "ZIP_Open"))(entry.path, &error)
    return NULL


cdef const char* open_files(VM* vm, Image* image) noexcept nogil:
    cdef i32 error = 0
    cdef void* library = open_jdk_library(vm, "libjimage.so")
    if library == NULL:
        return library_error()
    image.file = (<OpenFile>find_symbol(vm, library, "JIMAGE_Open"))(image.path, &error)
    if image.file == NULL:
        return "the JDK's lib/modules is missing or damaged"
    image.find_resource = <FindResource>find_symbol(vm, library, "JIMAGE_FindResource")
    image.read_resource = <ReadResource>find_symbol(vm, library, "JIMAGE_GetResource")
    return open_jars(vm, image) if boot_state(vm).boot_path.count else NULL


cdef public const char* open_image(Thread* thread) noexcept nogil:
    cdef NativeScope scope
    cdef Image* image = <Image*>boot_state(thread.vm).image
    if image.file:
        return NULL
    begin_native(thread, &scope)
    cdef const char* problem = open_files(thread.vm, image)
    end_native(thread, &scope)
    return problem


cdef public const struct_stat* image_start(VM* vm) noexcept nogil:
    cdef Image* image = <Image*>allocate(sizeof(Image))
    cdef struct_stat* status = &image.status
    boot_state(vm).image = image
    vm.hooks.read_boot_class = read_boot_class
    snprintf(image.path, sizeof(image.path), "%s/lib/modules", flag_text(vm, "JavaHome"))
    stat(image.path, status)  # open_image tells if it is missing
    registry_of(vm).boot_archive = class_archive(vm, &status.st_size, sizeof(status.st_size))
    return status
