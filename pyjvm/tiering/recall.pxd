"""Adds the profiles of earlier runs, which cached variants carry, to that of this run.

Compiled code counts nothing and links nothing. Without this, a method that is compiled again would
lose all that only its old code has done.
"""

from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.system.types cimport u64
from pyjvm.tiering.state cimport Unit, history_of

# The counts of all units, and those of their steps that need no resolution. With Tiering.lock.
cdef extern void recall_profiles(VM* vm) noexcept nogil
# Links as many of the unit's steps as can be linked unnoticed, and opens their gates. May collect.
cdef extern void recall_paths(Thread* thread, Unit* unit) noexcept nogil


cdef inline u64 total_invocations(const Method* method) noexcept nogil:
    cdef u64 recalled = history_of(method).recalled_invocations if method.tiering else 0
    return method.code.invocations + recalled


cdef inline u64 total_back_edges(const Method* method) noexcept nogil:
    cdef u64 recalled = history_of(method).recalled_back_edges if method.tiering else 0
    return method.code.back_edges + recalled


cdef inline u64 total_count(const Method* method) noexcept nogil:
    return total_invocations(method) + total_back_edges(method)
