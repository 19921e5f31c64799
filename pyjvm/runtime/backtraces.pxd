"""Stack traces: the compact form that a Throwable holds, and StackTraceElements."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32

# Records the thread's stack in the throwable. With no memory for that, it records none.
cdef extern void fill_backtrace(Thread* thread, Object* throwable) noexcept nogil
# Gives a throwable room for a short backtrace, which the next fills without allocating.
cdef extern bint reserve_backtrace(Thread* thread, Object* throwable) noexcept nogil
cdef extern void fill_reserved_backtrace(Thread* thread, Object* throwable) noexcept nogil
cdef extern void copy_backtrace(Thread* thread, Object* target, Object* source) noexcept nogil
# The frame that made the throwable. NULL if none was recorded, or if that frame is hidden.
cdef extern Method* throw_site(VM* vm, Object* throwable, int* bci) noexcept nogil
# Fills in the blank StackTraceElements of an array from a Throwable.backtrace.
cdef extern void expand_backtrace(
    Thread* thread, Object* backtrace, Object* elements
) noexcept nogil
cdef extern void fill_trace_element(
    Thread* thread, Object* element, Method* method, int bci
) noexcept nogil

# Another thread's trace takes two steps. While `target` is stopped, capture_frames appends up to
# `limit` frames (all, if negative) to an empty vector. It never collects, and it keeps their
# classes alive by appending to thread.local_references, whose count the caller restores in the
# end. Once the world runs again, trace_elements makes the StackTraceElement[], and releases
# the vector even if it fails.
cdef extern void capture_frames(
    Thread* thread, Thread* target, i32 limit, Vector* frames
) noexcept nogil
cdef extern Object* trace_elements(Thread* thread, Vector* frames) noexcept nogil
