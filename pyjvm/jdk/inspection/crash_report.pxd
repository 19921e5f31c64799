"""The text of a crash report."""

from posix.signal cimport siginfo_t

from pyjvm.runtime.model cimport VM, Thread

# To standard error, from a signal handler. `thread` is NULL if what has crashed is no Java thread.
cdef extern void print_crash_report(
    VM* vm, Thread* thread, const siginfo_t* details, void* context
) noexcept nogil
