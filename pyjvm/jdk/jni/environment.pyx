"""Starts JNI, and brings native code into the VM and back."""

from libc.stdlib cimport free

from pyjvm.jdk.jni.bindings cimport bind_native_method
from pyjvm.jdk.jni.handles cimport handles_start
from pyjvm.jdk.jni.invocation cimport invocation_start, newest_java_vm
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.threads cimport add_thread_release, thread_current
from pyjvm.runtime.transitions cimport switch_to_native, switch_to_vm
from pyjvm.system.containers cimport vector_release
from pyjvm.system.memory cimport allocate, fatal
from pyjvm.system.types cimport u64

cdef extern from *:
    """
    __thread Thread *native_caller;
    """


cdef void release_state(Thread* thread) noexcept nogil:
    if native_state(thread):
        vector_release(&native_state(thread).monitors)
        free(native_state(thread))


cdef public void jni_start(VM* vm) noexcept nogil:
    cdef JavaVM* java_vm = <JavaVM*>allocate(sizeof(JavaVM))
    java_vm.vm = vm
    vm.jni = java_vm
    vm.hooks.bind_native = bind_native_method
    add_thread_release(vm, release_state)
    handles_start(vm)
    invocation_start(java_vm)


cdef public Thread* calling_thread() noexcept nogil:
    cdef Thread* thread = native_caller
    cdef JavaVM* java_vm = newest_java_vm()
    while thread == NULL and java_vm != NULL:
        thread = thread_current(java_vm.vm) if java_vm.vm else NULL
        java_vm = java_vm.older
    return thread


cdef public Object* enter_from_native(Thread* thread) noexcept nogil:
    """Native code may go on with an exception pending, which the VM must not see."""
    switch_to_vm(thread)
    return take_pending(thread)


cdef public void return_to_native(Thread* thread, Object* earlier) noexcept nogil:
    if earlier != NULL and (thread.pending == NULL or thread.unwinding):
        thread.pending = earlier
    switch_to_native(thread)


cdef public u64 refuse_export(const char* name) noexcept nogil:
    """Stands for a JVM_* function that the VM does not define."""
    cdef Thread* thread = calling_thread()
    if thread == NULL:
        fatal("pyjvm does not support %s", name)
    cdef Object* earlier = enter_from_native(thread)
    throw_new(thread, "java/lang/UnsatisfiedLinkError", "pyjvm does not support %s", name)
    return_to_native(thread, earlier)
    return 0
