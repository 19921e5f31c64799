"""The JDK opens each place, and follows the Class-Path of jars. The VM only describes them."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strlen
from posix.unistd cimport F_OK, access

from pyjvm.cache.store cimport PATH_MAX
from pyjvm.heap.layout cimport array_length, load_element
from pyjvm.jdk.loaders.jars cimport describe_jar, find_jar_entry
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.loading.state cimport has_boot_class, state_of
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.mirrors cimport keep_with
from pyjvm.runtime.strings cimport is_ascii, string_text
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer
from pyjvm.system.memory cimport arena_allocate, arena_copy_text
from pyjvm.system.types cimport i32


cdef const char* kept_text(Thread* thread, Loader* loader, Object* string) noexcept nogil:
    cdef char* text = string_text(thread.vm, string)
    cdef const char* kept = arena_copy_text(&loader.arena, text, strlen(text))
    free(text)
    return kept


# ---- Describing a place

cdef Place* describe_place(Thread* thread, Loader* loader, Object* reader) noexcept nogil:
    if not keep_with(thread, loader.holder, reader):
        return NULL
    cdef Place* place = <Place*>arena_allocate(&loader.arena, sizeof(Place))
    cdef Object* file = NULL
    cdef const char* folder
    place.reader = reader
    if has_boot_class(reader, "jdk/internal/loader/URLClassPath$FileLoader"):
        folder = kept_text(thread, loader, get_reference(get_reference(reader, "dir"), "path"))
        place.folder = folder if is_ascii(folder, strlen(folder)) else NULL
    elif has_boot_class(reader, "jdk/internal/loader/URLClassPath$JarLoader"):
        file = get_reference(reader, "jar")
    elif has_boot_class(reader, "jdk/internal/module/ModuleReferences$JarModuleReader"):
        file = get_reference(reader, "jf")
    if file and has_boot_class(file, "java/util/jar/JarFile"):
        describe_jar(thread, &place.jar, file, loader.holder)
    return NULL if thread.pending else place


cdef Place* place_at(Thread* thread, Loader* loader, Place** link, Object* reader) noexcept nogil:
    """If the list ends there, it gets a place for the reader."""
    if load_pointer(link) == NULL:
        compare_and_set_pointer(link, NULL, describe_place(thread, loader, reader))
    return NULL if thread.pending else <Place*>load_pointer(link)


cdef public Place* place_for(Thread* thread, Loader* loader, Object* reader) noexcept nogil:
    cdef Place* place = place_at(thread, loader, <Place**>&state_of(loader).places, reader)
    while place and place.reader != reader:
        place = place_at(thread, loader, &place.next, reader)
    return place


# ---- The class path

cdef bint may_have(
    Thread* thread, Place* place, const char* file_name, const u8** header
) noexcept nogil:
    cdef char path[PATH_MAX]
    if place.jar.file:
        return find_jar_entry(thread, &place.jar, file_name, header)
    if place.folder and snprintf(path, sizeof(path), "%s/%s", place.folder, file_name) < PATH_MAX:
        return access(path, F_OK) == 0
    return True


cdef Place* open_place(
    Thread* thread, Loader* loader, Object* class_path, i32 index, Place** link
) noexcept nogil:
    """NULL at the end, or if the JDK's list is no longer the one that these places describe."""
    cdef Object* reader = call_virtual(
        thread, class_path, "getLoader", "(I)Ljdk/internal/loader/URLClassPath$Loader;", index).p
    cdef Place* place = place_at(thread, loader, link, reader) if reader else NULL
    return place if place and place.reader == reader else NULL


cdef public Place* search_class_path(
    Thread* thread, Loader* loader, Object* class_path, const char* file_name, const u8** header
) noexcept nogil:
    cdef Object* readers = get_reference(get_reference(class_path, "loaders"), "elementData")
    cdef Place** link = <Place**>&state_of(loader).class_path
    cdef Place* place
    cdef i32 index = 0
    while True:
        place = <Place*>load_pointer(link)
        if not (place and index < array_length(readers)
                and place.reader == load_element(readers, index)):
            place = open_place(thread, loader, class_path, index, link)
        if place == NULL or may_have(thread, place, file_name, header):
            return place
        link = &place.next
        index += 1


# ---- Admissions

cdef public const Admission* admission_of(
    const Place* place, const Package* package
) noexcept nogil:
    cdef const Admission* admission = <Admission*>load_pointer(&place.admissions)
    while admission and admission.package != package:
        admission = admission.next
    return admission


cdef public Admission* new_admission(
    Thread* thread, Loader* loader, const Package* package, Object* domain, Object* location
) noexcept nogil:
    cdef Object* source = call_virtual(thread, location, "toString", "()Ljava/lang/String;").p
    if source == NULL:
        return NULL
    cdef Admission* admission = <Admission*>arena_allocate(&loader.arena, sizeof(Admission))
    admission.package = package
    admission.protection_domain = domain
    admission.source = kept_text(thread, loader, source)
    return admission


cdef public void add_admission(Place* place, Admission* admission) noexcept nogil:
    while True:
        admission.next = <Admission*>load_pointer(&place.admissions)
        if compare_and_set_pointer(&place.admissions, admission.next, admission):
            return
