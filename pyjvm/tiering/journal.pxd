"""-XX:JournalFile: what a run tells pyjvm-tool. tools/journal.py lists the records.

None of these collects. All but open_journal require that there is a journal.
"""

from pyjvm.runtime.model cimport VM, Method

# False, with a warning, if the file exists or cannot be made.
cdef extern bint open_journal(VM* vm, const char* path) noexcept nogil
# Writes the counters of the methods that it has named. The world must be stopped.
cdef extern void complete_journal(VM* vm) noexcept nogil
# No other thread writes between these two.
cdef extern void begin_record(VM* vm, const char* kind) noexcept nogil
cdef extern void end_record(VM* vm) noexcept nogil
# Adds a field for each letter: (n)umber as an i64, (t)ime by monotonic_nanos, (s)tring, (m)ethod,
# or (b)ytes as an address and an i64. A string or a method may be NULL.
cdef extern void add_fields(VM* vm, const char* letters, ...) noexcept nogil
