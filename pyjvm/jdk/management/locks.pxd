"""Which threads hold and await which locks. The world must be stopped."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.containers cimport Vector

# What a platform thread is blocked on, waiting on or parked for, or NULL.
cdef extern Object* awaited_lock(Thread* platform) noexcept nogil
# The java.lang.Thread that holds that lock, or NULL.
cdef extern Object* awaited_owner(Thread* platform) noexcept nogil
# These two append every such object in the heap that some thread holds.
cdef extern void find_locked_objects(VM* vm, Vector* objects) noexcept nogil
cdef extern void find_owned_synchronizers(VM* vm, Vector* objects) noexcept nogil
cdef extern Object* synchronizer_owner(VM* vm, Object* obj) noexcept nogil
# Appends those of the locked objects that a platform thread holds, the latest first, each followed
# by the depth in its stack trace of the frame that locked it, or by -1 if that is compiled.
cdef extern void list_held_monitors(
    Thread* platform, const Vector* locked, Vector* held
) noexcept nogil
