"""The slow path that the loop and the stubs share. Every frame slot is up to date on the way in."""

from operation_table cimport (
    FAULT_ARRAY_STORE, FAULT_CAST, FAULT_DIVISION, FAULT_FULL_CALL, FAULT_INDEX, FAULT_LOCK,
    FAULT_NEGATIVE_SIZE, FAULT_NEW, FAULT_NEW_ARRAY, FAULT_NEW_MULTI_ARRAY, FAULT_NULL_POINTER,
    FAULT_OVERRIDDEN, FAULT_STACK_OVERFLOW, FAULT_THROW, FAULT_TICK, FAULT_UNKNOWN_RECEIVER,
    FAULT_UNLOCK, OPERATIONS, OP_checkcast, OP_enter, OP_instanceof, OP_monitorexit, OP_move_L,
    fault_of,
)

from pyjvm.heap.layout cimport Object, array_length
from pyjvm.interpreter.call_sites cimport learn_receiver, start_profile
from pyjvm.interpreter.entries cimport source_of, step_of
from pyjvm.interpreter.linker cimport link_instruction, linked_method, pass_barrier
from pyjvm.interpreter.register_code cimport (
    MODE_CONSTANT, Handler, RegisterCode, Step, covers, handlers_of,
)
from pyjvm.interpreter.structured_locking cimport do_lock_duty, has_lock_duty
from pyjvm.runtime.allocation cimport new_array, new_instance, new_multi_array
from pyjvm.runtime.calls cimport call_method
from pyjvm.runtime.exceptions cimport take_pending, throw_class_cast, throw_new
from pyjvm.runtime.frames cimport pop_anchor, push_anchor
from pyjvm.runtime.model cimport (
    BARRIER, UNLINKED, Anchor, Class, Code, class_of, header_of, is_instance, next_random,
)
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit
from pyjvm.runtime.reserved_stack cimport use_reserved_stack
from pyjvm.runtime.resolution cimport resolve_class
from pyjvm.runtime.threads cimport poll_slow
from pyjvm.runtime.unwinding cimport (
    CATCH_CLAUSE, FINALLY_BLOCK, MONITOR_EXIT, HandlerKind, is_unwinding_error,
    is_unwinding_requested, may_handle,
)
from pyjvm.system.atomics cimport load_acquire
from pyjvm.system.types cimport u32

cdef enum:
    LONGEST_MEAN_BUDGET = 512
    BUDGETS_IN_COUNT = 32  # a count is precise enough once it is the sum of this many


cdef HandlerKind kind_of(const RegisterCode* source, const Handler* handler) noexcept nogil:
    cdef const Step* step = &source.steps[handler.target]
    while step.op == OP_move_L:
        step += 1
    if step.op == OP_monitorexit:
        return MONITOR_EXIT
    return CATCH_CLAUSE if handler.catch_type else FINALLY_BLOCK


cdef void poll_with_pending(Thread* thread) noexcept nogil:
    cdef Object* exception = take_pending(thread)
    poll_slow(thread)
    if not thread.pending:
        thread.pending = exception


cdef Instruction* find_handler(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    """Hands the pending exception to the frame's handler for it, if there is one."""
    cdef Code* code = header_of(fp).code
    cdef const RegisterCode* source = source_of(code)
    cdef const Handler* handler
    cdef Object* exception
    cdef Class* caught
    cdef u32 i
    for i in range(source.handler_count):
        handler = &handlers_of(source)[i]
        if not covers(handler, step_of(code, pc)):
            continue
        if thread.poll:  # handlers can form a cycle that has no back edge
            poll_with_pending(thread)
        if is_unwinding_requested(thread):
            if not may_handle(thread, code.method.owner, fp, kind_of(source, handler)):
                continue
        exception = take_pending(thread)
        thread.unwinding = False
        if handler.catch_type:
            caught = resolve_class(thread, code.method.owner, handler.catch_type)
            if caught and not is_instance(exception, caught):
                thread.pending = exception
        if not thread.pending:
            fp[source.exception_slot].p = exception
            return &code.instructions[handler.target]
    thread.unwinding = is_unwinding_error(thread.vm, thread.pending)
    return NULL


cdef i32 next_budget(Thread* thread, i32 spent, u64 count) noexcept nogil:
    """Ticks grow rarer while they land in methods that are known to be hot."""
    cdef i32 mean = thread.vm.tick_period
    if 1 < mean < LONGEST_MEAN_BUDGET:
        mean = max(mean, (spent + <i32>min(count // BUDGETS_IN_COUNT, LONGEST_MEAN_BUDGET)) // 2)
    # A fixed budget could keep in step with a loop, and always land on the same method.
    return mean - mean // 2 + next_random(thread) % <u32>mean


cdef Instruction* tick(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    """Credits the spent budget to the method that ran out of it: counts are samples."""
    cdef Code* code = header_of(fp).code
    cdef i32 spent = max(thread.budget_granted, 1)  # a new thread has had none
    cdef Instruction* target = pc
    if pc.op == OP_enter:
        code.invocations += spent
    else:
        code.back_edges += spent
        target = <Instruction*>(<char*>pc + pc.c)
    thread.budget_granted = next_budget(thread, spent, code.invocations + code.back_edges)
    thread.budget = thread.budget_granted - 1
    if thread.poll:
        poll_slow(thread)
    if not thread.pending and code.invocations + code.back_edges >= code.next_review:
        thread.anchor.pc = target
        target = thread.vm.hooks.review(thread, fp, target)
    return pc + 1 if target == pc and pc.op == OP_enter else target


cdef Object* allocate_dimensions(Thread* thread, Value* lengths, Instruction* pc) noexcept nogil:
    """The lengths are outgoing slots, which nothing reads again, so they are packed in place."""
    cdef int i
    for i in range(pc.b):
        (<i32*>lengths)[i] = lengths[i].i
    return new_multi_array(thread, <Class*>pc.k, pc.b, <i32*>lengths)


cdef Instruction* finish(Thread* thread, Value* fp, Instruction* pc, u64 result) noexcept nogil:
    if not thread.pending:
        slot(fp, pc.c).bits = result
    return pc + 1


cdef void throw_fault(Thread* thread, Value* fp, Instruction* pc, int fault) noexcept nogil:
    cdef Value* first = slot(fp, pc.a)
    if fault == FAULT_NULL_POINTER:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    elif fault == FAULT_INDEX:
        throw_new(
            thread, "java/lang/ArrayIndexOutOfBoundsException",
            "Index %d out of bounds for length %d",
            <i32>pc.k if is_constant_index(pc) else slot(fp, pc.b).i, array_length(first.p),
        )
    elif fault == FAULT_DIVISION:
        throw_new(thread, "java/lang/ArithmeticException", "/ by zero")
    elif fault == FAULT_CAST:
        throw_class_cast(thread, class_of(first.p), <Class*>pc.k)
    elif fault == FAULT_ARRAY_STORE:
        throw_new(thread, "java/lang/ArrayStoreException", "%N", class_of(slot(fp, pc.c).p).name)
    elif fault == FAULT_NEGATIVE_SIZE:
        throw_new(thread, "java/lang/NegativeArraySizeException", "%d", first.i)
    elif fault == FAULT_THROW:
        thread.pending = first.p


cdef inline bint is_constant_index(const Instruction* pc) noexcept nogil:
    """In an array store, the constant is the value."""
    return pc.mode & MODE_CONSTANT and OPERATIONS[pc.op].gives


cdef Instruction* resolve_fault(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef int fault = fault_of(thread, fp, pc, load_acquire(&pc.op))
    cdef Value* first = slot(fp, pc.a)
    if fault == FAULT_TICK:
        return tick(thread, fp, pc)
    if fault == FAULT_STACK_OVERFLOW:
        return pc + 1 if use_reserved_stack(thread, thread.anchor.free) else pc
    if fault == FAULT_NEW:
        return finish(thread, fp, pc, <u64>new_instance(thread, <Class*>pc.k))
    if fault == FAULT_NEW_ARRAY:
        return finish(thread, fp, pc, <u64>new_array(thread, <Class*>pc.k, first.i))
    if fault == FAULT_NEW_MULTI_ARRAY:
        return finish(thread, fp, pc, <u64>allocate_dimensions(thread, first, pc))
    if fault == FAULT_FULL_CALL:
        return finish(thread, fp, pc, call_method(thread, linked_method(pc), first).bits)
    if fault == FAULT_LOCK:
        monitor_enter(thread, first.p)
        return pc + 1
    if fault == FAULT_UNLOCK:
        monitor_exit(thread, first.p)
        return pc + 1
    if fault == FAULT_OVERRIDDEN:
        start_profile(thread.vm, header_of(fp).code, pc)
    elif fault == FAULT_UNKNOWN_RECEIVER:
        learn_receiver(thread, fp, pc)
    else:
        throw_fault(thread, fp, pc, fault)
    return pc


cdef Instruction* attend(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef int state = load_acquire(&pc.state)
    if state == UNLINKED:
        # JVMS 6.5: a type test of null does not resolve its class.
        if (pc.op == OP_checkcast or pc.op == OP_instanceof) and slot(fp, pc.a).p == NULL:
            return pc + 1 if pc.op == OP_checkcast else finish(thread, fp, pc, 0)
        if has_lock_duty(step_of(header_of(fp).code, pc)):
            do_lock_duty(thread, fp, step_of(header_of(fp).code, pc), slot(fp, pc.a).p)
            return pc + 1
        link_instruction(thread, header_of(fp).code, pc)
        return pc
    if state == BARRIER and not pass_barrier(thread, header_of(fp).code, pc):
        return pc
    return resolve_fault(thread, fp, pc)


cdef public Instruction* take_slow_path(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef Anchor anchor
    cdef Instruction* following = pc
    push_anchor(thread, &anchor, fp, pc, slot(fp, header_of(fp).code.instructions[0].b))
    if not thread.pending:
        following = attend(thread, fp, pc)
    if thread.pending and following:
        # Compiled code that took over the frame may have handed it back elsewhere.
        anchor.pc = following if anchor.pc != pc else pc
        following = find_handler(thread, fp, anchor.pc)
    pop_anchor(thread, &anchor)
    return following
