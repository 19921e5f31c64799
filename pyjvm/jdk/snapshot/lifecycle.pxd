"""A VM starts from its program's snapshot, or makes it, or leaves a plan for it."""

from pyjvm.runtime.model cimport VM, Thread

# As runtime.classes.load_first_classes, but it may load many more.
cdef extern void load_through_snapshot(Thread* thread) noexcept nogil
# No other thread may be running Java.
cdef extern void snapshot_stop(VM* vm) noexcept nogil
