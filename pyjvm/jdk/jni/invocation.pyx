"""Attaches and detaches threads that native code made, and tells it of VMs and versions."""

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.jni.environment cimport (
    JNI_EDETACHED, JNI_EEXIST, JNI_ERR, JNI_EVERSION, JNI_OK, calling_thread, jni_environment,
    resolve_handle,
)
from pyjvm.jdk.jni.monitors cimport exit_native_monitors
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.java_threads cimport thread_bind, thread_end
from pyjvm.runtime.threads cimport (
    enter_native, enter_vm, thread_attach, thread_current, thread_detach,
)
from pyjvm.runtime.unwinding cimport has_ended
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer
from pyjvm.system.ledger cimport forget_memory
from pyjvm.system.memory cimport allocate

cdef extern from "<pthread.h>" nogil:
    ctypedef unsigned long pthread_t
    ctypedef unsigned int pthread_key_t
    ctypedef struct pthread_attr_t:
        pass
    pthread_t pthread_self()
    int pthread_getattr_np(pthread_t thread, pthread_attr_t* attributes)
    int pthread_attr_getstack(const pthread_attr_t* attributes, void** lowest, size_t* size)
    int pthread_attr_destroy(pthread_attr_t* attributes)
    int pthread_key_create(pthread_key_t* key, void (*at_exit)(void*) noexcept nogil)
    int pthread_key_delete(pthread_key_t key)
    int pthread_setspecific(pthread_key_t key, const void* value)

cdef enum:
    VERSION_1_1 = 0x00010001
    VERSION_1_2 = 0x00010002
    VERSION_1_4 = 0x00010004
    VERSION_1_6 = 0x00010006
    VERSION_1_8 = 0x00010008
    VERSION_9 = 0x00090000
    VERSION_10 = 0x000A0000
    VERSION_19 = 0x00130000
    VERSION_20 = 0x00140000
    VERSION_21 = 0x00150000
    VERSION_24 = 0x00180000

cdef struct AttachArguments:  # JavaVMAttachArgs
    i32 version
    const char* name
    void* group

cdef struct Invocation:
    void* reserved[3]  # from here to `exit_key` is JNIInvokeInterface
    void* destroy_java_vm
    void* attach_current_thread
    void* detach_current_thread
    void* get_env
    void* attach_current_thread_as_daemon
    pthread_key_t exit_key  # set in the threads that are detached when they end

# JNI_GetCreatedJavaVMs asks about the whole process.
cdef JavaVM* newest


cdef public bint JVM_IsSupportedJNIVersion(i32 version) noexcept nogil:
    return version in (
        VERSION_1_1, VERSION_1_2, VERSION_1_4, VERSION_1_6, VERSION_1_8, VERSION_9, VERSION_10,
        VERSION_19, VERSION_20, VERSION_21, VERSION_24,
    )


cdef public i32 Jni_GetVersion(Thread* native) noexcept nogil:
    return VERSION_24


cdef public i32 Jni_GetJavaVM(Thread* native, void** java_vm) noexcept nogil:
    java_vm[0] = native.vm.jni
    return JNI_OK


cdef Thread* attached_thread(JavaVM* java_vm) noexcept nogil:
    return thread_current(java_vm.vm) if java_vm.vm else NULL


cdef i32 get_env(JavaVM* java_vm, void** env, i32 version) noexcept nogil:
    """JVMTI's versions are refused like any other."""
    cdef Thread* thread = attached_thread(java_vm)
    env[0] = NULL
    if thread == NULL:
        return JNI_EDETACHED
    if not JVM_IsSupportedJNIVersion(version):
        return JNI_EVERSION
    env[0] = jni_environment(thread)
    return JNI_OK


cdef void* top_of_stack() noexcept nogil:
    """An attached thread may later call from any depth."""
    cdef pthread_attr_t attributes
    cdef void* lowest
    cdef size_t size
    pthread_getattr_np(pthread_self(), &attributes)
    pthread_attr_getstack(&attributes, &lowest, &size)
    pthread_attr_destroy(&attributes)
    return <char*>lowest + size - sizeof(void*)


cdef Thread* attach_new(VM* vm, const AttachArguments* arguments, bint is_daemon) noexcept nogil:
    cdef Thread* thread = thread_attach(vm, top_of_stack())
    cdef Object* group = NULL
    cdef const char* name = NULL
    if arguments and JVM_IsSupportedJNIVersion(arguments.version):
        group, name = resolve_handle(arguments.group), arguments.name
    if not thread_bind(thread, group, name, is_daemon):
        thread_detach(thread)
        return NULL
    enter_native(thread)
    return thread


cdef i32 attach(
    JavaVM* java_vm, void** env, const AttachArguments* arguments, bint is_daemon
) noexcept nogil:
    cdef Thread* thread = attached_thread(java_vm)
    if thread == NULL and java_vm.vm and not has_ended(java_vm.vm):
        thread = attach_new(java_vm.vm, arguments, is_daemon)
    env[0] = jni_environment(thread) if thread else NULL
    return JNI_OK if thread else JNI_ERR


cdef i32 attach_as_user(
    JavaVM* java_vm, void** env, const AttachArguments* arguments
) noexcept nogil:
    return attach(java_vm, env, arguments, False)


cdef i32 attach_as_daemon(
    JavaVM* java_vm, void** env, const AttachArguments* arguments
) noexcept nogil:
    return attach(java_vm, env, arguments, True)


cdef i32 detach(JavaVM* java_vm) noexcept nogil:
    cdef Thread* thread = attached_thread(java_vm)
    if thread == NULL:
        return JNI_OK
    enter_vm(thread)
    cdef FrameCursor frames = frames_of(thread)
    if next_frame(&frames):
        enter_native(thread)
        return JNI_ERR
    thread_end(thread)
    exit_native_monitors(thread)
    thread_detach(thread)
    return JNI_OK


cdef void detach_at_exit(void* java_vm) noexcept nogil:
    detach(<JavaVM*>java_vm)


cdef public Thread* attach_until_exit(VM* vm) noexcept nogil:
    cdef Thread* thread = thread_current(vm)
    if thread:
        return thread
    pthread_setspecific((<Invocation*>(<JavaVM*>vm.jni).functions).exit_key, vm.jni)
    return attach_new(vm, NULL, True)


cdef i32 destroy(JavaVM* java_vm) noexcept nogil:
    """The VM belongs to the Python program that started it."""
    return JNI_ERR


cdef public void invocation_start(JavaVM* java_vm) noexcept nogil:
    cdef Invocation* invocation = <Invocation*>allocate(sizeof(Invocation))
    invocation.destroy_java_vm = <void*>destroy
    invocation.attach_current_thread = <void*>attach_as_user
    invocation.detach_current_thread = <void*>detach
    invocation.get_env = <void*>get_env
    invocation.attach_current_thread_as_daemon = <void*>attach_as_daemon
    pthread_key_create(&invocation.exit_key, detach_at_exit)
    java_vm.functions = invocation
    while not compare_and_set_pointer(&newest, java_vm.older, java_vm):
        java_vm.older = newest_java_vm()


cdef public void invocation_stop(VM* vm) noexcept nogil:
    cdef JavaVM* java_vm = <JavaVM*>vm.jni
    pthread_key_delete((<Invocation*>java_vm.functions).exit_key)
    forget_memory(<void*>java_vm.functions)
    forget_memory(java_vm)
    java_vm.vm = NULL


cdef public JavaVM* newest_java_vm() noexcept nogil:
    return <JavaVM*>load_pointer(&newest)


cdef public i32 create_java_vm(JavaVM** java_vm, void** env, void* arguments) noexcept nogil:
    """Only a library that a VM has loaded can call this."""
    return JNI_EEXIST


cdef public i32 get_created_java_vms(JavaVM** found, i32 capacity, i32* count) noexcept nogil:
    """Libraries expect one VM: they get the caller's, or else the newest."""
    cdef Thread* thread = calling_thread()
    if capacity > 0:
        found[0] = <JavaVM*>thread.vm.jni if thread else newest_java_vm()
    if count:
        count[0] = 1
    return JNI_OK


cdef public i32 get_default_arguments(const i32* version) noexcept nogil:
    if version[0] != VERSION_1_1 and JVM_IsSupportedJNIVersion(version[0]):
        return JNI_OK
    return JNI_ERR
