"""JNI's functions for monitors. Each thread lists those that it has entered."""

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.jni.environment cimport JNI_ERR, JNI_OK, native_state, resolve_handle
from pyjvm.jdk.jni.handles cimport Jni_DeleteGlobalRef, Jni_NewGlobalRef
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit, monitor_is_held
from pyjvm.system.containers cimport Vector, vector_append, vector_remove
from pyjvm.system.types cimport i32, u32


cdef bint is_present(Thread* thread, Object* obj) noexcept nogil:
    if obj == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    return obj != NULL


cdef void forget(Thread* thread, Object* obj) noexcept nogil:
    cdef Vector* entered = &native_state(thread).monitors
    cdef u32 i
    for i in range(entered.count):
        if resolve_handle(entered.items[i]) == obj:
            Jni_DeleteGlobalRef(thread, entered.items[i])
            vector_remove(entered, entered.items[i])
            return


cdef public i32 Jni_MonitorEnter(Thread* thread, Object* obj) noexcept nogil:
    if is_present(thread, obj):
        monitor_enter(thread, obj)
    if thread.pending:
        return JNI_ERR
    vector_append(&native_state(thread).monitors, Jni_NewGlobalRef(thread, obj))
    return JNI_OK


cdef public i32 Jni_MonitorExit(Thread* thread, Object* obj) noexcept nogil:
    if is_present(thread, obj):
        monitor_exit(thread, obj)
        forget(thread, obj)
    return JNI_ERR if thread.pending else JNI_OK


cdef public void exit_native_monitors(Thread* thread) noexcept nogil:
    cdef Object* obj
    while native_state(thread) and native_state(thread).monitors.count:
        obj = resolve_handle(native_state(thread).monitors.items[0])
        if monitor_is_held(thread, obj):
            monitor_exit(thread, obj)
        forget(thread, obj)
