"""Decides which tier runs each method."""

from pyjvm.runtime.model cimport VM

# Reads the flags and fills in the hooks. Call it before any Java code runs.
cdef extern void tiering_start(VM* vm) noexcept nogil
# Ends background compilation. Java code may go on running.
cdef extern void tiering_stop(VM* vm) noexcept nogil
