"""What happens when a call finds its thread's stack full."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Thread

cdef enum:
    RESERVED_FRAME_BYTES = 4 << 10  # above frame_limit

# Whether the call may go on all the same, with slots up to `end`. If not, throws.
cdef extern bint use_reserved_stack(Thread* thread, const Value* end) noexcept nogil
