"""The end of a VM that has a ledger, and its passage through a fork."""

from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.types cimport i64

# Makes all Java threads unwind, and waits for their OS threads. False if one outlasts the
# deadline, as in native code. The caller is in the native state, and not one of them.
cdef extern bint stop_guest(VM* vm, i64 deadline) noexcept nogil
# For a stopped VM with no host inside: lets go of what its ledger does not know.
cdef extern void dismantle_guest(VM* vm) noexcept nogil

cdef extern void before_fork(Thread* thread) noexcept nogil
cdef extern void after_fork(Thread* thread, bint is_child) noexcept nogil
