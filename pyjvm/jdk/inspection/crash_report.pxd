"""The text of a crash report."""

from posix.signal cimport siginfo_t

from pyjvm.runtime.model cimport Thread

# From a signal handler, on the thread that has crashed. It goes to standard error.
cdef extern void print_crash_report(
    Thread* thread, const siginfo_t* details, void* context
) noexcept nogil
