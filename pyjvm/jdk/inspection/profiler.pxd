"""Samples the stacks of running threads into the journal, and notes collections there."""

from pyjvm.runtime.model cimport VM

# It takes SIGPROF, and its thread never ends: the process must be the VM's own.
cdef extern void profiler_start(VM* vm) noexcept nogil
# Writes the last collection and the compiled units. The world must be stopped.
cdef extern void profiler_finish(VM* vm) noexcept nogil
