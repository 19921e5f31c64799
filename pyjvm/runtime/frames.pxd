"""Walking a thread's Java frames, newest first, whichever tier runs them.

The thread is the caller's own, or it is stopped. A cursor may be copied, and stays valid while
the frames that it has yet to visit are on the stack.
"""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport VM, Anchor, Instruction, Method, Thread, Tracer

cdef enum:
    NATIVE_BCI = -1

cdef public struct FrameCursor:
    Method* method  # this and `bci` describe the current frame
    int bci
    VM* vm
    Anchor* anchor  # the next one to enter
    Value* fp  # the next loop or stub frame, and where it is
    Instruction* pc
    void** native_frame  # the C frame whose return address is being expanded
    int depth

cdef extern FrameCursor frames_of(Thread* thread) noexcept nogil
# Moves to the next frame, the first at first. False if there is none.
cdef extern bint next_frame(FrameCursor* cursor) noexcept nogil
# Visits the references in the loop's, the stubs' and native methods' frames, and the mirror of
# each running method. Compiled methods' references are on the native stack.
cdef extern void trace_frames(Thread* thread, Tracer* tracer) noexcept nogil


cdef inline void push_anchor(
    Thread* thread, Anchor* anchor, Value* fp, Instruction* pc, Value* free
) noexcept nogil:
    anchor.previous = thread.anchor
    anchor.free = free
    anchor.fp = fp
    anchor.pc = pc
    anchor.native = NULL
    anchor.native_frame = NULL
    thread.anchor = anchor


cdef inline void push_compiled_anchor(Thread* thread, Anchor* anchor, void* frame) noexcept nogil:
    """For a function that a compiled method calls. `frame` is its own_frame()."""
    push_anchor(thread, anchor, NULL, NULL, thread.anchor.free)
    anchor.native_frame = <void**>frame


cdef inline void pop_anchor(Thread* thread, Anchor* anchor) noexcept nogil:
    thread.anchor = anchor.previous


cdef extern from * nogil:
    """
    #define own_frame() __builtin_frame_address(0)
    """
    void* own_frame()
