"""Chooses the cheapest way to make each call."""

from libc.string cimport strcmp

from bytecodes cimport (
    BC_ALOAD_0, BC_ARETURN, BC_GETFIELD, BC_INVOKEDYNAMIC, BC_INVOKEINTERFACE, BC_INVOKESPECIAL,
    BC_IRETURN, BC_RETURN,
)
from operation_table cimport (
    INTRINSIC_COUNT, INTRINSICS, OP_call_basic, OP_call_direct, OP_call_empty, OP_call_getter_Z,
    OP_call_linked, OP_call_linked_receiver, OP_call_megamorphic, OP_call_profiled, OP_call_static,
    OP_call_to_native, OP_call_to_special, OP_call_to_static, OP_call_to_virtual, OP_call_unique,
)

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_FINAL, ACC_INTERFACE, ACC_PRIVATE, ACC_STATIC, ACC_SYNCHRONIZED,
    ACC_VOLATILE, ClassFile, constant_at, file_at, read_u16,
)
from pyjvm.heap.layout cimport compress, expand
from pyjvm.interpreter.entries cimport bytecode_of, step_of
from pyjvm.interpreter.linker cimport require_initialized, rewrite_instruction
from pyjvm.interpreter.register_code cimport storage_index
from pyjvm.interpreter.slow_path cimport slot
from pyjvm.runtime.calls cimport dispatch
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.dynamic cimport link_call_site, link_polymorphic_call
from pyjvm.runtime.members cimport Wanted, find_wanted_field, offset_of, wanted_at, wanted_by
from pyjvm.runtime.model cimport (
    CallProfile, Class, LinkedCall, class_of, header_of, hidden_word, is_subtype,
)
from pyjvm.runtime.resolution cimport (
    is_signature_polymorphic, resolve_class, resolve_method, throw_unimplemented_interface,
)
from pyjvm.system.atomics cimport store_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport i64, u8, u32

cdef enum:
    GETTER_LENGTH = 5  # aload_0, getfield, a return
    FILTER_SIZE = 4096

# By Method.key: 0 rules an intrinsic out. Every VM of the process writes the same.
cdef u8 has_intrinsic[FILTER_SIZE]


cdef public void index_intrinsics() noexcept nogil:
    cdef int i
    for i in range(INTRINSIC_COUNT):
        has_intrinsic[wanted_by(INTRINSICS[i].name, INTRINSICS[i].descriptor).key % FILTER_SIZE] = 1


cdef public const IntrinsicInfo* find_intrinsic(const Method* method) noexcept nogil:
    cdef int low = 0, high = INTRINSIC_COUNT, middle
    if not has_intrinsic[method.key % FILTER_SIZE] or method.owner.loader.object:
        return NULL
    while low < high:
        middle = (low + high) // 2
        if strcmp(INTRINSICS[middle].name, method.name) < 0:
            low = middle + 1
        else:
            high = middle
    while low < INTRINSIC_COUNT and strcmp(INTRINSICS[low].name, method.name) == 0:
        if strcmp(INTRINSICS[low].owner, method.owner.name) == 0:
            if strcmp(INTRINSICS[low].descriptor, method.descriptor) == 0:
                return &INTRINSICS[low]
        low += 1
    return NULL


cdef public int intrinsic_of(const Method* method) noexcept nogil:
    cdef const IntrinsicInfo* intrinsic = find_intrinsic(method)
    return intrinsic.op if intrinsic else -1


cdef public Method* linked_method(const Instruction* pc) noexcept nogil:
    if pc.op == OP_call_linked or pc.op == OP_call_linked_receiver:
        return (<LinkedCall*>pc.k).target
    if OP_call_basic <= pc.op <= OP_call_to_virtual:
        return NULL
    # A shortcut for a static method, as for an intrinsic with a receiver, keeps it in `k`.
    if pc.op == OP_call_static or pc.op > OP_call_getter_Z + storage_index(c'L'):
        return <Method*>pc.k
    return <Method*>expand(pc.b)


cdef public bint acts_as_volatile(const Field* field) noexcept nogil:
    return field.access & ACC_VOLATILE != 0 or (
        strcmp(field.name, "referent") == 0
        and strcmp(field.owner.name, "java/lang/ref/Reference") == 0
    )


cdef Field* field_returned_by(const Method* method) noexcept nogil:
    """The field, if the method does nothing but return a plain one that its own class declares."""
    cdef const ClassFile* file = method.owner.file
    cdef const u8* code = file_at(file, method.info.code.offset)
    if method.info.code.length != GETTER_LENGTH or code[0] != BC_ALOAD_0:
        return NULL
    if code[1] != BC_GETFIELD or not BC_IRETURN <= code[4] <= BC_ARETURN:
        return NULL
    cdef u32 index = read_u16(code + 2)
    if constant_at(file, index).first != file.this_class:
        return NULL
    cdef Wanted wanted = wanted_at(file, index)
    cdef Field* field = find_wanted_field(method.owner, &wanted)
    if field == NULL or field.owner != method.owner or field.type != method.result:
        return NULL
    return NULL if field.access & ACC_STATIC or acts_as_volatile(field) else field


cdef int shortcut_for(Method* method, int otherwise) noexcept nogil:
    if method.overridden or method.access & ACC_SYNCHRONIZED:
        return otherwise
    cdef const u8* code = file_at(method.owner.file, method.info.code.offset)
    if method.info.code.length == 1 and code[0] == BC_RETURN:
        return OP_call_empty
    cdef Field* field = field_returned_by(method)
    if field == NULL:
        return otherwise
    method.getter_offset = field.offset
    return OP_call_getter_Z + storage_index(field.type)


cdef void link_with_appendix(
    Thread* thread, Method* user, const Step* step, Instruction* linked
) noexcept nogil:
    cdef LinkedCall call
    if bytecode_of(user, step) == BC_INVOKEDYNAMIC:
        linked.op = OP_call_linked
        link_call_site(thread, user, step.bci, step.k, &call)
    else:
        linked.op = OP_call_linked_receiver
        link_polymorphic_call(thread, user.owner, step.k, &call)
    if not thread.pending:
        linked.b = (step.a + step.b) * sizeof(Value)
        linked.k = <i64>arena_allocate(&user.owner.loader.arena, sizeof(LinkedCall))
        (<LinkedCall*>linked.k)[0] = call


cdef void link_polymorphic(
    Thread* thread, Method* user, const Step* step, const char* name, Instruction* linked
) noexcept nogil:
    cdef Class* entry_point
    linked.b = (step.a + step.b - 1) * sizeof(Value)
    if strcmp(name, "invokeBasic") == 0:
        linked.op = OP_call_basic
    elif strcmp(name, "linkToStatic") == 0:
        linked.op = OP_call_to_static
    elif strcmp(name, "linkToNative") == 0:
        linked.op = OP_call_to_native
        entry_point = boot_class(thread, "jdk/internal/foreign/abi/NativeEntryPoint")
        if entry_point:
            thread.vm.known.native_entry = offset_of(entry_point, "downcallStubAddress")
    elif strcmp(name, "linkToSpecial") == 0:
        linked.op = OP_call_to_special
    elif strcmp(name, "linkToVirtual") == 0 or strcmp(name, "linkToInterface") == 0:
        linked.op = OP_call_to_virtual
    else:
        link_with_appendix(thread, user, step, linked)


cdef void add_profile(Method* user, Instruction* linked) noexcept nogil:
    linked.op = OP_call_profiled
    linked.k = <i64>arena_allocate(&user.owner.loader.arena, sizeof(CallProfile))


cdef public void link_call(
    Thread* thread, Method* user, const Step* step, Instruction* linked
) noexcept nogil:
    cdef int bytecode = bytecode_of(user, step)
    if bytecode == BC_INVOKEDYNAMIC:
        link_with_appendix(thread, user, step, linked)
        return
    cdef Method* method = resolve_method(thread, user.owner, step.k, bytecode)
    if method and user.owner.loader.object == NULL and not user.owner.is_hidden:
        method = thread.vm.hooks.detour(thread, user.owner, method)
    if method == NULL:
        return
    if is_signature_polymorphic(method):
        link_polymorphic(thread, user, step, method.name, linked)
        return
    cdef int intrinsic = intrinsic_of(method)
    linked.b = compress(method)
    linked.k = <i64>method
    if method.access & ACC_STATIC:
        linked.op = OP_call_static if intrinsic < 0 else intrinsic
        require_initialized(thread, method.owner, linked)
    elif bytecode == BC_INVOKEINTERFACE:
        add_profile(user, linked)  # even for a private method: the receiver must be checked
    elif (
        bytecode == BC_INVOKESPECIAL or method.access & (ACC_PRIVATE | ACC_FINAL)
        or method.owner.access & ACC_FINAL
    ):
        linked.op = shortcut_for(method, OP_call_direct) if intrinsic < 0 else intrinsic
    elif method.overridden or method.access & ACC_ABSTRACT or method.owner.access & ACC_INTERFACE:
        add_profile(user, linked)
    else:
        linked.op = shortcut_for(method, OP_call_unique)


cdef public void start_profile(VM* vm, Code* code, Instruction* pc) noexcept nogil:
    cdef Instruction seen = pc[0], linked = pc[0]
    if seen.op == OP_call_profiled or seen.op == OP_call_megamorphic:
        return
    if bytecode_of(code.method, step_of(code, pc)) == BC_INVOKESPECIAL:
        linked.op = OP_call_direct
    else:
        # The receivers so far were not recorded, and cached code will meet them again.
        add_profile(code.method, &linked)
        linked.op = OP_call_megamorphic
    rewrite_instruction(vm, code, pc, &seen, &linked)


cdef bint record(VM* vm, CallProfile* profile, Class* receiver, Method* target) noexcept nogil:
    """False if the profile is full."""
    cdef int i = 0
    lock_acquire(&vm.code_lock)
    while i < 2 and profile.classes[i] and profile.classes[i] != receiver.id:
        i += 1
    if i < 2:
        profile.targets[i] = target
        store_release(&profile.classes[i], receiver.id)
    lock_release(&vm.code_lock)
    return i < 2


cdef bint implements_interface(
    Thread* thread, Method* user, const Step* step, Class* receiver
) noexcept nogil:
    """The verifier lets any reference pass for an interface, so invokeinterface checks."""
    cdef u32 index = constant_at(user.owner.file, step.k).first
    cdef Class* named = resolve_class(thread, user.owner, index)
    if named and not is_subtype(receiver, named):
        throw_unimplemented_interface(thread, receiver, named)
    return thread.pending == NULL


cdef public void learn_receiver(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef Code* code = header_of(fp).code
    cdef const Step* step = step_of(code, pc)
    cdef Class* receiver = class_of(slot(fp, pc.a).p)
    cdef Instruction seen = pc[0], linked = pc[0]
    if seen.op == OP_call_to_virtual:
        dispatch(thread, <Method*>hidden_word(slot(fp, pc.b).p), receiver)
        return
    if bytecode_of(code.method, step) == BC_INVOKEINTERFACE:
        if not implements_interface(thread, code.method, step, receiver):
            return
    cdef Method* target = dispatch(thread, <Method*>expand(pc.b), receiver)
    if target and seen.op == OP_call_profiled:
        if not record(thread.vm, <CallProfile*>pc.k, receiver, target):
            linked.op = OP_call_megamorphic
            rewrite_instruction(thread.vm, code, pc, &seen, &linked)
