"""Tiering from a VM's start to its end."""

from pyjvm.runtime.model cimport VM

# Reads the flags and fills in the hooks. Call it before any Java code runs.
cdef extern void tiering_start(VM* vm) noexcept nogil
# Ends background compilation. Java code may go on running.
cdef extern void tiering_stop(VM* vm) noexcept nogil
# In a forked child, while the world is still stopped.
cdef extern void tiering_after_fork(VM* vm) noexcept nogil
