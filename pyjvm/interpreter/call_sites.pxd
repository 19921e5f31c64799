"""How each invoke instruction calls, and what it has learnt of its receivers.

A virtual call starts as call_unique or a shortcut while nothing overrides its method. Then it is
call_profiled, whose `k` is a CallProfile*, and with a third receiver class call_megamorphic.
A static call has its Method* in `k`; a call with a receiver has the method's id in `b`.
"""

from operation_table cimport IntrinsicInfo

from pyjvm.heap.layout cimport Value
from pyjvm.interpreter.register_code cimport Step
from pyjvm.runtime.model cimport VM, Code, Field, Instruction, Method, Thread

# Fills in `linked`, or leaves an exception pending.
cdef extern void link_call(
    Thread* thread, Method* user, const Step* step, Instruction* linked
) noexcept nogil
cdef extern void start_profile(VM* vm, Code* code, Instruction* pc) noexcept nogil
# Makes the call find a target for its present receiver, or leaves an exception pending.
cdef extern void learn_receiver(Thread* thread, Value* fp, Instruction* pc) noexcept nogil
# Must come before the next.
cdef extern void index_intrinsics() noexcept nogil
cdef extern const IntrinsicInfo* find_intrinsic(const Method* method) noexcept nogil
# Whether each read must really happen. The collector clears a Reference's referent at any poll.
cdef extern bint acts_as_volatile(const Field* field) noexcept nogil
