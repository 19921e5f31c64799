"""The order in which the translator visits basic blocks, and the jumps between them.

A block is translated once a jump or a handler has shown what the stack holds there, lowest
first, so unreachable code is left out. Until the end a jump names its target by bytecode index.
"""

from pyjvm.classfile.format cimport ClassFile, MethodInfo
from pyjvm.interpreter.register_code cimport RegisterCode
from pyjvm.interpreter.step_writer cimport StepWriter
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, u8, u32

cdef struct Label:
    bint is_target
    i32 step  # 0 until the block is translated
    i32 back_edge  # the `loop` step through which branches come back here
    char* stack  # the types on the stack; NULL until the block is reached

cdef struct Translation:
    StepWriter writer
    const ClassFile* file
    const MethodInfo* method
    const u8* code
    Label* labels  # by bytecode index
    u32 lowest_waiting  # no reached block before this one is still to be translated
    Vector tables  # the words of all switch tables
    i32* local_slots
    i32 lock_slot  # or -1
    i32 unlock_handler  # the step that unlocks for an exception
    i32 frame_slots
    i32 outgoing_slots
    bint narrow_results
    bint has_subroutines
    bint has_lock_bytecodes
    bint lists_locks  # see structured_locking

cdef extern void find_targets(Translation* translation) noexcept nogil
# Notes that the block at `bci` can be reached with the stack as it is now.
cdef extern void reach_block(Translation* translation, u32 bci) noexcept nogil
cdef extern void reach_handlers(Translation* translation, u32 start, u32 end) noexcept nogil
# The next block to translate, or -1.
cdef extern i32 waiting_block(Translation* translation) noexcept nogil
cdef extern void begin_block(Translation* translation, u32 bci) noexcept nogil
cdef extern void write_goto(Translation* translation, u32 target) noexcept nogil
cdef extern void write_branch(Translation* translation, int op, u32 target) noexcept nogil
cdef extern void write_switch(Translation* translation, u32 bci) noexcept nogil
# Its return address is on the stack.
cdef extern void write_subroutine_return(Translation* translation) noexcept nogil
# Resolves the jumps, packs the code into one block and frees the rest.
cdef extern RegisterCode* finish_translation(Translation* translation) noexcept nogil
# Where the branch, goto or jsr at `bci` goes.
cdef extern u32 jump_target(const u8* code, u32 bci) noexcept nogil
