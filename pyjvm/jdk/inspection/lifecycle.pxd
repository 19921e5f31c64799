"""Starts and ends what -XX:JournalFile asks for. Only the command has a journal."""

from pyjvm.runtime.model cimport VM, Thread

# Once the class library has booted.
cdef extern void inspection_start(Thread* thread) noexcept nogil
# The world must be stopped for good.
cdef extern void inspection_finish(VM* vm) noexcept nogil
