"""A class file is compared with its source only on its way into the cache."""

from libc.stdio cimport snprintf, sscanf
from libc.stdlib cimport free
from libc.string cimport memcmp, memset, strcmp, strlen, strncmp
from posix.stat cimport S_ISREG, stat
from posix.time cimport CLOCK_REALTIME, clock_gettime, timespec

from pyjvm.cache.archives cimport RecordKey
from pyjvm.cache.store cimport PATH_MAX
from pyjvm.heap.layout cimport Object, array_data, array_length
from pyjvm.jdk.boot.image cimport read_file
from pyjvm.jdk.loaders.direct cimport forget_exception
from pyjvm.runtime.calls cimport call_virtual, construct
from pyjvm.runtime.loading.class_cache cimport class_archive, find_parsed, parse_and_keep
from pyjvm.runtime.loading.state cimport registry_of
from pyjvm.runtime.strings cimport new_string
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i64, u8

cdef enum:
    NANOS_PER_SECOND = 1000000000
    LARGEST_SKEW = 2 * NANOS_PER_SECOND  # of a file server's clock

cdef struct Source:
    char path[PATH_MAX]  # of the jar, or of the class file itself
    char file_name[PATH_MAX]
    bint is_jar


# ---- Finding the file

cdef inline const char* after(const char* text, const char* prefix) noexcept nogil:
    return text + strlen(prefix) if strncmp(text, prefix, strlen(prefix)) == 0 else NULL


cdef size_t decode_path(const char* url, char* path) noexcept nogil:
    """The length of the path in "file:PATH" or "jar:file:PATH!/", or 0."""
    cdef size_t length = 0
    url = after(after(url, "jar:") or url, "file:")
    if url == NULL or strlen(url) >= PATH_MAX:
        return 0
    while url[0] and strcmp(url, "!/"):
        path[length] = url[0]
        if url[0] == c'%' and url[1] and url[2] and sscanf(url + 1, "%2hhx", &path[length]) == 1:
            url += 2
        url += 1
        length += 1
    path[length] = 0
    return length


cdef inline i64 nanos_of(timespec time) noexcept nogil:
    return time.tv_sec * <i64>NANOS_PER_SECOND + time.tv_nsec


cdef public bint may_be_programs_work(VM* vm, const struct_stat* status) noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_REALTIME, &now)
    cdef i64 age = nanos_of(now) - nanos_of(status.st_ctim)
    return -LARGEST_SKEW <= age <= monotonic_nanos() - registry_of(vm).start_nanos


cdef bint locate(VM* vm, const Definition* definition, Source* source) noexcept nogil:
    cdef struct_stat status
    cdef size_t length = decode_path(definition.source, source.path)
    cdef size_t name_length = snprintf(source.file_name, PATH_MAX, "%s.class", definition.name)
    if length == 0 or length + name_length >= PATH_MAX:
        return False
    source.is_jar = source.path[length - 1] != c'/'
    if not source.is_jar:
        snprintf(source.path + length, PATH_MAX - length, "%s", source.file_name)
    return (stat(source.path, &status) == 0 and S_ISREG(status.st_mode)
            and not may_be_programs_work(vm, &status))


# ---- Comparing with it

cdef bint is_defined_by(const Definition* definition, const void* data, size_t size) noexcept nogil:
    return size == definition.size and memcmp(data, definition.data, size) == 0


cdef bint folder_holds(const Source* source, const Definition* definition) noexcept nogil:
    cdef size_t size = 0
    cdef u8* data = read_file(source.path, &size)
    cdef bint holds = data != NULL and is_defined_by(definition, data, size)
    free(data)
    return holds


cdef Object* read_entry(Thread* thread, Object* jar, const char* name, size_t size) noexcept nogil:
    """A byte[], unless the jar has no entry of that name and size."""
    cdef Object* string = new_string(thread, name)
    cdef Object* entry = call_virtual(
        thread, jar, "getEntry", "(Ljava/lang/String;)Ljava/util/zip/ZipEntry;", string
    ).p if string else NULL
    if entry == NULL or call_virtual(thread, entry, "getSize", "()J").bits != size:
        return NULL
    cdef Object* stream = call_virtual(
        thread, jar, "getInputStream", "(Ljava/util/zip/ZipEntry;)Ljava/io/InputStream;", entry).p
    return call_virtual(thread, stream, "readNBytes", "(I)[B", <int>size).p if stream else NULL


cdef bint jar_holds(
    Thread* thread, const Source* source, const Definition* definition
) noexcept nogil:
    """ZipFiles share what they have read of a jar, so opening the loader's again costs little."""
    cdef Object* path = new_string(thread, source.path)
    cdef Object* jar = construct(
        thread, "java/util/zip/ZipFile", "(Ljava/lang/String;)V", path) if path else NULL
    cdef Object* data = read_entry(thread, jar, source.file_name, definition.size) if jar else NULL
    forget_exception(thread)
    if jar and thread.pending == NULL:
        call_virtual(thread, jar, "close", "()V")
        forget_exception(thread)
    return data != NULL and is_defined_by(definition, array_data(data), array_length(data))


cdef public ParsedClass parse_from_source(
    Thread* thread, const Definition* definition
) noexcept nogil:
    cdef ParsedClass parsed
    cdef Source source
    memset(&parsed, 0, sizeof(parsed))
    if not (definition.name and definition.source and locate(thread.vm, definition, &source)):
        return parsed
    cdef RecordKey archive = class_archive(thread.vm, definition.source, strlen(definition.source))
    if archive.archive == NULL:
        return parsed
    cdef ParsedClass found = find_parsed(
        thread.vm, archive, definition.data, definition.size, False)
    if found.file == NULL and (
        jar_holds(thread, &source, definition) if source.is_jar
        else folder_holds(&source, definition)
    ):
        parse_and_keep(thread.vm, &found, definition.data, definition.size, False)
    return found if found.file else parsed
