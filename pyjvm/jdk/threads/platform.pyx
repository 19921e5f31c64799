"""The natives of java.lang.Thread, and parking."""

from libc.stdlib cimport free

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.boot.state cimport epoch_nanos
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.java_threads cimport live_java_threads, thread_spawn
from pyjvm.runtime.members cimport field_named
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.monitors cimport monitor_is_held
from pyjvm.runtime.parking cimport holder_of, park_thread, sleep_thread, unpark_thread
from pyjvm.runtime.strings cimport string_text
from pyjvm.runtime.thread_records cimport registry_of
from pyjvm.runtime.threads cimport enter_native, enter_vm
from pyjvm.system.events cimport NANOS_PER_MILLI, NO_DEADLINE, deadline_after
from pyjvm.system.os_threads cimport name_os_thread, sched_yield
from pyjvm.system.types cimport i32, i64


cdef public void JVM_StartThread(Thread* thread, Object* self) noexcept nogil:
    thread_spawn(thread, self)


cdef public Object* JVM_CurrentThread(Thread* thread, Object* mirror) noexcept nogil:
    return thread.object


cdef public Object* JVM_CurrentCarrierThread(Thread* thread, Object* mirror) noexcept nogil:
    return thread.carrier


cdef public void JVM_SetCurrentThread(Thread* thread, Object* self, Object* current) noexcept nogil:
    thread.object = current


cdef public Object* JVM_GetAllThreads(Thread* thread, Object* mirror) noexcept nogil:
    return live_java_threads(thread)


cdef public i64 JVM_GetNextThreadIdOffset(Thread* thread, Object* mirror) noexcept nogil:
    return <i64>&registry_of(thread.vm).next_thread_id


cdef public void JVM_SetThreadPriority(Thread* thread, Object* self, i32 priority) noexcept nogil:
    """Only recorded: an unprivileged process cannot raise a thread's priority again."""
    (<i32*>field_named(holder_of(thread.vm, self), "priority"))[0] = priority


cdef public void JVM_SetNativeThreadName(Thread* thread, Object* self, Object* name) noexcept nogil:
    cdef char* text
    if self == thread.carrier:
        text = string_text(thread.vm, name)
        name_os_thread(text)
        free(text)


cdef public bint JVM_HoldsLock(Thread* thread, Object* mirror, Object* obj) noexcept nogil:
    if obj == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    return obj != NULL and monitor_is_held(thread, obj)


cdef public void JVM_Yield(Thread* thread, Object* mirror) noexcept nogil:
    enter_native(thread)
    sched_yield()
    enter_vm(thread)


cdef public void JVM_SleepNanos(Thread* thread, Object* mirror, i64 nanos) noexcept nogil:
    if nanos < 0:
        throw_new(
            thread, "java/lang/IllegalArgumentException", "nanosecond timeout value out of range")
    elif not sleep_thread(thread, deadline_after(nanos, 1)):
        throw_new(thread, "java/lang/InterruptedException", "sleep interrupted")


cdef public void JVM_Interrupt(Thread* thread, Object* self) noexcept nogil:
    unpark_thread(thread.vm, self)


cdef public void Native_jdk_internal_misc_Unsafe_park(
    Thread* thread, Object* self, bint is_absolute, i64 time
) noexcept nogil:
    if is_absolute:
        time = max(time, 0) - epoch_nanos() // NANOS_PER_MILLI
        park_thread(thread, deadline_after(max(time, 0), NANOS_PER_MILLI))
    else:
        park_thread(thread, deadline_after(max(time, 0), 1) if time else NO_DEADLINE)


cdef public void Native_jdk_internal_misc_Unsafe_unpark(
    Thread* thread, Object* self, Object* java_thread
) noexcept nogil:
    if java_thread:
        unpark_thread(thread.vm, java_thread)


cdef public Object* JVM_ScopedValueCache(Thread* thread, Object* mirror) noexcept nogil:
    return thread.scoped_value_cache


cdef public void JVM_SetScopedValueCache(
    Thread* thread, Object* mirror, Object* cache
) noexcept nogil:
    thread.scoped_value_cache = cache


cdef public Object* JVM_FindScopedValueBindings(Thread* thread, Object* mirror) noexcept nogil:
    """Asked when a thread's bindings are null. This VM never discards any, so there are none."""
    return NULL


cdef public void Native_java_lang_Thread_ensureMaterializedForStackWalk(
    Thread* thread, Object* bindings
) noexcept nogil:
    """No stack walk looks for scoped value bindings."""


cdef public void JVM_EnsureMaterializedForStackWalk(
    Thread* thread, Object* bindings
) noexcept nogil:
    pass
