"""Where the boot loader's class files come from."""

from posix.stat cimport struct_stat

from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport u8

# Sets vm.hooks.read_boot_class, and gives what the file system says of the image.
cdef extern const struct_stat* image_start(VM* vm) noexcept nogil
# Comes before any reading, and may be repeated. Gives NULL, or why the image cannot be read.
cdef extern const char* open_image(Thread* thread) noexcept nogil
# A class file that the caller frees, or NULL. Without a module, it is on -Xbootclasspath/a.
cdef extern u8* read_module_class(
    Thread* thread, const char* module, const char* name, size_t* size
) noexcept nogil
# A file's malloc'ed contents, or NULL.
cdef extern u8* read_file(const char* path, size_t* size) noexcept nogil
