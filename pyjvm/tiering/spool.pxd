"""At a VM's end, leaves requests for what was warm, so that the next run finds it compiled."""

from pyjvm.runtime.model cimport VM

# No thread may run Java, now or later. With `may_fork`, a child process does the writing.
cdef extern void spool_warm_methods(VM* vm, bint may_fork) noexcept nogil
