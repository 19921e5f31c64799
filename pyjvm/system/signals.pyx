"""Chains of signal handlers."""

from libc.signal cimport raise_, sighandler_t
from libc.string cimport memset
from posix.signal cimport SA_ONSTACK, SA_SIGINFO, sigaction


cdef public void handle_signal(
    int number, DetailedHandler handler, sigaction_t* previous
) noexcept nogil:
    cdef sigaction_t action
    memset(&action, 0, sizeof(action))
    action.sa_sigaction = handler
    action.sa_flags = SA_SIGINFO | SA_ONSTACK
    sigaction(number, &action, previous)


cdef public void pass_signal_on(
    const sigaction_t* other, siginfo_t* details, void* context
) noexcept nogil:
    cdef int number = details.si_signo
    if not has_handler(other):
        sigaction(number, other, NULL)
        # A fault comes again by itself, and a core file then shows its true place.
        if details.si_code <= 0:
            raise_(number)
    elif other.sa_flags & SA_SIGINFO:
        (<DetailedHandler><void*>other.sa_sigaction)(number, details, context)
    else:
        (<sighandler_t><void*>other.sa_handler)(number)
