"""Third-party JNI libraries, which keep one VM's classes and methods in their statics.

They may have threads and destructors, so closing a VM does not unload them. The first VM to load
one gets the library itself, and each later one an instance of its own.
"""

from pyjvm.runtime.model cimport VM

# Takes over a handle of dlopen. NULL if an instance is needed and cannot be made.
cdef extern void* own_instance(VM* vm, void* handle, const char* path) noexcept nogil
# The library is about to be unloaded.
cdef extern void disown_instance(void* handle) noexcept nogil
