"""For `pyjvm-tool compile`: prepares classes for the compiler, and runs none of their code."""

from pyjvm.runtime.model cimport Thread

# The file has a name on each line, with slashes. Those that cannot be linked are named on standard
# error. The VM's end then spools their methods.
cdef extern void precompile_classes(Thread* thread, const char* path) noexcept nogil
