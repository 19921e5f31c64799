"""ZipFile has checked the central directory. The data and the local headers are untrusted."""

from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset, strlen
from libc.time cimport time
from posix.stat cimport fstat, struct_stat
from posix.unistd cimport pread

from pyjvm.cache.archives cimport derived_key
from pyjvm.heap.layout cimport array_data, array_length
from pyjvm.jdk.jni.environment cimport NativeScope, begin_native, end_native
from pyjvm.jdk.libraries.loading cimport find_symbol, open_jdk_library
from pyjvm.jdk.loaders.sources cimport may_be_programs_work
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.loading.class_cache cimport (
    add_alias, class_archive, find_by_alias, find_parsed, parse_and_keep,
)
from pyjvm.runtime.members cimport field_named, get_reference
from pyjvm.runtime.mirrors cimport keep_with
from pyjvm.runtime.model cimport VM
from pyjvm.runtime.strings cimport new_string, string_text
from pyjvm.system.atomics cimport load_acquire, store_release
from pyjvm.system.memory cimport reallocate
from pyjvm.system.types cimport u16, u32

cdef enum:  # offsets in the headers of the zip format
    CENTRAL_METHOD = 10
    CENTRAL_STORED_SIZE = 20
    CENTRAL_SIZE = 24
    CENTRAL_NAME_LENGTH = 28
    CENTRAL_POSITION = 42
    CENTRAL_NAME = 46
    LOCAL_NAME_LENGTH = 26
    LOCAL_EXTRA_LENGTH = 28
    LOCAL_NAME = 30

cdef enum:
    LOCAL_SIGNATURE = 0x04034B50
    STORED = 0  # the only other method that ZipFile accepts is deflation
    IN_ZIP64_FIELD = -1
    LARGEST_CLASS = 16 << 20
    END_OF_CHAIN = -1
    COARSEST_TIME = 2  # seconds, on any file system
    USUAL_EXTRA = 64  # few local headers have more bytes of extra fields
    ZLIB_HEADER = 0x0178  # little-endian: deflation, with the largest window

# ZipFile.Source.entries is an array of these, and `next` is an index in that int[].
cdef struct Link:
    i32 hash
    i32 next
    i32 header

ctypedef u8 (*Inflate)(
    const void* stream, i64 stream_size, u8* data, i64 size, char** error
) noexcept nogil


cdef inline u16 zip_u16(const u8* data) noexcept nogil:
    return data[0] | data[1] << 8


cdef inline u32 zip_u32(const u8* data) noexcept nogil:
    return zip_u16(data) | <u32>zip_u16(data + 2) << 16


cdef u32 name_hash(const char* name, size_t length) noexcept nogil:
    """As ZipCoder has it: String.hashCode of the name with a slash added."""
    cdef u32 hash = 0
    cdef size_t i
    for i in range(length):
        hash = 31 * hash + name[i]
    return 31 * hash + c'/'


# ---- Describing a jar

cdef Object* kept_reference(
    Thread* thread, Object* holder, Object* obj, const char* name
) noexcept nogil:
    """NULL if the jar has been closed meanwhile, or with an exception pending."""
    cdef Object* value = get_reference(obj, name) if obj and thread.pending == NULL else NULL
    return value if value and keep_with(thread, holder, value) else NULL


cdef void note_if_versioned(Jar* jar, const u8* header) noexcept nogil:
    cdef const char* prefix = "META-INF/versions/"
    cdef const char* name = <const char*>header + <int>CENTRAL_NAME
    cdef size_t length = zip_u16(header + <int>CENTRAL_NAME_LENGTH), start = strlen(prefix)
    if length <= start or memcmp(name, prefix, start):
        return
    while start < length and name[start] != c'/':
        start += 1
    start = min(start + 1, length)
    cdef u32 hash = name_hash(name + start, length - start)
    jar.versioned[hash // 64 % FILTER_WORDS] |= 1ULL << hash % 64


cdef inline bint may_be_versioned(const Jar* jar, u32 hash) noexcept nogil:
    return jar.versioned[hash // 64 % FILTER_WORDS] >> hash % 64 & 1


cdef public void describe_jar(
    Thread* thread, Jar* jar, Object* file, Object* holder
) noexcept nogil:
    cdef Object* source = get_reference(get_reference(file, "res"), "zsrc")
    if source == NULL:
        return
    jar.is_signed = get_reference(source, "signatureMetaNames") != NULL
    jar.start = (<i64*>field_named(source, "locpos"))[0]
    cdef bint is_multi_release = call_virtual(thread, file, "isMultiRelease", "()Z").i
    cdef Object* descriptor = kept_reference(thread, holder, get_reference(source, "zfile"), "fd")
    jar.directory = kept_reference(thread, holder, source, "cen")
    jar.buckets = kept_reference(thread, holder, source, "table")
    jar.links = kept_reference(thread, holder, source, "entries")
    if not (descriptor and jar.directory and jar.buckets and jar.links):
        return
    jar.descriptor = <const i32*>field_named(descriptor, "fd")
    jar.file = file if keep_with(thread, holder, file) else NULL
    cdef const Link* links = <const Link*>array_data(jar.links)
    cdef size_t count = array_length(jar.links) * sizeof(i32) // sizeof(Link), i
    for i in range(count if is_multi_release else 0):
        note_if_versioned(jar, <const u8*>array_data(jar.directory) + links[i].header)


# ---- Finding an entry

cdef bint look_up(const Jar* jar, const char* name, u32 hash, const u8** found) noexcept nogil:
    if array_length(jar.buckets) == 0:
        return False
    cdef size_t length = strlen(name)
    cdef i32 index = (<i32*>array_data(jar.buckets))[
        (hash & 0x7FFFFFFFU) % array_length(jar.buckets)]
    cdef const Link* link
    cdef const u8* header
    while index != END_OF_CHAIN:
        link = <const Link*>(<i32*>array_data(jar.links) + index)
        if link.hash == <i32>hash:
            header = <const u8*>array_data(jar.directory) + link.header
            if (zip_u16(header + <int>CENTRAL_NAME_LENGTH) == length
                    and memcmp(header + <int>CENTRAL_NAME, name, length) == 0):
                found[0] = header
            return True
        index = link.next
    return False


cdef public bint find_jar_entry(
    Thread* thread, const Jar* jar, const char* name, const u8** header
) noexcept nogil:
    cdef u32 hash = name_hash(name, strlen(name))
    header[0] = NULL
    if not may_be_versioned(jar, hash):
        return look_up(jar, name, hash, header)
    cdef Object* string = new_string(thread, name)
    cdef Object* entry = call_virtual(
        thread, jar.file, "getJarEntry", "(Ljava/lang/String;)Ljava/util/jar/JarEntry;", string
    ).p if string else NULL
    if thread.pending or entry == NULL:
        return thread.pending != NULL
    string = call_virtual(thread, entry, "getRealName", "()Ljava/lang/String;").p
    if thread.pending:
        return True
    cdef char* real_name = string_text(thread.vm, string)
    look_up(jar, real_name, name_hash(real_name, strlen(real_name)), header)
    free(real_name)
    return True


# ---- Reading it

cdef const u8* read_stored(
    const Jar* jar, const u8* header, u32 size, u8* buffer, size_t room
) noexcept nogil:
    """The data lies behind a local header of unknown length, but one read mostly gets both."""
    cdef i64 position = jar.start + zip_u32(header + <int>CENTRAL_POSITION)
    cdef ssize_t count = pread(jar.descriptor[0], buffer, room, position)
    if count < LOCAL_NAME or zip_u32(buffer) != LOCAL_SIGNATURE:
        return NULL
    cdef ssize_t start = (
        LOCAL_NAME + zip_u16(&buffer[LOCAL_NAME_LENGTH]) + zip_u16(&buffer[LOCAL_EXTRA_LENGTH]))
    if start + size <= count:
        return buffer + start
    return buffer if pread(jar.descriptor[0], buffer, size, position + start) == size else NULL


cdef bint inflate(
    Thread* thread, const u8* stored, u32 stored_size, u8* data, u32 size
) noexcept nogil:
    """libzip wants zlib's header before the stream, but not the checksum after it."""
    cdef NativeScope scope
    cdef char* error = NULL
    cdef u16* stream = <u16*>reallocate(NULL, sizeof(u16) + stored_size)
    stream[0] = ZLIB_HEADER
    memcpy(stream + 1, stored, stored_size)
    begin_native(thread, &scope)
    cdef void* library = open_jdk_library(thread.vm, "libzip.so")
    cdef bint is_whole = library != NULL and (
        <Inflate>find_symbol(thread.vm, library, "ZIP_InflateFully")
    )(stream, sizeof(u16) + stored_size, data, size, &error)
    end_native(thread, &scope)
    free(stream)
    return is_whole


cdef RecordKey stamp_of(RecordKey archive, const struct_stat* status) noexcept nogil:
    """Nobody can set a time of change. But where it has only seconds, two changes may share it."""
    if status.st_ctim.tv_nsec == 0 and status.st_ctim.tv_sec >= time(NULL) - COARSEST_TIME:
        archive.archive = NULL
    archive = derived_key(derived_key(archive, status.st_dev), status.st_ino)
    return derived_key(derived_key(archive, status.st_ctim.tv_sec), status.st_ctim.tv_nsec)


cdef void open_jar_archive(VM* vm, Jar* jar) noexcept nogil:
    """Threads that race here write the same values. A jar that may not be cached gets none."""
    cdef struct_stat status
    if fstat(jar.descriptor[0], &status) == 0 and not may_be_programs_work(vm, &status):
        jar.archive = class_archive(vm, array_data(jar.directory), array_length(jar.directory))
        jar.stamp = stamp_of(jar.archive, &status)
    store_release(&jar.has_archive, True)


cdef ParsedClass parse_stored(
    Thread* thread, Jar* jar, const u8* stored, u32 stored_size, u32 size, bint is_deflated
) noexcept nogil:
    cdef RecordKey key = derived_key(jar.archive, 2 * <u64>size + is_deflated)
    cdef ParsedClass parsed = find_parsed(thread.vm, key, stored, stored_size, False)
    cdef u8* data
    if parsed.file == NULL and not is_deflated:
        parse_and_keep(thread.vm, &parsed, stored, size, False)
    elif parsed.file == NULL:
        data = <u8*>reallocate(NULL, size)
        if inflate(thread, stored, stored_size, data, size):
            parse_and_keep(thread.vm, &parsed, data, size, False)
        free(data)
    return parsed


cdef ParsedClass read_and_parse(Thread* thread, Jar* jar, const u8* header) noexcept nogil:
    cdef ParsedClass parsed
    cdef u32 stored_size = zip_u32(header + <int>CENTRAL_STORED_SIZE)
    cdef u32 size = zip_u32(header + <int>CENTRAL_SIZE)
    cdef bint is_deflated = zip_u16(header + <int>CENTRAL_METHOD) != STORED
    memset(&parsed, 0, sizeof(parsed))
    if max(size, stored_size) > LARGEST_CLASS or not (is_deflated or size == stored_size):
        return parsed
    if <i32>zip_u32(header + <int>CENTRAL_POSITION) == IN_ZIP64_FIELD:
        return parsed
    cdef size_t room = (
        LOCAL_NAME + zip_u16(header + <int>CENTRAL_NAME_LENGTH) + USUAL_EXTRA + stored_size)
    cdef u8* buffer = <u8*>reallocate(NULL, room)
    cdef const u8* stored = read_stored(jar, header, stored_size, buffer, room)
    if stored:
        parsed = parse_stored(thread, jar, stored, stored_size, size, is_deflated)
    free(buffer)
    return parsed


cdef public ParsedClass read_jar_class(Thread* thread, Jar* jar, const u8* header) noexcept nogil:
    if not load_acquire(&jar.has_archive):
        open_jar_archive(thread.vm, jar)
    cdef RecordKey alias = derived_key(jar.stamp, header - <const u8*>array_data(jar.directory))
    cdef ParsedClass parsed = find_by_alias(thread.vm, alias)
    if parsed.file == NULL:
        parsed = read_and_parse(thread, jar, header)
        if parsed.file:
            add_alias(thread.vm, alias, &parsed)
    return parsed
