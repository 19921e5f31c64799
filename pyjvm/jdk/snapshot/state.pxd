"""What the parts of the boot snapshot share. docs/cache.md describes the whole."""

from pyjvm.cache.digest cimport Digest
from pyjvm.cache.store cimport PATH_MAX
from pyjvm.runtime.loading.state cimport PRIMITIVE_COUNT
from pyjvm.runtime.model cimport Class
from pyjvm.system.memory cimport align_up
from pyjvm.system.types cimport u32, u64

cdef extern from "<sys/mman.h>" nogil:
    """
    /* Low enough for a class to have an id, and below the pool that VMs draw on. */
    #define METADATA_START ((char *)0xC0000000)
    #define FILE_START (METADATA_START + (64 << 20))
    """
    # The VM's half of the classes lies between these two, and the file is mapped from the second.
    char* METADATA_START
    char* FILE_START
    enum: MAP_FIXED_NOREPLACE

cdef enum:
    LARGEST_FILE = 256 << 20

# The file goes on with each ClassFile, each RegisterCode, and the metadata.
cdef public struct Header:
    Digest class_files  # of the bytes that the classes were made from
    u64 file_count
    u64 metadata_offset
    u64 metadata_size
    Class** classes  # supertypes and components first
    u64 class_count
    Class* primitives[PRIMITIVE_COUNT]

cdef public struct Snapshot:
    char folder[PATH_MAX]
    Digest key  # of all that the classes depend on but their bytes, and of the program's name
    Digest image_stamp  # changes with lib/modules, and from one copy of that to the next
    u32 ready_count  # how many of the boot loader's classes were there before the first Java code


cdef inline u64 padded(u64 size) noexcept nogil:
    """The room that a ClassFile or a RegisterCode takes in the file."""
    return align_up(size, sizeof(u64))


cdef inline u64 size_of(const Header* header) noexcept nogil:
    """Without the store's seal."""
    return header.metadata_offset + header.metadata_size
