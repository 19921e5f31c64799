"""The files in the snapshots' folder, each named by a key and a suffix."""

from pyjvm.cache.digest cimport Digest
from pyjvm.jdk.snapshot.state cimport Header, Snapshot

cdef enum:
    NAME_SIZE = 32

# Fills in `name`, which has NAME_SIZE bytes, and gives it.
cdef extern char* name_file(Digest key, const char* suffix, char* name) noexcept nogil
cdef extern bint has_file(const Snapshot* snapshot, const char* name) noexcept nogil
# True for the one process that removes it.
cdef extern bint remove_file(const Snapshot* snapshot, const char* name) noexcept nogil
cdef extern void write_snapshot(const Snapshot* snapshot, const Header* header) noexcept nogil
# Read-only, at FILE_START. NULL if it is missing or damaged, or if something else is there.
cdef extern const Header* map_snapshot(const Snapshot* snapshot) noexcept nogil
cdef extern void unmap_snapshot(const Header* header) noexcept nogil
