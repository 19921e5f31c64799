"""JNI's references. include/native_calls.h says how they are represented."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread

cdef extern void handles_start(VM* vm) noexcept nogil
# These two are for the VM state, and never collect.
cdef extern void* Jni_NewGlobalRef(Thread* thread, Object* obj) noexcept nogil
cdef extern void Jni_DeleteGlobalRef(Thread* thread, void* handle) noexcept nogil
