"""Threads across a fork. The world is stopped from the first call until one of the others."""

from pyjvm.runtime.model cimport Thread
from pyjvm.system.ledger cimport Ledger

cdef extern void hold_threads(Thread* thread, Ledger* ledger) noexcept nogil
cdef extern void resume_in_parent(Thread* thread, Ledger* ledger) noexcept nogil
# The class library's own threads go on, among them idle members of pools. Those that were in the
# application's code unwind. Hosts, and threads that were in native code, are dead.
cdef extern void resume_in_child(Thread* thread, Ledger* ledger) noexcept nogil
