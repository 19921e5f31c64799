"""Java monitors and identity hashes, which share the word in an object's header."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport i32, i64

cdef extern void monitors_start(VM* vm) noexcept nogil
cdef extern void monitor_enter(Thread* thread, Object* obj) noexcept nogil
# This and the next two throw IllegalMonitorStateException unless the thread is the owner.
cdef extern void monitor_exit(Thread* thread, Object* obj) noexcept nogil
# Waits without limit if `millis` is 0. May throw InterruptedException.
cdef extern void monitor_wait(Thread* thread, Object* obj, i64 millis) noexcept nogil
cdef extern void monitor_notify(Thread* thread, Object* obj, bint everyone) noexcept nogil
cdef extern bint monitor_is_held(Thread* thread, Object* obj) noexcept nogil
cdef extern i32 identity_hash(Thread* thread, Object* obj) noexcept nogil
# The platform Thread that holds the monitor, or NULL. The world must be stopped.
cdef extern Thread* monitor_owner(VM* vm, Object* obj) noexcept nogil
