"""Links instructions that have not run, since the compiler takes only what is linked."""

from pyjvm.runtime.model cimport Code, Thread
from pyjvm.system.types cimport u32

# Links an instruction if that needs no class to be loaded or initialised and no bootstrap method
# to run. Otherwise, or if it fails, it is left for when it is reached. May collect.
cdef extern void link_if_quiet(Thread* thread, Code* code, u32 index) noexcept nogil
# The same for all of a method's.
cdef extern void link_ahead(Thread* thread, Code* code) noexcept nogil
