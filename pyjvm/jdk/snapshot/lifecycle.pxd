"""A VM starts from its program's snapshot, or makes it, or leaves a plan for it."""

from posix.stat cimport struct_stat

from pyjvm.runtime.model cimport VM, Thread

# Gives the boot loader, which has no class yet, those of the snapshot or of the plan, if any.
cdef extern void load_snapshot(Thread* thread, const struct_stat* image) noexcept nogil
# No other thread may be running Java.
cdef extern void snapshot_stop(VM* vm) noexcept nogil
