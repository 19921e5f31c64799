"""The memory of continuations. Stacks have no guard pages, as a process may have few mappings.

A Continuation lies between its native stack, which grows down, and its frame stack, which grows
up, so that a shallow one touches only a page or two.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM
from pyjvm.runtime.thread_records cimport ThreadRecord
from pyjvm.system.types cimport u32

cdef struct Continuation:
    ThreadRecord record
    Object* object  # the jdk.internal.vm.Continuation
    u32 index  # in Continuations.live
    u32 own_lock  # its Thread.thin_lock, unless it shares its parent's
    bint is_virtual
    bint is_recent  # it is in Continuations.recent
    bint is_done

# NULL if there is no memory for it.
cdef extern Continuation* take_continuation(VM* vm) noexcept nogil
cdef extern void release_continuation(Continuation* continuation) noexcept nogil
# Notes that it has run, so the next collection must scan it.
cdef extern void note_recent(Continuation* continuation) noexcept nogil
