"""What happens when the heap cannot hold an object."""

from pyjvm.runtime.model cimport Thread

# Throws OutOfMemoryError, or ends the process if ExitOnOutOfMemoryError asks for that. The VM's
# first one runs the commands of OnOutOfMemoryError.
cdef extern void run_out_of_memory(Thread* thread, const char* message) noexcept nogil
