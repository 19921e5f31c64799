"""Decides which tier runs each method."""

from pyjvm.runtime.model cimport VM
from pyjvm.system.types cimport u64
from pyjvm.tiering.state cimport Unit

# Reads the flags and fills in the hooks. Call it before any Java code runs.
cdef extern void tiering_start(VM* vm) noexcept nogil
# Ends background compilation. Java code may go on running.
cdef extern void tiering_stop(VM* vm) noexcept nogil
# Neither collects. `loop` is as the FAILURE probe gives it.
cdef extern void note_deoptimization(VM* vm, Unit* unit) noexcept nogil
cdef extern void note_failed_hoisting(VM* vm, Unit* unit, u64 loop) noexcept nogil
