"""The two halves of stop_the_world, for a stopper that has something to do between them."""

from pyjvm.runtime.model cimport Thread

# From now on no thread starts, ends or enters the VM state, and one that polls stops.
cdef extern void announce_stop(Thread* thread) noexcept nogil
cdef extern void complete_stop(Thread* thread) noexcept nogil
