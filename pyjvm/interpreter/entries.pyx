"""Frame entries for methods that are new, native, abstract or run by the loop."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from operation_table cimport (
    KIND_BRANCH, KIND_SWITCH, LINK_NONE, OPERATIONS, OP_invoke, OP_multianewarray, IntrinsicInfo,
)

from pyjvm.cache.archives cimport RecordKey, add_record, find_record
from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_NATIVE, ACC_STATIC, ACC_SYNCHRONIZED
from pyjvm.heap.layout cimport Object
from pyjvm.interpreter.call_sites cimport find_intrinsic, index_intrinsics
from pyjvm.interpreter.liveness cimport trace_live_slots
from pyjvm.interpreter.loop cimport choose_handler, loop_handlers, run_frames
from pyjvm.interpreter.purging cimport purge_call_sites
from pyjvm.interpreter.register_code cimport MODE_LEADER, switch_table, translate
from pyjvm.routines.library cimport library_start
from pyjvm.runtime.calls cimport call_from_compiled, has_stack_for
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.frames cimport own_frame, pop_anchor, push_anchor, push_compiled_anchor
from pyjvm.runtime.loading.class_cache cimport translation_key
from pyjvm.runtime.model cimport LINKED, UNLINKED, Anchor
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit
from pyjvm.runtime.unloading cimport add_unload_hook
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer, store_pointer
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport Arena, arena_allocate
from pyjvm.system.types cimport i64, u64

cdef enum:
    REGISTER_ARGUMENTS = 5


cdef void prepare_instruction(
    Instruction* pc, const RegisterCode* source, u32 index
) noexcept nogil:
    cdef const Step* step = &source.steps[index]
    cdef int kind = OPERATIONS[step.op].kind
    cdef bint counts = step.op == OP_invoke or step.op == OP_multianewarray
    cdef bint waits = step.mode & MODE_LEADER or OPERATIONS[step.op].link != LINK_NONE
    pc.op = step.op
    pc.mode = step.mode
    pc.state = UNLINKED if waits and index else LINKED
    pc.a = step.a * sizeof(Value)
    pc.b = step.b if counts else step.b * sizeof(Value)
    pc.c = (step.c - index) * sizeof(Instruction) if kind == KIND_BRANCH else step.c * sizeof(Value)
    pc.k = <i64>switch_table(source, step) if kind == KIND_SWITCH else step.k


cdef const RegisterCode* register_code_of(Method* method, Arena* arena) noexcept nogil:
    cdef RecordKey key = translation_key(method)
    cdef const void* source = find_record(key)
    if source:
        return <const RegisterCode*>source
    cdef RegisterCode* made = translate(
        method.owner.file, method.info, method.owner.needs_verification
    )
    add_record(key, made, made.size)
    source = memcpy(arena_allocate(arena, made.size), made, made.size)
    free(made)
    return <const RegisterCode*>source


cdef public void prepare_code(
    Code* code, Method* method, const RegisterCode* source
) noexcept nogil:
    cdef const void** handlers = loop_handlers()
    cdef u32 i
    code.method = method
    code.source = source
    for i in range(source.count):
        prepare_instruction(&code.instructions[i], source, i)
        choose_handler(&code.instructions[i], handlers)
    code.instructions[0].b = (source.frame_slots + source.outgoing_slots) * sizeof(Value)
    code.instructions[0].k = <i64>code


cdef public Code* code_of(VM* vm, Method* method) noexcept nogil:
    if load_pointer(&method.code):
        return method.code
    cdef Arena* arena = &method.owner.loader.arena
    cdef const RegisterCode* source = register_code_of(method, arena)
    cdef size_t size = sizeof(Code) + source.count * sizeof(Instruction)
    cdef Code* code = <Code*>arena_allocate(arena, size)
    prepare_code(code, method, source)
    compare_and_set_pointer(&method.code, NULL, code)
    return method.code


cdef inline Resumed resumed(Value* fp, Thread* thread) noexcept nogil:
    cdef Resumed both
    both.fp = fp
    both.thread = thread
    return both


cdef inline void anchor_arguments(
    Thread* thread, Anchor* anchor, Value* fp, Method* method
) noexcept nogil:
    push_anchor(thread, anchor, fp, NULL, fp + method.argument_count)
    anchor.native = method


cdef public Resumed enter_loop(Value* fp, Thread* thread, Method* method) noexcept nogil:
    run_frames(thread, fp, fp, &method.code.instructions[0])
    return resumed(fp, thread)


cdef Resumed enter_native_body(Value* fp, Thread* thread, Method* method) noexcept nogil:
    cdef Anchor anchor
    anchor_arguments(thread, &anchor, fp, method)
    if has_stack_for(thread, fp):
        fp.bits = method.native_body(thread, fp, method)
    pop_anchor(thread, &anchor)
    return resumed(fp, thread)


cdef u64 call_native_body(Thread* thread, u64 a, u64 b, u64 c, u64 d, u64 e) noexcept nogil:
    """A compiled_entry. The scan of the native stack finds the arguments."""
    cdef Method* method = thread.callee
    cdef u64[REGISTER_ARGUMENTS] arguments = [a, b, c, d, e]
    cdef u64 result = 0
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    anchor.native = method
    if has_stack_for(thread, NULL):
        result = method.native_body(thread, <Value*>arguments, method)
    pop_anchor(thread, &anchor)
    return result


cdef Resumed enter_locked_native_body(Value* fp, Thread* thread, Method* method) noexcept nogil:
    cdef Object* locked = method.owner.shape.mirror if method.access & ACC_STATIC else fp.p
    cdef Anchor anchor
    anchor_arguments(thread, &anchor, fp, method)
    monitor_enter(thread, locked)
    cdef Object* thrown
    if not thread.pending:
        if has_stack_for(thread, fp):
            fp.bits = method.native_body(thread, fp, method)
        thrown = take_pending(thread)
        monitor_exit(thread, locked)
        thread.pending = thread.pending if thread.pending else thrown
    pop_anchor(thread, &anchor)
    return resumed(fp, thread)


cdef void prepare_bytecode(Thread* thread, Method* method) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Code* code = code_of(vm, method)
    lock_acquire(&vm.code_lock)
    cdef bint is_first = method.frame_entry == vm.hooks.first_call
    if is_first:
        store_pointer(&method.loop_entry, &code.instructions[0])
        store_pointer(&method.frame_entry, <void*>enter_loop)
    lock_release(&vm.code_lock)
    if is_first:
        vm.hooks.method_prepared(thread, method)


cdef void prepare(Thread* thread, Method* method) noexcept nogil:
    cdef const IntrinsicInfo* intrinsic = find_intrinsic(method)
    if intrinsic and intrinsic.body:
        method.native_body = intrinsic.body
    elif method.access & ACC_ABSTRACT:
        throw_new(
            thread, "java/lang/AbstractMethodError", "%N.%s%s",
            method.owner.name, method.name, method.descriptor,
        )
    elif not method.access & ACC_NATIVE:
        prepare_bytecode(thread, method)
        return
    elif method.native_body == NULL:
        thread.vm.hooks.bind_native(thread, method)
    if thread.pending:
        return
    if method.access & ACC_SYNCHRONIZED:
        store_pointer(&method.frame_entry, <void*>enter_locked_native_body)
        return
    store_pointer(&method.frame_entry, <void*>enter_native_body)
    if method.argument_count <= REGISTER_ARGUMENTS:
        store_pointer(&method.compiled_entry, <void*>call_native_body)


cdef Resumed first_call(Value* fp, Thread* thread, Method* method) noexcept nogil:
    cdef Anchor anchor
    anchor_arguments(thread, &anchor, fp, method)
    prepare(thread, method)
    pop_anchor(thread, &anchor)
    return resumed(fp, thread) if thread.pending else method.frame_entry(fp, thread, method)


cdef int bci_of(Code* code, Instruction* pc) noexcept nogil:
    return step_of(code, pc).bci


cdef public void interpreter_start(VM* vm) noexcept nogil:
    vm.hooks.first_call = first_call
    vm.hooks.call_from_compiled = <void*>call_from_compiled
    vm.hooks.trace_frame = trace_live_slots
    vm.hooks.bci_of = bci_of
    add_unload_hook(vm, purge_call_sites)
    library_start(vm)
    index_intrinsics()
