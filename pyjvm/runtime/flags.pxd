"""The values of the VM's options, by their names in launcher/flags.py. Read them at start-up."""

from pyjvm.runtime.model cimport VM
from pyjvm.system.types cimport i64

cdef extern void set_flag(VM* vm, const char* name, const char* value) noexcept nogil
cdef extern const char* flag_text(VM* vm, const char* name) noexcept nogil
# A number, or 1 or 0 for a switch.
cdef extern i64 flag(VM* vm, const char* name) noexcept nogil
