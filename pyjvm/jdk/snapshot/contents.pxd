"""The boot loader's classes, into a snapshot and out of it. None of them has a mirror yet.

Both halves of a class have a fixed place, so the file keeps the addresses that lead from one to
the other. Those that lead anywhere else are cleared, and set again by each VM.
"""

from pyjvm.jdk.snapshot.state cimport Header
from pyjvm.runtime.model cimport VM, Thread

# Makes the boot loader's arena go on at METADATA_START. False if something else is there.
cdef extern bint map_metadata(VM* vm) noexcept nogil
# Lays the file out at FILE_START, all but `class_files`, and leaves the classes depending on it.
# They must all have been loaded after map_metadata. NULL if they do not fit.
cdef extern Header* capture_classes(VM* vm) noexcept nogil
# After map_metadata, and before any class is loaded. The file is mapped at FILE_START.
cdef extern void restore_classes(Thread* thread, const Header* header) noexcept nogil
