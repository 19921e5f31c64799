"""Signals. They belong to the process, so only a VM that has it to itself handles them."""

from pyjvm.runtime.model cimport VM

# Starts passing signals to Java, those that came during the boot too.
cdef extern void signals_start(VM* vm) noexcept nogil
# For a VM that has the process to itself: undoes what Python did to signals when it started.
cdef extern void take_signals_from_python() noexcept nogil
# Without "SIG".
cdef extern const char* signal_name(int number) noexcept nogil
