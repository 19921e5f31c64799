"""Links an instruction when it is first reached.

An Instruction's slots and branch distances are in bytes. Once it is no longer UNLINKED, its `k`
is as opcodes.model.Link says. Only a virtual call changes after that: see call_sites.pxd.
"""

from pyjvm.runtime.model cimport VM, Class, Code, Instruction, Method, Thread

# May leave an exception pending, and the instruction unlinked.
cdef extern void link_instruction(Thread* thread, Code* code, Instruction* pc) noexcept nogil
# Waits for the class behind a BARRIER. True if the instruction may run now.
cdef extern bint pass_barrier(Thread* thread, Code* code, Instruction* pc) noexcept nogil
# Initialises the class; if this thread is still doing that, `linked` gets a BARRIER.
cdef extern bint require_initialized(
    Thread* thread, Class* cls, Instruction* linked
) noexcept nogil
# Makes `pc` like `linked`, unless another thread has changed it since it was like `seen`.
cdef extern void rewrite_instruction(
    VM* vm, Code* code, Instruction* pc, const Instruction* seen, const Instruction* linked
) noexcept nogil
# What a linked call or shortcut resolved to; NULL for invokeBasic and the linkTo methods.
cdef extern Method* linked_method(const Instruction* pc) noexcept nogil
# The operation that stands in for a method, or -1.
cdef extern int intrinsic_of(const Method* method) noexcept nogil
