"""Sharing a signal with the handler that the process had before."""

from libc.signal cimport SIG_DFL, SIG_IGN
from posix.signal cimport sigaction_t, siginfo_t

ctypedef public void (*DetailedHandler)(int number, siginfo_t* facts, void* context) noexcept nogil

cdef extern void handle_signal(
    int number, DetailedHandler handler, sigaction_t* previous
) noexcept nogil
# From a handler: lets `other` deal with the signal, which may end the process.
cdef extern void pass_signal_on(
    const sigaction_t* other, siginfo_t* details, void* context
) noexcept nogil


cdef inline bint has_handler(const sigaction_t* action) noexcept nogil:
    return action.sa_handler != SIG_DFL and action.sa_handler != SIG_IGN
