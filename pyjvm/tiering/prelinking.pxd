"""-Xcomp compiles a method that has never run, and the compiler takes only what is linked."""

from pyjvm.runtime.model cimport Code, Thread

# Links each instruction that needs no class to be loaded or initialised and no bootstrap method
# to run. The rest, like those that fail, are left for when they are reached. May collect.
cdef extern void link_ahead(Thread* thread, Code* code) noexcept nogil
