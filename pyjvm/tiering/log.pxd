"""What tiering tells the user: -XX:+PrintCompilation, and the same events in the journal."""

from pyjvm.runtime.model cimport VM, Method
from pyjvm.system.types cimport u32

# Level 0 is the stubs. `osr_step` is 0 for the method's own entry.
cdef extern void log_compilation(
    VM* vm, Method* method, u32 level, u32 osr_step, const char* event
) noexcept nogil
# A line of the same form, whatever the flag says.
cdef extern void print_event(
    VM* vm, const char* tier, Method* method, u32 osr_step, const char* event
) noexcept nogil
# What the compiler has said of a unit that is being installed.
cdef extern void print_remarks(VM* vm, const char* remarks) noexcept nogil
cdef extern const char* level_name(u32 level) noexcept nogil
# Where the loop is, or -1 for the method's own entry.
cdef extern int osr_bci(const Method* method, u32 osr_step) noexcept nogil
