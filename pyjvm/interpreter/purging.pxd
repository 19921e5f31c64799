"""What the interpreter does when classes are unloaded."""

from pyjvm.runtime.model cimport VM, Code

cdef extern void purge_call_sites(VM* vm) noexcept nogil
# For a Code that is not its method's own.
cdef extern void purge_profiles(Code* code) noexcept nogil
