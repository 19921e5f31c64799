"""Making a thread give up what it is doing: for Ctrl-C, a time limit, a fork or the VM's end.

A request stands until it is withdrawn, so nothing can swallow it. The thread throws a ThreadDeath
that an application's catch clauses never see. To leave the VM usable it throws where the class
library can bear it, and lets finally blocks and the library's own handlers run. If it is still
there a little later it throws again, and skips ever more of them, but never one that exits a
monitor. Once the VM has ended, no handler runs.
"""

from pyjvm.heap.layout cimport Object, Value
from pyjvm.runtime.hosting cimport Activity
from pyjvm.runtime.model cimport VM, Class, Thread
from pyjvm.system.types cimport i32

cdef public enum HandlerKind:
    CATCH_CLAUSE
    FINALLY_BLOCK
    MONITOR_EXIT

cdef extern bint unwinding_start(Thread* thread) noexcept nogil
# For the caller's own thread, as is the one after next.
cdef extern void request_unwinding(Thread* thread) noexcept nogil
cdef extern bint is_unwinding_requested(Thread* thread) noexcept nogil
# Withdraws the request, and drops the exception that it caused, if that is pending.
cdef extern void finish_unwinding(Thread* thread) noexcept nogil
# True if it has thrown.
cdef extern bint unwind_if_due(Thread* thread, Activity activity) noexcept nogil
# While there is a request, whether a handler of the frame may be offered what is pending.
cdef extern bint may_handle(
    Thread* thread, Class* owner, Value* fp, HandlerKind kind
) noexcept nogil
# Whether what is pending may come of a request, and so proves nothing about the program.
cdef extern bint has_thrown_to_unwind(Thread* thread) noexcept nogil
cdef extern bint is_unwinding_error(VM* vm, Object* exception) noexcept nogil

# Makes every thread unwind for good. It may be repeated, from any OS thread in the native state.
cdef extern void end_threads(VM* vm) noexcept nogil
# Does that because Java asked to end the process, and throws. Only after unwinding_start.
cdef extern void exit_hosted_vm(Thread* thread, i32 status) noexcept nogil
cdef extern bint has_ended(VM* vm) noexcept nogil
