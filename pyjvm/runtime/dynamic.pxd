"""Constants and call sites that java.lang.invoke links. False: an exception is pending."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Class, LinkedCall, Method, Thread
from pyjvm.system.types cimport u32

# Any loadable constant, primitives unboxed. All threads get the same one, and it is kept alive.
cdef extern bint resolve_constant(
    Thread* thread, Class* user, u32 index, Value* result
) noexcept nogil
# These two always give the same for the same site or constant. They keep the appendix, which may be
# NULL, and the target's class alive with `user`. That class is initialised.
cdef extern bint link_call_site(
    Thread* thread, Method* user, u32 bci, u32 index, LinkedCall* result
) noexcept nogil
# For invoke, invokeExact and a VarHandle's access modes; not for invokeBasic or linkTo*.
cdef extern bint link_polymorphic_call(
    Thread* thread, Class* user, u32 index, LinkedCall* result
) noexcept nogil
