"""-XX:+PrintCompilation."""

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
