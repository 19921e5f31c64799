"""What a VM that lives in somebody else's process has taken from the system.

While an OS thread has a current ledger, the memory and the descriptors that it acquires are
entered there, and whoever releases one strikes it out. So no part of the VM needs code to take
itself apart: what is left at the end is given back in one sweep. The command has no ledger.
"""

from pyjvm.system.containers cimport Vector
from pyjvm.system.locks cimport Lock

cdef struct Ledger:
    int process
    Lock gate  # for `threads`, none of which wakes while it is held
    Vector threads  # of GuestThread
    # If set, it gets what is written to standard output and standard error.
    ssize_t (*write)(void* writer, int descriptor, const void* data, size_t size) noexcept nogil
    void* writer

cdef public enum Resource:
    HEAP_BLOCK
    MAPPING
    DESCRIPTOR

cdef public struct KeptMemory:
    char* start
    size_t size

cdef extern from * nogil:
    """
    extern __thread void *thread_ledger;
    #define current_ledger() thread_ledger
    #define ledger_slot() (&thread_ledger)
    """
    void* current_ledger()
    void** ledger_slot()  # where the calling OS thread keeps it

cdef extern Ledger* new_ledger() noexcept nogil
# These two do nothing without a ledger. The first takes a Ledger*.
cdef extern void record_memory(
    void* ledger, Resource kind, void* start, size_t size
) noexcept nogil
cdef extern void record_descriptor(int descriptor) noexcept nogil
# Each gives the ledger that it was in, or NULL.
cdef extern void* forget_memory(void* start) noexcept nogil
cdef extern void* forget_descriptor(int descriptor) noexcept nogil

# A child shares its parent's offset in each file. The first call, before the fork, notes those of
# the files that are only read; the second, in the child, opens them anew.
cdef extern void note_file_offsets(Ledger* ledger) noexcept nogil
cdef extern void inherit_ledger(Ledger* ledger) noexcept nogil
# Gives back all but the memory of the spans. With none, it frees the ledger too.
cdef extern void release_ledger(Ledger* ledger, const KeptMemory* kept, size_t count) noexcept nogil
