"""Calling Java from the VM. Nothing may be pending before a call; test thread.pending after it."""

from pyjvm.heap.layout cimport Object, Value
from pyjvm.runtime.model cimport Class, Method, Thread, stack_pointer
from pyjvm.runtime.reserved_stack cimport use_reserved_stack
from pyjvm.system.types cimport LIKELY, u64

# Calls exactly this method. Its class must be initialised. The receiver, if any, comes first.
cdef extern Value call_method(Thread* thread, Method* method, const Value* arguments) noexcept nogil

# The method that a virtual or interface call selects, or NULL with an exception pending.
cdef extern Method* dispatch(Thread* thread, Method* resolved, Class* receiver) noexcept nogil
# Forgets the receivers that are being unloaded.
cdef extern void purge_dispatch_table(Method* resolved) noexcept nogil

# By name, for the JDK's own methods; a missing one is fatal. Arguments are C values of the types
# in the descriptor: pass an i64 for J. The classes named are boot classes, and get initialised.
cdef extern Value call_static(
    Thread* thread, const char* class_name, const char* name, const char* descriptor, ...
) noexcept nogil
cdef extern Value call_virtual(
    Thread* thread, Object* receiver, const char* name, const char* descriptor, ...
) noexcept nogil
cdef extern Object* construct(
    Thread* thread, const char* class_name, const char* descriptor, ...
) noexcept nogil

# The compiled_entry of a method that has no compiled code: it calls thread.callee.
cdef extern u64 call_from_compiled(Thread* thread, ...) noexcept nogil


cdef inline bint has_stack_for(Thread* thread, const Value* end) noexcept nogil:
    """Whether a call may go on with slots up to `end`. If not, throws StackOverflowError."""
    if LIKELY(<char*>end <= thread.frame_limit and stack_pointer() > thread.real_stack_limit):
        return True
    return use_reserved_stack(thread, end)
