"""Where the boot loader's class files come from."""

from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport u8

# Sets vm.hooks.read_boot_class. Gives NULL, or why the image cannot be read.
cdef extern const char* image_start(Thread* thread) noexcept nogil
# A class file that the caller frees, or NULL. Without a module, it is on -Xbootclasspath/a.
cdef extern u8* read_module_class(
    Thread* thread, const char* module, const char* name, size_t* size
) noexcept nogil
# A file's malloc'ed contents, or NULL.
cdef extern u8* read_file(const char* path, size_t* size) noexcept nogil
