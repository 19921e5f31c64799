"""The text that SIGQUIT prints."""

from pyjvm.runtime.model cimport Thread

# Writes the state and the stack of each platform thread, and any deadlocks, to standard output.
cdef extern void print_thread_dump(Thread* thread) noexcept nogil
