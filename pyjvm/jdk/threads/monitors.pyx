"""The natives of waiting and notifying, and the plain locks that libzip asks for."""

from libc.stdlib cimport free

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.monitors cimport monitor_notify, monitor_wait
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, i64


cdef public void Native_java_lang_Object_wait0(
    Thread* thread, Object* self, i64 millis
) noexcept nogil:
    monitor_wait(thread, self, millis)


cdef public void Native_java_lang_Object_notify(Thread* thread, Object* self) noexcept nogil:
    monitor_notify(thread, self, False)


cdef public void Native_java_lang_Object_notifyAll(Thread* thread, Object* self) noexcept nogil:
    monitor_notify(thread, self, True)


cdef public void* JVM_RawMonitorCreate() noexcept nogil:
    return allocate(sizeof(Lock))


cdef public void JVM_RawMonitorDestroy(void* lock) noexcept nogil:
    free(lock)


cdef public i32 JVM_RawMonitorEnter(void* lock) noexcept nogil:
    lock_acquire(<Lock*>lock)
    return 0


cdef public void JVM_RawMonitorExit(void* lock) noexcept nogil:
    lock_release(<Lock*>lock)
