"""The dispatch loop: direct-threaded, with Java calls and returns staying inside it.

Each case ends by jumping to the next instruction's handler. `word` and `real` are the
accumulators. The labels and jumps are C macros, since Cython has none, so it sees straight-line
code here where there is a web of cases. The build appends the cases to the last function.
"""

from operation_table cimport OP_loop

from pyjvm.heap.layout cimport Object, Value, expand
from pyjvm.interpreter.loop cimport variant_of
from pyjvm.interpreter.slow_path cimport accumulator_for, slot, take_slow_path
from pyjvm.runtime.model cimport Class, Code, Instruction, Method, Thread, header_of
from pyjvm.system.types cimport i32, i64, u32, u64

include "loop_declarations.pxi"

cdef extern from "loop_labels.h" nogil:
    """
    #define LABEL(name) name:
    #define JUMP_IF(condition, name) if (UNLIKELY(condition)) goto name
    #define REQUIRE(condition) JUMP_IF(!(condition), slow)
    #define JUMP_TO(address) goto *(address)
    /* The linker publishes the handler after the operands. x86 keeps loads in order by itself, and
     * there a plain load becomes part of the jump. */
    #if defined(__x86_64__)
    #define DISPATCH(pc) JUMP_TO((pc)->handler)
    #else
    #define DISPATCH(pc) JUMP_TO(load_acquire(&(pc)->handler))
    #endif
    /* The empty asm keeps a real branch, which the processor can predict. */
    #define BRANCH(condition, pc) \\
        if (condition) { pc = (Instruction *)((char *)pc + pc->c); __asm__(""); DISPATCH(pc); } \\
        pc++
    #define HANDLERS() ({ static void *const all[] = {&&slow, &&barrier, CASE_LABELS}; all + 2; })
    """
    enum: slow, barrier, call_outside, returned, resume, finished
    void LABEL(int name)
    void JUMP_IF(bint condition, int name)
    void REQUIRE(bint condition)
    void JUMP_TO(void* address)
    void DISPATCH(Instruction* pc)
    void BRANCH(bint condition, Instruction* pc)
    const void** HANDLERS "(const void **)HANDLERS"()


cdef Instruction* slow_path(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    """A frame that is caught in a long loop moves to its method's stubs, if it has any by now."""
    cdef Instruction* following = take_slow_path(thread, fp, pc)
    cdef Code* code = header_of(fp).code
    if following and pc.op == OP_loop and code.stitched and code.method.loop_entry == NULL:
        if thread.vm.hooks.resume_on_stubs(thread, fp, following):
            return NULL
    return following


cdef public void run_frames(
    Thread* thread, Value* oldest, Value* fp, Instruction* pc
) noexcept nogil:
    run(thread, oldest, fp, pc)


cdef public const void** loop_handlers() noexcept nogil:
    return run(NULL, NULL, NULL, NULL)


cdef const void** run(Thread* thread, Value* oldest, Value* fp, Instruction* pc) noexcept nogil:
    """With no thread, it only gives the addresses of its cases."""
    cdef const void** handlers = HANDLERS()
    cdef u64 word = 0
    cdef double real = 0
    cdef Method* callee = NULL
    if thread == NULL:
        return handlers
    JUMP_IF(thread.pending == NULL, resume)

    LABEL(slow)
    pc = slow_path(thread, fp, pc)
    JUMP_IF(pc != NULL, resume)
    word = fp.bits
    JUMP_IF(fp != oldest, returned)

    LABEL(finished)
    fp.bits = word
    if fp == oldest:  # always, but Cython would drop all that follows a plain return
        return NULL

    LABEL(resume)
    word = accumulator_for(fp, pc)
    real = from_bits_D(word)
    DISPATCH(pc)

    LABEL(call_outside)
    callee.frame_entry(fp, thread, callee)
    word = fp.bits
    real = 0  # so that it need not survive the call

    LABEL(returned)
    pc = header_of(fp).caller
    fp = slot(fp, -<i64>pc.a)
    REQUIRE(thread.pending == NULL)
    slot(fp, pc.c).bits = word
    pc += 1
    DISPATCH(pc)

    LABEL(barrier)
    REQUIRE((<Class*>expand(pc.b)).initializer == thread)
    JUMP_TO(<void*>handlers[variant_of(pc)])
