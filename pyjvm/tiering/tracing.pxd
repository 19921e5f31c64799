"""-XX:HotSpotDetection=trace: records the path that a hot loop takes, across methods.

To be recorded, a frame moves to its trace's own copy of its method's Code, in which nothing is
linked at first. So the copies' profile is that of the recorded turns alone, and a request that is
written from it gives a unit that is entered at the loop's header and traps wherever it is left.
"""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport VM, Code, Instruction, Method, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i64, u32, u64
from pyjvm.tiering.state cimport Unit

# It lives as long as its method.
cdef struct Trace:
    Method* method
    u32 step  # the loop's header
    Trace* next  # of the same method
    Vector copies  # of Code; grows under Tiering.lock
    u64 turns
    u64 next_recording  # in turns, while the loop has no code
    const Unit* unit  # the code whose side exits are being watched
    u64 next_extension  # in those exits
    u32 recordings
    u64 breadth  # of all its steps together, after the last recording
    bint is_news  # it has been recorded, and should be compiled
    # The recording under way.
    Thread* recorder  # NULL if there is none
    Value* frame
    i64 ticks_left
    bint is_extension

# NULL if there is none.
cdef extern Trace* find_trace(const Method* method, u32 step) noexcept nogil
cdef extern Trace* ensure_trace(VM* vm, Method* method, u32 step) noexcept nogil
# Whether the loop has grown hot or, if it has a unit, whether the side exits have.
cdef extern bint wants_recording(VM* vm, Trace* trace, const Unit* unit) noexcept nogil
# These two are for a frame under review. Each either finishes the frame, or gives false.
cdef extern bint record_loop(
    Thread* thread, Value* fp, Trace* trace, bint is_extension
) noexcept nogil
cdef extern bint record_callee(Thread* thread, Value* fp) noexcept nogil
# The review of a frame that is on a copy.
cdef extern Instruction* continue_recording(
    Thread* thread, Value* fp, Instruction* pc
) noexcept nogil
# NULL if the trace is, or if it has not entered the method.
cdef extern Code* recorded_code(const Trace* trace, const Method* method) noexcept nogil
# The instruction whose profile stands for a step: the method's own, unless the copy saw less.
cdef extern Instruction* narrowest_instruction(
    const Method* method, Code* recorded, u32 index
) noexcept nogil
# For an UnloadHook.
cdef extern void forget_unloaded_traces(VM* vm) noexcept nogil


cdef inline bint is_copy(const Code* code) noexcept nogil:
    return code != code.method.code
