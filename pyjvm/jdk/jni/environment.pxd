"""Starting JNI, and the passage between the VM and native code.

To call a C function that takes a JNIEnv*, or that calls JVM_* functions:

    cdef NativeScope scope
    cdef void* env = begin_native(thread, &scope)
    result = function(env, obj)
    end_native(thread, &scope)

An Object* that something keeps alive is a valid jobject. After end_native, resolve_handle turns a
jobject into an Object*.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Class, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u32

cdef extern from "native_calls.h" nogil:
    ctypedef struct NativeScope:
        pass

    ctypedef struct NativeState:
        u32 frame
        Vector monitors

    NativeState* native_state(Thread* thread)
    # Opens a frame of local references, enters the native state and gives the JNIEnv*.
    void* begin_native(Thread* thread, NativeScope* scope)
    void end_native(Thread* thread, NativeScope* scope)
    Object* resolve_handle(const void* handle)
    # Gives the object back as a local reference of the current frame.
    void* new_local(Thread* thread, Object* obj)
    void* jni_environment(Thread* thread)
    # The Thread whose native code this OS thread is running, or NULL.
    Thread* native_caller

# Call it after collection_start. It sets vm.hooks.bind_native.
cdef extern void jni_start(VM* vm) noexcept nogil
# The Thread that a function without a JNIEnv* was called on, or NULL if it belongs to no VM.
cdef extern Thread* calling_thread() noexcept nogil
# Around work that native code asks of the VM. The first sets aside what is pending.
cdef extern Object* enter_from_native(Thread* thread) noexcept nogil
cdef extern void return_to_native(Thread* thread, Object* earlier) noexcept nogil

cdef enum:
    JNI_OK = 0
    JNI_ERR = -1
    JNI_EDETACHED = -2
    JNI_EVERSION = -3
    JNI_EEXIST = -5

# What VM.jni points to. A JavaVM* is the address of one.
cdef struct JavaVM:
    const void* functions
    VM* vm
    JavaVM* older  # the VM that this process started before
    void* handles
    Class* direct_buffer  # NULL until JNI has met one; the rest are offsets in java.nio.Buffer
    u32 address_offset
    u32 capacity_offset
