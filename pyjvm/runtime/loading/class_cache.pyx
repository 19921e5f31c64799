"""The keys of a class file's records, and parsing through the cache."""

from libc.stdlib cimport free
from libc.string cimport strlen

from pyjvm.cache.archives cimport (
    add_record, derived_key, find_record, flush_archives, new_archives, open_archive,
)
from pyjvm.cache.digest cimport Digest, digest_of
from pyjvm.classfile.format cimport ClassFile
from pyjvm.classfile.parser cimport PARSE_PREVIEW, PARSE_TRUSTED, Rejection, parse_class
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.loading.state cimport Registry, linkage_of, registry_of
from pyjvm.runtime.messages cimport format_message

# The key of a ClassFile gives those of the other records, by these numbers.
cdef enum:
    VERIFICATION
    FIRST_TRANSLATION  # two for each method, since unverified code is translated otherwise


cdef public RecordKey class_archive(VM* vm, const void* identity, size_t size) noexcept nogil:
    """The first call is for the image, while the VM has one thread."""
    cdef Registry* registry = registry_of(vm)
    cdef char* folder
    if registry.archives == NULL:
        folder = format_message(vm, "%s/classes", flag_text(vm, "CacheDirectory"))
        registry.archives = new_archives(
            folder, flag(vm, "ClassCacheSize"), flag_text(vm, "CacheDirectory"),
            flag(vm, "CacheSize"))
        free(folder)
    return open_archive(registry.archives, identity, size)


cdef public int parser_flags(VM* vm, bint is_jdk_code) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    cdef bint is_trusted = is_jdk_code and not registry.verify_boot
    return (PARSE_PREVIEW if registry.preview else 0) | (PARSE_TRUSTED if is_trusted else 0)


cdef public ParsedClass find_parsed(
    VM* vm, RecordKey archive, const u8* stored, size_t size, bint is_jdk_code
) noexcept nogil:
    cdef RecordKey key = derived_key(archive, parser_flags(vm, is_jdk_code))
    if key.archive:
        key.digest = digest_of(key.digest, stored, size)
    cdef const ClassFile* file = <const ClassFile*>find_record(key)
    return ParsedClass(file, file != NULL, key)


cdef public ParsedClass find_by_alias(VM* vm, RecordKey alias) noexcept nogil:
    cdef const Digest* target = <const Digest*>find_record(
        derived_key(alias, parser_flags(vm, False)))
    if target == NULL:
        return ParsedClass(NULL, False, alias)
    cdef RecordKey key = RecordKey(alias.archive, target[0])
    cdef const ClassFile* file = <const ClassFile*>find_record(key)
    return ParsedClass(file, file != NULL, key)


cdef public void add_alias(VM* vm, RecordKey alias, const ParsedClass* parsed) noexcept nogil:
    add_record(derived_key(alias, parser_flags(vm, False)), &parsed.key.digest, sizeof(Digest))


cdef public void parse_and_keep(
    VM* vm, ParsedClass* parsed, const u8* data, size_t size, bint is_jdk_code
) noexcept nogil:
    cdef Rejection rejection
    parsed.file = parse_class(data, size, NULL, parser_flags(vm, is_jdk_code), &rejection)
    if parsed.file:
        add_record(parsed.key, parsed.file, parsed.file.size)


cdef public ParsedClass parse_boot_class(
    VM* vm, const u8* data, size_t size, bint is_jdk_code
) noexcept nogil:
    cdef ParsedClass parsed = find_parsed(vm, registry_of(vm).boot_archive, data, size, is_jdk_code)
    if parsed.file == NULL:
        parse_and_keep(vm, &parsed, data, size, is_jdk_code)
    return parsed


cdef public void release_parsed(const ParsedClass* parsed) noexcept nogil:
    if not parsed.is_mapped:
        free(<void*>parsed.file)


cdef public RecordKey verification_key(const Class* cls) noexcept nogil:
    """A transcript holds only for superclasses with the same names."""
    cdef RecordKey key = derived_key(linkage_of(cls).parsed.key, VERIFICATION)
    while key.archive and cls.superclass:
        cls = cls.superclass
        key.digest = digest_of(key.digest, cls.name, strlen(cls.name))
    return key


cdef public RecordKey translation_key(const Method* method) noexcept nogil:
    cdef const Class* cls = method.owner
    return derived_key(
        linkage_of(cls).parsed.key,
        FIRST_TRANSLATION + 2 * (method - cls.methods) + cls.needs_verification)


cdef public void class_cache_flush(VM* vm) noexcept nogil:
    if registry_of(vm).archives:
        flush_archives(registry_of(vm).archives)
