"""The list of all classes, and their unloading (JLS 12.7).

After marking in a full collection, the loaders whose holder died are flagged, the hooks run,
and those loaders' arenas and class files are freed, all while the world is stopped.
"""

from pyjvm.runtime.model cimport VM, Class, Thread
from pyjvm.system.types cimport u64

# Must forget each class for which is_unloading holds, with its methods and fields, and free
# what it keeps for them outside the arena. It must take no lock that a stopped thread may hold.
ctypedef public void (*UnloadHook)(VM* vm) noexcept nogil
ctypedef public void (*ClassVisitor)(Class* cls, void* context) noexcept nogil

cdef extern void unloading_start(VM* vm) noexcept nogil
# May be called before classes_start.
cdef extern void add_unload_hook(VM* vm, UnloadHook hook) noexcept nogil
# Counts a class that has just been defined.
cdef extern void count_class(VM* vm, const Class* cls) noexcept nogil
# Classes take little of the heap, so those of dead loaders could pile up with no collection due.
cdef extern void collect_if_classes_pile_up(Thread* thread) noexcept nogil
cdef extern bint is_unloading(const Class* cls) noexcept nogil
# Visits arrays, primitive types and classes being unloaded too. `visit` must not load or collect.
cdef extern void each_class(VM* vm, ClassVisitor visit, void* context) noexcept nogil
# How many classes have ever been defined from class files, and how many of them unloaded.
cdef extern u64 defined_class_count(VM* vm) noexcept nogil
cdef extern u64 unloaded_class_count(VM* vm) noexcept nogil
