"""Resolves the constant pool operand of an instruction, and publishes the result."""

from bytecodes cimport BC_NEWARRAY
from operation_table cimport (
    LINK_ARRAY_CLASS, LINK_CLASS, LINK_CONSTANT, LINK_FIELD, LINK_METHOD, LINK_NEW, LINK_NONE,
    LINK_STATIC, OPERATIONS, OP_getfield_Z, OP_getfield_Z_volatile,
)

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_INTERFACE, ACC_VOLATILE
from pyjvm.heap.layout cimport Value, expand, field_address
from pyjvm.interpreter.call_sites cimport link_call
from pyjvm.interpreter.entries cimport bytecode_of, step_of
from pyjvm.interpreter.loop cimport assign_handler
from pyjvm.interpreter.register_code cimport Step
from pyjvm.interpreter.structured_locking cimport has_lock_duty
from pyjvm.runtime.classes cimport array_class_of
from pyjvm.runtime.dynamic cimport resolve_constant
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.model cimport BARRIER, CLASS_INITIALIZED, LINKED, UNLINKED, Field, static_base
from pyjvm.runtime.resolution cimport resolve_class, resolve_field
from pyjvm.system.atomics cimport store_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.types cimport i64


cdef public void rewrite_instruction(
    VM* vm, Code* code, Instruction* pc, const Instruction* seen, const Instruction* linked
) noexcept nogil:
    lock_acquire(&vm.code_lock)
    if pc.state == seen.state and pc.op == seen.op:
        # Other threads may be running it: the operands must be in place before what reads them.
        pc.b = linked.b
        pc.k = linked.k
        store_release(&pc.op, linked.op)
        store_release(&pc.state, linked.state)
        assign_handler(pc)
        code.links += 1
    lock_release(&vm.code_lock)


cdef public bint require_initialized(
    Thread* thread, Class* cls, Instruction* linked
) noexcept nogil:
    if not initialize_class(thread, cls):
        return False
    if cls.state != CLASS_INITIALIZED:
        linked.state = BARRIER
        linked.b = cls.id
    return True


cdef public bint pass_barrier(Thread* thread, Code* code, Instruction* pc) noexcept nogil:
    cdef Instruction seen = pc[0], linked = pc[0]
    seen.state = BARRIER
    linked.state = LINKED
    if not require_initialized(thread, <Class*>expand(pc.b), &linked):
        return False
    if linked.state == LINKED:
        rewrite_instruction(thread.vm, code, pc, &seen, &linked)
    return True


cdef void link_field(
    Thread* thread, Method* user, const Step* step, Instruction* linked
) noexcept nogil:
    cdef Field* field = resolve_field(thread, user, step.k, bytecode_of(user, step))
    if field == NULL:
        return
    if field.access & ACC_VOLATILE:
        linked.op += OP_getfield_Z_volatile - OP_getfield_Z
    if OPERATIONS[step.op].link == LINK_FIELD:
        linked.k = field.offset
    elif require_initialized(thread, field.owner, linked):
        linked.k = <i64>field_address(static_base(field), field.offset)


cdef void link_class_operand(
    Thread* thread, Method* user, const Step* step, Instruction* linked
) noexcept nogil:
    cdef int link = OPERATIONS[step.op].link
    if bytecode_of(user, step) == BC_NEWARRAY:
        linked.k = <i64>thread.vm.known.primitive_arrays[step.k]
        return
    cdef Class* cls = resolve_class(thread, user.owner, step.k)
    if cls and link == LINK_ARRAY_CLASS:
        cls = array_class_of(thread, cls)
    elif cls and link == LINK_NEW:
        if cls.access & (ACC_ABSTRACT | ACC_INTERFACE):
            throw_new(thread, "java/lang/InstantiationError", "%N", cls.name)
        else:
            require_initialized(thread, cls, linked)
    linked.k = <i64>cls


cdef void mark_reached(Code* code, Instruction* pc) noexcept nogil:
    """No operand changes, so threads that race here write the same, and need no lock."""
    store_release(&pc.state, LINKED)
    assign_handler(pc)
    code.links += 1


cdef void link_operand(Thread* thread, Code* code, Instruction* pc) noexcept nogil:
    cdef const Step* step = step_of(code, pc)
    cdef int link = OPERATIONS[step.op].link
    cdef Instruction seen = pc[0], linked = pc[0]
    seen.state = UNLINKED
    seen.op = linked.op = step.op
    linked.state = LINKED
    if link == LINK_CONSTANT:
        resolve_constant(thread, code.method.owner, step.k, <Value*>&linked.k)
    elif link == LINK_FIELD or link == LINK_STATIC:
        link_field(thread, code.method, step, &linked)
    elif link == LINK_CLASS or link == LINK_NEW or link == LINK_ARRAY_CLASS:
        link_class_operand(thread, code.method, step, &linked)
    elif link == LINK_METHOD:
        link_call(thread, code.method, step, &linked)
    if not thread.pending:
        rewrite_instruction(thread.vm, code, pc, &seen, &linked)


cdef public void link_instruction(Thread* thread, Code* code, Instruction* pc) noexcept nogil:
    if OPERATIONS[step_of(code, pc).op].link != LINK_NONE:
        link_operand(thread, code, pc)
    elif not has_lock_duty(step_of(code, pc)):
        mark_reached(code, pc)
