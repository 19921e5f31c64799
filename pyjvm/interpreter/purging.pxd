"""What the interpreter does when classes are unloaded."""

from pyjvm.runtime.model cimport VM

cdef extern void purge_call_sites(VM* vm) noexcept nogil
