"""Keeps the pages of the cache's files from piling up in the process.

Most are read once, to be checked or linked. Giving them back loses nothing: they stay in the
kernel's cache, and a fault maps those again that are still in use. See docs/memory.md.
"""

from pyjvm.cache.store cimport Mapping
from pyjvm.runtime.model cimport VM
from pyjvm.system.buffer cimport Buffer
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport i64, u64

# Ready to use when zeroed.
cdef public struct Residence:
    Lock lock
    Buffer files  # Mappings, besides the class cache's
    # As of the last shedding:
    i64 nanos
    u64 heap_bytes
    u64 class_count

# The VM's own, which its collector holds.
cdef extern Residence* residence_of(VM* vm) noexcept nogil
# The mapping must be read-only, and last as long as the VM.
cdef extern void add_shed_file(VM* vm, Mapping file) noexcept nogil
cdef extern void shed_files(VM* vm) noexcept nogil
# The same, but only now and then, and only while the process is small and growing.
cdef extern void shed_files_if_due(VM* vm, u64 heap_bytes) noexcept nogil
