"""Decides which tier runs each method."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport VM, Instruction, Method, Thread
from pyjvm.system.types cimport u32, u64
from pyjvm.tiering.state cimport History, Unit

# Hooks.method_prepared and Hooks.review.
cdef extern void review_first_call(Thread* thread, Method* method) noexcept nogil
cdef extern Instruction* review_frame(Thread* thread, Value* fp, Instruction* pc) noexcept nogil
# Each once the interpreter has finished the frames that the unit left to it. May collect.
cdef extern void note_closed_gate(Thread* thread, Unit* unit, u32 gate) noexcept nogil
cdef extern void note_deoptimization(Thread* thread, Unit* unit) noexcept nogil
# None of the rest collects.
cdef extern History* ensure_history(VM* vm, Method* method) noexcept nogil
# `loop` is as the FAILURE probe gives it.
cdef extern void note_failed_hoisting(VM* vm, Unit* unit, u64 loop) noexcept nogil
