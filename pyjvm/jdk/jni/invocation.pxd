"""The invocation API: what native code does with a JavaVM*."""

from pyjvm.jdk.jni.environment cimport JavaVM
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport i32

# Fills in the functions, and adds the VM to those of the process.
cdef extern void invocation_start(JavaVM* java_vm) noexcept nogil
cdef extern JavaVM* newest_java_vm() noexcept nogil
# The calling OS thread's Thread, in the native state. If it has none, it is attached as a daemon
# until it ends. NULL if that fails.
cdef extern Thread* attach_until_exit(VM* vm) noexcept nogil

# JNI_CreateJavaVM, JNI_GetCreatedJavaVMs and JNI_GetDefaultJavaVMInitArgs.
cdef extern i32 create_java_vm(JavaVM** java_vm, void** env, void* arguments) noexcept nogil
cdef extern i32 get_created_java_vms(JavaVM** found, i32 capacity, i32* count) noexcept nogil
cdef extern i32 get_default_arguments(const i32* version) noexcept nogil
# The JavaVM stays, as libraries may have kept its address, but its `vm` becomes NULL.
cdef extern void invocation_stop(VM* vm) noexcept nogil
