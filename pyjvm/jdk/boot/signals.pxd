"""Signals. They belong to the process, so only one of its VMs may handle them."""

from pyjvm.runtime.model cimport VM

# Starts passing signals to Java, those that came during the boot too.
cdef extern void signals_start(VM* vm) noexcept nogil
# Makes a write to a closed pipe, or past the limit of a file's size, fail instead of ending the
# process. Unlike ignoring those signals, this is not inherited by child processes.
cdef extern void absorb_write_signals() noexcept nogil
