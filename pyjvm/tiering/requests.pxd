"""Writes compile requests. See tiering/protocol.py."""

from pyjvm.runtime.model cimport VM, Method
from pyjvm.system.buffer cimport Buffer
from pyjvm.system.types cimport u32

# Whether all that the method has reached can be compiled: no class is half initialised.
cdef extern bint is_ready_to_compile(const Method* method) noexcept nogil
# Appends the flags that steer the compiler, as the OPTIONS probe gives them.
cdef extern void write_options(VM* vm, Buffer* out) noexcept nogil
# Appends one. Never collects.
cdef extern void write_request(VM* vm, Buffer* out, Method* root, u32 osr_step) noexcept nogil
