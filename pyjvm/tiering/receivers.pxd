"""Samples of the receivers of polymorphic calls, kept apart for each method further up the stack.

Shared code such as HashMap's sees every class of the program, but few of them below any one caller.
"""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport VM, Code, Instruction, Thread, header_of
from pyjvm.system.types cimport u32, u64
from pyjvm.tiering.state cimport call_count

cdef extern from * nogil:
    const u64 SCATTER "0x9E3779B97F4A7C15ul"

cdef enum:
    RANKED_RECEIVERS = 6

cdef public struct ReceiverRanking:
    u32 length
    u32 total  # samples, with those of the classes that did not fit
    u32 classes[RANKED_RECEIVERS]  # the commonest first
    u32 samples[RANKED_RECEIVERS]

# Of the call that has just made this frame.
cdef extern void sample_receiver(VM* vm, Value* fp) noexcept nogil
# What a profiled or megamorphic call has seen while `context` was among its nearest frames.
cdef extern ReceiverRanking rank_receivers(
    VM* vm, const Instruction* call, const Code* context
) noexcept nogil


cdef inline void count_call(Thread* thread, Value* fp) noexcept nogil:
    """For a callee that takes no ticks. It is sampled about as often as if it did."""
    cdef u32* count = call_count(thread.vm, header_of(fp).caller)
    count[0] += 1
    if <u64><u32>(count[0] * <u32>(SCATTER >> 32)) * <u32>thread.budget_granted >> 32 == 0:
        sample_receiver(thread.vm, fp)
