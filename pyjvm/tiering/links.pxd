"""Checks a variant's facts against this VM, and fills in its link table as they come to hold.

The interpreter runs and links each instruction the first time. Until then the facts about it have
no answer, and the gate before its compiled code stays closed. See jit/frontend/gates.py.
"""

from tiering_protocol cimport Variant

from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport i32, u8, u32, u64
from pyjvm.tiering.state cimport Unit

cdef enum:
    MISMATCH = -1
    NO_CLASS = 1  # in the slot of a receiver that has been unloaded: no object has this id

# Checks what can be checked now, adding to `links` and `holds`. Gives how many facts that was.
# After a MISMATCH, both are of no use. This and the next three never collect.
cdef extern int check_facts(VM* vm, const Variant* variant, u64* links, u8* holds) noexcept nogil
# The words of the gate in a slot; 0 stands for the entry.
cdef extern const i32* find_gate(const Variant* variant, u32 slot) noexcept nogil
cdef extern bint may_open(const i32* gate, const u8* holds) noexcept nogil
# How many things the program has done that the variant has no code for.
cdef extern int count_outgrown(
    VM* vm, const Variant* variant, const u64* links, const u8* holds
) noexcept nogil
# For a unit whose links have just been set, and are also on the caller's stack. False if the heap
# is too full for that. May collect.
cdef extern bint open_gates(Thread* thread, Unit* unit, const u8* held_before) noexcept nogil
# Opens the gates whose facts hold by now. Gives whether any more facts do. May collect.
cdef extern bint advance_links(Thread* thread, Unit* unit) noexcept nogil
