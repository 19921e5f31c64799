"""Where the boot loader's class files come from."""

from pyjvm.runtime.model cimport Thread

# Sets vm.hooks.read_boot_class. Gives NULL, or why the image cannot be read.
cdef extern const char* image_start(Thread* thread) noexcept nogil
