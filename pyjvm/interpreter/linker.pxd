"""Links an instruction when it is first reached, and keeps its call profile.

Once its state is no longer UNLINKED, an Instruction's `k` is as opcodes.model.Link says, and its
slots and branch distances are in bytes. Only a virtual call changes after that: from call_unique
or a shortcut to call_profiled, whose `k` is a CallProfile*, and from that to call_megamorphic.
"""

from pyjvm.runtime.model cimport Code, Instruction, Method, Thread
from pyjvm.heap.layout cimport Value

# False with an exception pending.
cdef extern bint link_instruction(Thread* thread, Value* fp, Instruction* pc) noexcept nogil
# What a linked call or shortcut resolved to; NULL for invokeBasic and the linkTo methods.
cdef extern Method* linked_method(const Instruction* pc) noexcept nogil
# The operation that stands in for a method, or -1.
cdef extern int intrinsic_of(const Method* method) noexcept nogil
