"""Says where Java was when the process crashes. The VM never depends on these signals."""

from pyjvm.runtime.model cimport VM

# Takes the signals of a crash, unless another VM has. Each goes on to whatever had it before.
cdef extern void report_crashes(VM* vm) noexcept nogil
# The last VM gives them back, but for those that another handler has taken since.
cdef extern void stop_reporting_crashes(VM* vm) noexcept nogil
