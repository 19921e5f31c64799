"""Which slots of a frame hold references that its method will still use."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Instruction, Tracer

# The outgoing arguments count only while no callee has taken them over.
cdef extern void trace_live_slots(
    Tracer* tracer, Value* fp, Instruction* pc, bint with_outgoing
) noexcept nogil
