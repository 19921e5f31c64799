"""Links instructions that have not run, since the compiler takes only what is linked."""

from pyjvm.runtime.model cimport Code, Method, Thread
from pyjvm.system.types cimport i32, u32
from pyjvm.tiering.state cimport Unit

# Links an instruction if that needs no class to be loaded or initialised and no bootstrap method
# to run. Otherwise, or if it fails, it is left for when it is reached. May collect.
cdef extern void link_if_quiet(Thread* thread, Method* method, u32 index) noexcept nogil
# The same for all that a gate waits for, which the program may not come to for a long time. Gives
# whether it is open.
cdef extern bint force_gate(Thread* thread, Unit* unit, const i32* gate) noexcept nogil
# The same for all of a method's.
cdef extern void link_ahead(Thread* thread, Code* code) noexcept nogil
# The same, but it loads classes, and takes them to be initialised. Only for code that never runs.
cdef extern void link_without_running(Thread* thread, Code* code) noexcept nogil
