"""JVMS 5.4 allows early resolution, as long as its errors are thrown where the program gets to."""

from bytecodes cimport BC_INVOKESTATIC, BC_NEWARRAY
from operation_table cimport (
    LINK_CONSTANT, LINK_FIELD, LINK_METHOD, LINK_NEW, LINK_NONE, LINK_STATIC, OPERATIONS,
)
from tiering_protocol cimport PROBE_CALLEE, PROBE_OPERAND, Fact

from pyjvm.classfile.format cimport (
    CONSTANT_CLASS, CONSTANT_INVOKE_DYNAMIC, CONSTANT_STRING, class_name_at, constant_at,
)
from pyjvm.heap.layout cimport Object
from pyjvm.interpreter.entries cimport bytecode_of, code_of, source_of
from pyjvm.interpreter.linker cimport link_instruction
from pyjvm.interpreter.register_code cimport Step
from pyjvm.runtime.classes cimport find_loaded_class
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.initialization cimport link_class
from pyjvm.runtime.model cimport CLASS_INITIALIZED, CLASS_LOADED, UNLINKED, Class, Field
from pyjvm.runtime.resolution cimport (
    is_signature_polymorphic, resolve_class, resolve_field, resolve_method,
)
from pyjvm.system.stacks cimport hold_until_here
from pyjvm.tiering.links cimport advance_links, may_open
from pyjvm.tiering.state cimport facts_of


cdef Class* known_class(Class* user, u32 index) noexcept nogil:
    if user.resolved[index]:
        return <Class*>user.resolved[index]
    return find_loaded_class(user.loader, class_name_at(user.file, index))


cdef inline bint is_initialized(const Class* cls) noexcept nogil:
    return cls != NULL and cls.state == CLASS_INITIALIZED


cdef bint is_quiet_member(Thread* thread, Method* user, const Step* step) noexcept nogil:
    cdef int link = OPERATIONS[step.op].link, bytecode = bytecode_of(user, step)
    cdef Field* field
    cdef Method* callee
    if not known_class(user.owner, constant_at(user.owner.file, step.k).first):
        return False
    if link != LINK_METHOD:
        field = resolve_field(thread, user, step.k, bytecode)
        return field != NULL and (link == LINK_FIELD or is_initialized(field.owner))
    callee = resolve_method(thread, user.owner, step.k, bytecode)
    return callee != NULL and not is_signature_polymorphic(callee) and (
        bytecode != BC_INVOKESTATIC or is_initialized(callee.owner)
    )


cdef bint is_quiet(Thread* thread, Method* user, const Step* step) noexcept nogil:
    """Whether the program cannot tell that the step has been linked."""
    cdef int link = OPERATIONS[step.op].link
    if link == LINK_NONE or bytecode_of(user, step) == BC_NEWARRAY:
        return True
    cdef int tag = constant_at(user.owner.file, step.k).tag
    if tag == CONSTANT_CLASS and link == LINK_NEW:
        return is_initialized(known_class(user.owner, step.k))
    if tag == CONSTANT_CLASS:
        return known_class(user.owner, step.k) != NULL
    if link == LINK_CONSTANT:
        return tag == CONSTANT_STRING
    return tag != CONSTANT_INVOKE_DYNAMIC and is_quiet_member(thread, user, step)


cdef public void link_if_quiet(Thread* thread, Method* method, u32 index) noexcept nogil:
    if method.owner.state == CLASS_LOADED or thread.unwinding:
        return
    cdef Object* owner = method.owner.shape.mirror
    cdef Object* thrown = take_pending(thread)
    cdef Code* code = code_of(thread.vm, method)
    if code.instructions[index].state == UNLINKED:
        if is_quiet(thread, method, &source_of(code).steps[index]):
            link_instruction(thread, code, &code.instructions[index])
    thread.pending = thread.pending if thread.unwinding else thrown
    hold_until_here(owner)


cdef bint try_for_gate(Thread* thread, Unit* unit, const i32* gate) noexcept nogil:
    cdef const Fact* fact
    cdef Method* method
    cdef i32 i
    for i in range(gate[1]):
        fact = &facts_of(unit.variant)[gate[2 + i]]
        method = <Method*>unit.compiled.links[fact.subject]
        if PROBE_OPERAND <= fact.probe <= PROBE_CALLEE and method and not unit.is_orphaned:
            link_if_quiet(thread, method, fact.argument)
    return advance_links(thread, unit)


cdef public bint force_gate(Thread* thread, Unit* unit, const i32* gate) noexcept nogil:
    # Each round reaches the methods that are inlined one level further in.
    while not may_open(gate, unit.holds) and try_for_gate(thread, unit, gate):
        pass
    return may_open(gate, unit.holds) and not (unit.is_advancing or unit.is_orphaned)


cdef public void link_ahead(Thread* thread, Code* code) noexcept nogil:
    cdef u32 i
    for i in range(source_of(code).count):
        link_if_quiet(thread, code.method, i)


cdef Class* resolve_owner(Thread* thread, Method* user, const Step* step) noexcept nogil:
    """The class that the step names, or that declares the member which it names."""
    cdef int link = OPERATIONS[step.op].link, bytecode = bytecode_of(user, step)
    cdef Field* field
    cdef Method* callee
    if link == LINK_NONE or bytecode == BC_NEWARRAY:
        return NULL
    cdef int tag = constant_at(user.owner.file, step.k).tag
    if tag == CONSTANT_CLASS:
        return resolve_class(thread, user.owner, step.k)
    if link == LINK_FIELD or link == LINK_STATIC:
        field = resolve_field(thread, user, step.k, bytecode)
        return field.owner if field else NULL
    if link != LINK_METHOD or tag == CONSTANT_INVOKE_DYNAMIC:
        return NULL
    callee = resolve_method(thread, user.owner, step.k, bytecode)
    return callee.owner if callee else NULL


cdef public void link_without_running(Thread* thread, Code* code) noexcept nogil:
    cdef Class* owner
    cdef int state
    cdef u32 i
    for i in range(source_of(code).count):
        owner = resolve_owner(thread, code.method, &source_of(code).steps[i])
        if owner and link_class(thread, owner):
            # All is resolved, so no Java code runs that could see the pretence.
            state, owner.state = owner.state, CLASS_INITIALIZED
            link_if_quiet(thread, code.method, i)
            owner.state = state
        elif not take_pending(thread):
            link_if_quiet(thread, code.method, i)
