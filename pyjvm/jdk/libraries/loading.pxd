"""The JDK's native libraries, of which each VM has its own copies. Call these in either state."""

from pyjvm.runtime.model cimport VM

# Needs the flags JavaHome and CacheDirectory.
cdef extern void libraries_start(VM* vm) noexcept nogil
# By file name, such as "libjimage.so". It is loaded once, and its JNI_OnLoad is not run.
# NULL if it cannot be loaded; then library_error() says why.
cdef extern void* open_jdk_library(VM* vm, const char* name) noexcept nogil
# NULL if neither the library nor what it depends on has the symbol.
cdef extern void* find_symbol(VM* vm, void* library, const char* name) noexcept nogil
# Why this OS thread last failed to load a library.
cdef extern const char* library_error() noexcept nogil
# As dlopen and dlclose, except that a library of the JDK stands for the VM's copy of it.
cdef extern void* open_library(VM* vm, const char* path, int mode) noexcept nogil
# The same for System.load, where a library that another VM has used is not shared with it.
cdef extern void* open_jni_library(VM* vm, const char* path) noexcept nogil
cdef extern int close_library(VM* vm, void* library) noexcept nogil
# Unloads the copies. No thread may be left that could run them.
cdef extern void libraries_stop(VM* vm) noexcept nogil
