"""A plan says which classes of java.base a run loaded and linked, and what code it reached.

It is all that passes from the run of a program to its snapshot, and holds only names from the
JDK's image and positions in its classes.
"""

from pyjvm.jdk.snapshot.state cimport Snapshot
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport u32

cdef public struct Plan:
    char* data  # NULL if there is none; its owner frees it
    size_t size

# How many classes a plan would name, of those that the boot loader defined from the `first` on.
cdef extern u32 count_plannable(VM* vm, u32 first) noexcept nogil
# No other thread may be running Java.
cdef extern void write_plan(VM* vm, const Snapshot* snapshot) noexcept nogil
# Removes it from the folder, so that one process carries it out, and only if it can write there.
cdef extern Plan take_plan(const Snapshot* snapshot) noexcept nogil
# Does again all that needs neither the heap nor an initialised class. There are no mirrors yet.
cdef extern void carry_out_plan(Thread* thread, Plan plan) noexcept nogil
