"""The class cache: what is computed from a class file alone, kept on disk. See docs/cache.md.

Only class files that the VM has seen in a jar, a folder or the image get a key. Those that a
program makes may hold its run-time data, which must not reach the disk.
"""

from pyjvm.cache.archives cimport RecordKey
from pyjvm.runtime.classes cimport ParsedClass
from pyjvm.runtime.model cimport VM, Class, Method
from pyjvm.system.types cimport u8

# The key from which those of a jar's or an image's class files derive.
cdef extern RecordKey class_archive(VM* vm, const void* identity, size_t size) noexcept nogil
# By a class file as it is stored, which may be compressed.
cdef extern ParsedClass find_parsed(
    VM* vm, RecordKey archive, const u8* stored, size_t size, bint is_jdk_code
) noexcept nogil
# By a key that says where the class file is, and changes whenever that may have.
cdef extern ParsedClass find_by_alias(VM* vm, RecordKey alias) noexcept nogil
cdef extern void add_alias(VM* vm, RecordKey alias, const ParsedClass* parsed) noexcept nogil
# For when find_parsed found no file. A class file that is rejected still leaves none.
cdef extern void parse_and_keep(
    VM* vm, ParsedClass* parsed, const u8* data, size_t size, bint is_jdk_code
) noexcept nogil
# Both of those, for a class file of the image or the boot class path.
cdef extern ParsedClass parse_boot_class(
    VM* vm, const u8* data, size_t size, bint is_jdk_code
) noexcept nogil
cdef extern int parser_flags(VM* vm, bint is_jdk_code) noexcept nogil
cdef extern void release_parsed(const ParsedClass* parsed) noexcept nogil
cdef extern RecordKey verification_key(const Class* cls) noexcept nogil
cdef extern RecordKey translation_key(const Method* method) noexcept nogil
# Writes what is still waiting.
cdef extern void class_cache_flush(VM* vm) noexcept nogil
