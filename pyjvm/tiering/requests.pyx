"""Observes a method, the callees that it might inline, and their classes and constants.

Of a program's data, only small numbers and the shape of its constants get into a request.
"""

from libc.stdlib cimport free
from libc.string cimport memset, strcmp, strlen, strncmp

from bytecodes cimport BC_INVOKEVIRTUAL
from operation_table cimport (
    LINK_CONSTANT, LINK_FIELD, LINK_METHOD, LINK_NEW, LINK_NONE, LINK_STATIC, OPERATIONS,
    OP_call_linked, OP_call_linked_receiver, OP_call_megamorphic, OP_call_profiled,
)
from tiering_protocol cimport (
    LIMIT_LEAF_DEPTH, LIMIT_MARKS_SHIFT, LIMIT_SAMPLED_COUNT, LIMIT_STEP_BITS, PROBE_APPENDIX,
    PROBE_BACK_EDGES, PROBE_BOOLEAN_ARRAY, PROBE_BREADTHS, PROBE_CALLEE, PROBE_CALL_COUNT,
    PROBE_CALL_OPERATION, PROBE_CATCHES_ERRORS, PROBE_CATCH_CLASS, PROBE_CATCH_TYPES,
    PROBE_CLASS_FINGERPRINT, PROBE_CLASS_OF, PROBE_COMPONENT, PROBE_DEPTH, PROBE_ELEMENT_SHIFT,
    PROBE_ENTRY_POINT, PROBE_FAILURE, PROBE_FIELD, PROBE_GETTER_FIELD, PROBE_INSTANCE_SIZE,
    PROBE_INTRINSIC, PROBE_INVOCATIONS, PROBE_IS_PRINTED, PROBE_IS_VIRTUAL, PROBE_LENGTH,
    PROBE_METHOD_FINGERPRINT, PROBE_METHOD_TRAITS, PROBE_NAME, PROBE_OPERAND, PROBE_OPTIONS,
    PROBE_OWNER, PROBE_PARAMETER_TYPES, PROBE_PROFILE, PROBE_PROFILE_SHARE, PROBE_REGISTER_CODE,
    PROBE_RESULT_TYPE, PROBE_STATIC_VALUE, PROBE_STRING_FIELD, PROBE_SUBTYPE, PROBE_TARGET,
    PROBE_TRUSTED_NUMBER, PROBE_TRUSTED_REFERENCE, Observation, RequestHeader,
)

from pyjvm.classfile.format cimport (
    ACC_FINAL, ACC_PRIVATE, ACC_STATIC, MARK_DONT_INLINE, MARK_FORCE_INLINE, MARK_LAMBDA_FORM,
    MARK_STABLE, class_name_at, member_descriptor_at, result_type, skip_type, type_code,
)
from pyjvm.heap.layout cimport ARRAY_DATA, SHAPE_REFERENCE_ARRAY, Object, array_length, expand
from pyjvm.interpreter.entries cimport bytecode_of, source_of
from pyjvm.interpreter.linker cimport intrinsic_of, linked_method
from pyjvm.interpreter.register_code cimport RegisterCode, Step, handlers_of
from pyjvm.runtime.flags cimport flag_text
from pyjvm.runtime.model cimport (
    UNLINKED, Class, Code, Field, Instruction, class_of, dispatch_lookup, is_subtype,
)
from pyjvm.system.buffer cimport buffer_append, buffer_text, buffer_u8, empty_buffer
from pyjvm.system.containers cimport Vector, vector_append, vector_contains, vector_release
from pyjvm.system.types cimport i64, u64
from pyjvm.tiering.commands cimport is_kept_out_of_line, is_printed
from pyjvm.tiering.probes cimport (
    ask_probe, breadth_of, field_at_offset, field_of_step, is_boot_instance, is_settled,
    known_target, place_of_field,
)
from pyjvm.tiering.receivers cimport ReceiverRanking, rank_receivers
from pyjvm.tiering.recall cimport recall_profiles, total_back_edges, total_count, total_invocations
from pyjvm.tiering.state cimport call_count, history_of, recalled_calls, tiering_of
from pyjvm.tiering.tracing cimport Trace, find_trace, narrowest_instruction, recorded_code

cdef extern from * nogil:
    """
    static const char *const COMPILER_FLAGS[] = {
        "DoEscapeAnalysis", "EliminateAllocations", "EliminateLocks", "UseStackAllocation",
        "DeoptimizeRandom", "PrintInlining", "PrintEscapeAnalysis", "DisabledPasses", "ExtraPass",
        "OutOfLineMethods", "PrintedMethods", "HotSpotDetection", "Mode", "KeepCompilerNotes", 0,
    };
    """
    const char* COMPILER_FLAGS[]

cdef enum:
    # In steps, whether they have run or not.
    SMALL_CALLEE = 32
    LARGE_CALLEE = 500
    ALL_CALLEES = 8000
    COUNT_PER_STEP = 2  # what the root must have counted, for a large callee to follow those
    MAX_OBJECTS = 250
    MAX_OBJECT_DEPTH = 6
    MAX_STABLE_LENGTH = 64
    SMALL_NUMBER = 1024
    ENOUGH_SAMPLES = 8
    PERCENT = 100

cdef struct Snapshot:
    VM* vm
    Buffer* out
    const Trace* trace  # NULL unless the request is for one
    Vector methods
    Vector bodies
    Vector classes
    Vector objects
    Vector exact  # classes that the compiler may find to be a receiver's
    Vector virtuals  # methods that are called by dispatch
    u32 steps


cdef void note(Snapshot* snapshot, int probe, u64 subject, u64 argument, u64 value) noexcept nogil:
    cdef Observation observation = Observation(probe, subject, argument, value)
    buffer_append(snapshot.out, &observation, sizeof(observation))


cdef void note_text(
    Snapshot* snapshot, int probe, const Method* method, const void* data, size_t size
) noexcept nogil:
    cdef u64 padding = 0
    note(snapshot, probe, <u64>method, 0, size)
    buffer_append(snapshot.out, data, size)
    buffer_append(snapshot.out, &padding, -size % sizeof(padding))


cdef void note_buffer(Snapshot* snapshot, int probe, Method* method, Buffer* text) noexcept nogil:
    note_text(snapshot, probe, method, text.data, text.length)
    free(text.data)


cdef u64 observe(Snapshot* snapshot, int probe, u64 subject, u64 argument) noexcept nogil:
    cdef u64 answer = 0
    if not ask_probe(snapshot.vm, probe, subject, argument, &answer):
        return 0
    note(snapshot, probe, subject, argument, answer)
    return answer


cdef void observe_number(
    Snapshot* snapshot, int probe, u64 subject, u64 argument, bint with_zero
) noexcept nogil:
    """Only one that is small, or a mask or a power of two: no secret, and worth folding."""
    cdef u64 bits = 0
    if ask_probe(snapshot.vm, probe, subject, argument, &bits) and (bits or with_zero):
        if -SMALL_NUMBER <= <i64>bits <= SMALL_NUMBER or not bits & bits - 1 or not bits & bits + 1:
            note(snapshot, probe, subject, argument, bits)


cdef bint is_new(Vector* seen, const void* item) noexcept nogil:
    if item == NULL or vector_contains(seen, item):
        return False
    vector_append(seen, item)
    return True


cdef Class* add_class(Snapshot* snapshot, u64 symbol) noexcept nogil:
    cdef Class* cls = <Class*>expand(symbol)
    cdef Class* element = cls
    if is_new(&snapshot.classes, cls):
        while element.component:
            element = element.component
        observe(snapshot, PROBE_CLASS_FINGERPRINT, symbol, 0)
        note(snapshot, PROBE_INSTANCE_SIZE, symbol, 0, cls.shape.fast_size)
        note(
            snapshot, PROBE_DEPTH, symbol, 0,
            <u32>LIMIT_LEAF_DEPTH if element.access & ACC_FINAL else cls.depth,
        )
        if cls.component:
            note(snapshot, PROBE_ELEMENT_SHIFT, symbol, 0, cls.shape.element_shift)
            add_class(snapshot, observe(snapshot, PROBE_COMPONENT, symbol, 0))
        elif cls.access & ACC_FINAL:
            is_new(&snapshot.exact, cls)
    return cls


cdef u64 marks_of(const Snapshot* snapshot, const Method* method) noexcept nogil:
    if is_kept_out_of_line(snapshot.vm, method):
        return method.marks | MARK_DONT_INLINE
    return method.marks | (MARK_FORCE_INLINE if recorded_code(snapshot.trace, method) else 0)


cdef void add_method(Snapshot* snapshot, u64 symbol, bint is_called_often) noexcept nogil:
    cdef Method* method = <Method*>symbol
    cdef Buffer name = empty_buffer()
    if is_new(&snapshot.methods, method):
        observe(snapshot, PROBE_METHOD_FINGERPRINT, symbol, 0)
        observe(snapshot, PROBE_GETTER_FIELD, symbol, 0)
        if method.owner.loader.object == NULL and strcmp(method.name, "valueOf") == 0:
            add_class(snapshot, observe(snapshot, PROBE_OWNER, symbol, 0))
        if intrinsic_of(method) >= 0:
            note(snapshot, PROBE_INTRINSIC, symbol, 0, intrinsic_of(method))
        note(
            snapshot, PROBE_METHOD_TRAITS, symbol, 0,
            marks_of(snapshot, method) << LIMIT_MARKS_SHIFT | method.access,
        )
        buffer_text(&name, method.owner.name)
        buffer_text(&name, "::")
        buffer_text(&name, method.name)
        note_buffer(snapshot, PROBE_NAME, method, &name)
    if method == NULL or method.code == NULL or snapshot.steps > ALL_CALLEES:
        return
    cdef u32 count = source_of(method.code).count
    if total_count(<Method*>snapshot.bodies.items[0]) < snapshot.steps * COUNT_PER_STEP:
        is_called_often = False
    is_called_often |= marks_of(snapshot, method) & (MARK_FORCE_INLINE | MARK_LAMBDA_FORM)
    if count <= <u32>(LARGE_CALLEE if is_called_often else SMALL_CALLEE):
        if is_ready_to_compile(method) and is_new(&snapshot.bodies, method):
            snapshot.steps += count


cdef inline bint is_boot_class_in(const Class* cls, const char* package) noexcept nogil:
    return cls.loader.object == NULL and strncmp(cls.name, package, strlen(package)) == 0


cdef bint is_trusted(const Field* field) noexcept nogil:
    """Whether not even reflection changes it, once it is set."""
    cdef Class* owner = field.owner
    if field.marks & MARK_STABLE:
        return True
    if is_boot_class_in(owner, "java/lang/invoke/"):
        return field.access & ACC_FINAL and strcmp(owner.name, "java/lang/invoke/CallSite") != 0
    return field.access & ACC_FINAL and (
        owner.is_hidden or owner.file.is_record or is_boot_class_in(owner, "jdk/internal/reflect/")
        or is_boot_class_in(owner, "jdk/internal/foreign/layout/")
    )


cdef void add_reference(
    Snapshot* snapshot, Object* holder, u32 offset, int depth, bint is_stable
) noexcept nogil:
    cdef u64 held = observe(snapshot, PROBE_TRUSTED_REFERENCE, <u64>holder, offset)
    add_object(snapshot, held, depth + 1, is_stable)


cdef void add_fields(Snapshot* snapshot, Object* obj, int depth) noexcept nogil:
    cdef Class* cls = class_of(obj)
    cdef Field* field
    cdef int i
    while cls:
        for i in range(cls.field_count):
            field = &cls.fields[i]
            if field.access & ACC_STATIC or not is_trusted(field):
                continue
            if field.type == c'L':
                add_reference(snapshot, obj, field.offset, depth, field.marks & MARK_STABLE)
            else:
                observe_number(
                    snapshot, PROBE_TRUSTED_NUMBER, <u64>obj, field.offset, field.access & ACC_FINAL
                )
        cls = cls.superclass


cdef void add_object(Snapshot* snapshot, u64 symbol, int depth, bint is_stable) noexcept nogil:
    cdef Object* obj = <Object*>symbol
    cdef int i
    if snapshot.objects.count > MAX_OBJECTS or not is_new(&snapshot.objects, obj):
        return
    cdef Class* cls = add_class(snapshot, observe(snapshot, PROBE_CLASS_OF, symbol, 0))
    is_new(&snapshot.exact, cls)
    add_method(snapshot, observe(snapshot, PROBE_ENTRY_POINT, symbol, 0), True)
    if cls.component:
        if cls.shape.kind == SHAPE_REFERENCE_ARRAY and is_stable:
            if array_length(obj) <= MAX_STABLE_LENGTH and depth < MAX_OBJECT_DEPTH:
                observe(snapshot, PROBE_LENGTH, symbol, 0)
                for i in range(array_length(obj)):
                    add_reference(snapshot, obj, ARRAY_DATA + i * sizeof(u32), depth, True)
                return
        observe_number(snapshot, PROBE_LENGTH, symbol, 0, True)
    elif depth < MAX_OBJECT_DEPTH and not (
        cls == snapshot.vm.known.string_class or cls == snapshot.vm.known.class_class
        or is_boot_instance(obj, "java/lang/invoke/MethodType")
        or is_boot_instance(obj, "java/lang/invoke/LambdaForm")
    ):
        add_fields(snapshot, obj, depth)


cdef inline char slot_type(const char* descriptor) noexcept nogil:
    cdef char code = type_code(descriptor)
    return c'I' if code in b"ZBCS" else code


cdef void add_receivers(
    Snapshot* snapshot, Method* method, u32 index, const Instruction* pc, bint is_often
) noexcept nogil:
    cdef const Method* root = <Method*>snapshot.bodies.items[0]
    cdef ReceiverRanking ranking = rank_receivers(snapshot.vm, pc, root.code)
    cdef u64 rank, argument, receiver
    if ranking.total < ENOUGH_SAMPLES:
        ranking = rank_receivers(snapshot.vm, pc, method.code)
    for rank in range(ranking.length):
        argument, receiver = rank << LIMIT_STEP_BITS | index, ranking.classes[rank]
        if ranking.total >= ENOUGH_SAMPLES:
            note(
                snapshot, PROBE_PROFILE_SHARE, <u64>method, argument,
                <u64>PERCENT * ranking.samples[rank] // ranking.total,
            )
        elif pc.op == OP_call_megamorphic:
            return
        note(snapshot, PROBE_PROFILE, <u64>method, argument, receiver)
        add_class(snapshot, receiver)
        add_method(
            snapshot, observe(snapshot, PROBE_TARGET, <u64>linked_method(pc), receiver), is_often
        )


cdef void add_call(Snapshot* snapshot, Method* method, u32 index, Instruction* pc) noexcept nogil:
    cdef u64 symbol = <u64>method
    cdef const Step* step = &source_of(method.code).steps[index]
    cdef u32 calls = call_count(snapshot.vm, pc)[0] + recalled_calls(snapshot.vm, pc)[0]
    cdef bint is_often = calls or total_count(method) < LIMIT_SAMPLED_COUNT
    cdef u64 callee = observe(snapshot, PROBE_CALLEE, symbol, index)
    cdef Method* resolved = <Method*>callee
    cdef int op = pc.op
    note(snapshot, PROBE_CALL_COUNT, symbol, index, calls)
    add_method(snapshot, callee, is_often)
    if op == OP_call_linked or op == OP_call_linked_receiver:
        add_object(snapshot, observe(snapshot, PROBE_APPENDIX, symbol, index), 0, False)
    elif op == OP_call_profiled or op == OP_call_megamorphic:
        is_new(&snapshot.virtuals, resolved)
        add_receivers(snapshot, method, index, pc, is_often)
    elif resolved and bytecode_of(method, step) == BC_INVOKEVIRTUAL and not (
        resolved.access & (ACC_PRIVATE | ACC_FINAL) or resolved.owner.access & ACC_FINAL
    ):
        note(snapshot, PROBE_IS_VIRTUAL, symbol, index, True)
        is_new(&snapshot.virtuals, resolved)
        if resolved.overridden:  # and the call has not run since
            op = OP_call_megamorphic
    note(snapshot, PROBE_CALL_OPERATION, symbol, index, op)


cdef void add_static(Snapshot* snapshot, Method* method, u32 index, char gives) noexcept nogil:
    cdef u64 symbol = <u64>method
    cdef bint is_stable = field_of_step(method, index).marks & MARK_STABLE
    observe(snapshot, PROBE_OPERAND, symbol, index)
    if gives == c'L':
        add_object(snapshot, observe(snapshot, PROBE_STATIC_VALUE, symbol, index), 0, is_stable)
    elif gives:
        observe_number(snapshot, PROBE_STATIC_VALUE, symbol, index, True)


cdef void add_step(Snapshot* snapshot, Method* method, u32 index, Instruction* pc) noexcept nogil:
    cdef u64 symbol = <u64>method, operand
    cdef int op = source_of(method.code).steps[index].op
    cdef int link = OPERATIONS[op].link
    if link == LINK_METHOD:
        add_call(snapshot, method, index, pc)
    elif link == LINK_FIELD or link == LINK_STATIC:
        observe(snapshot, PROBE_FIELD, symbol, index)
        if link == LINK_STATIC:
            add_static(snapshot, method, index, OPERATIONS[op].gives)
    elif link != LINK_NONE:
        operand = observe(snapshot, PROBE_OPERAND, symbol, index)
        if link == LINK_NEW:
            is_new(&snapshot.exact, add_class(snapshot, operand))
        elif link != LINK_CONSTANT:
            add_class(snapshot, operand)
        elif OPERATIONS[op].gives == c'L':
            add_object(snapshot, operand, 0, False)


cdef bint names_error(const char* name) noexcept nogil:
    return not (
        strcmp(name, "java/lang/Throwable") and strcmp(name, "java/lang/Error")
        and strcmp(name, "java/lang/VirtualMachineError")
        and strcmp(name, "java/lang/OutOfMemoryError")
    )


cdef void add_handlers(
    Snapshot* snapshot, Method* method, const RegisterCode* source
) noexcept nogil:
    cdef Buffer names = empty_buffer()
    cdef const char* name
    cdef u32 i, catch_type
    for i in range(source.handler_count):
        add_class(snapshot, observe(snapshot, PROBE_CATCH_CLASS, <u64>method, i))
        catch_type = handlers_of(source)[i].catch_type
        if catch_type:
            name = class_name_at(method.owner.file, catch_type)
            buffer_text(&names, name)
            if names_error(name):
                note(snapshot, PROBE_CATCHES_ERRORS, <u64>method, i, True)
        buffer_u8(&names, 0)
    note_buffer(snapshot, PROBE_CATCH_TYPES, method, &names)


cdef void add_body(Snapshot* snapshot, Method* method) noexcept nogil:
    cdef const RegisterCode* source = source_of(method.code)
    cdef u64 symbol = <u64>method
    cdef Buffer breadths = empty_buffer()
    cdef Code* recorded = recorded_code(snapshot.trace, method)
    cdef Instruction* pc
    cdef const char* descriptor
    cdef u32 i
    note(snapshot, PROBE_INVOCATIONS, symbol, 0, total_invocations(method))
    note(snapshot, PROBE_BACK_EDGES, symbol, 0, total_back_edges(method))
    note_text(snapshot, PROBE_REGISTER_CODE, method, source, source.size)
    for i in range(source.count):
        pc = narrowest_instruction(method, recorded, i)
        # Other threads go on linking, so each breadth is taken before what it vouches for.
        buffer_u8(&breadths, breadth_of(pc) if is_settled(pc) else 0)
        if breadths.data[i]:
            add_step(snapshot, method, i, pc)
        if OPERATIONS[source.steps[i].op].link == LINK_METHOD:
            descriptor = member_descriptor_at(method.owner.file, source.steps[i].k)
            note(snapshot, PROBE_RESULT_TYPE, symbol, i, slot_type(result_type(descriptor)))
    note_buffer(snapshot, PROBE_BREADTHS, method, &breadths)
    if source.handler_count:
        add_handlers(snapshot, method, source)


cdef void add_targets(Snapshot* snapshot, u32 old_virtuals, u32 old_classes) noexcept nogil:
    """What each dispatched method selects for each exact class, unless both are old."""
    cdef Method* resolved
    cdef u64 target
    cdef u32 i, j, receiver
    for i in range(snapshot.virtuals.count):
        resolved = <Method*>snapshot.virtuals.items[i]
        for j in range(old_classes if i < old_virtuals else 0, snapshot.exact.count):
            receiver = (<Class*>snapshot.exact.items[j]).id
            if known_target(resolved, receiver):
                target = observe(snapshot, PROBE_TARGET, <u64>resolved, receiver)
                add_method(snapshot, target, dispatch_lookup(resolved, receiver) != NULL)


cdef void add_subtypes(Snapshot* snapshot) noexcept nogil:
    cdef Class** classes = <Class**>snapshot.classes.items
    cdef u32 i, j
    for i in range(snapshot.classes.count):
        for j in range(snapshot.classes.count):
            if i != j and is_subtype(classes[i], classes[j]):
                note(snapshot, PROBE_SUBTYPE, classes[i].id, classes[j].id, True)


cdef public void write_options(VM* vm, Buffer* out) noexcept nogil:
    cdef int i = 0
    while COMPILER_FLAGS[i]:
        buffer_text(out, COMPILER_FLAGS[i])
        buffer_u8(out, c'=')
        buffer_text(out, flag_text(vm, COMPILER_FLAGS[i]))
        buffer_u8(out, c'\n')
        i += 1


cdef void add_root(Snapshot* snapshot, Method* root) noexcept nogil:
    cdef Class* string = snapshot.vm.known.string_class
    cdef Vector* failures = &history_of(root).failures
    cdef Buffer types = empty_buffer(), options = empty_buffer()
    cdef const char* cursor = root.descriptor + 1
    cdef u32 i
    vector_append(&snapshot.bodies, root)
    add_method(snapshot, <u64>root, True)
    buffer_append(&types, <const char*>"L", not root.access & ACC_STATIC)
    while cursor[0] != c')':
        buffer_u8(&types, slot_type(cursor))
        cursor = skip_type(cursor)
    note_buffer(snapshot, PROBE_PARAMETER_TYPES, root, &types)
    note(snapshot, PROBE_IS_PRINTED, <u64>root, 0, is_printed(snapshot.vm, root))
    add_class(snapshot, observe(snapshot, PROBE_BOOLEAN_ARRAY, <u64>root, 0))
    write_options(snapshot.vm, &options)
    note_buffer(snapshot, PROBE_OPTIONS, root, &options)
    for i in range(failures.count):
        note(snapshot, PROBE_FAILURE, <u64>root, i, <u64>failures.items[i])
    for i in range(2):
        note(snapshot, PROBE_STRING_FIELD, <u64>root, i, place_of_field(field_at_offset(
            string, snapshot.vm.known.string_coder if i else snapshot.vm.known.string_value
        )))


cdef public bint is_ready_to_compile(const Method* method) noexcept nogil:
    cdef const Instruction* instructions = method.code.instructions
    cdef u32 i
    for i in range(source_of(method.code).count):
        if instructions[i].state != UNLINKED and not is_settled(&instructions[i]):
            return False
    return True


cdef public void write_request(VM* vm, Buffer* out, Method* root, u32 osr_step) noexcept nogil:
    cdef RequestHeader header = RequestHeader(<u64>root, osr_step, tiering_of(vm).level, 0)
    cdef Snapshot snapshot
    cdef u32 done = 0, virtuals = 0, classes = 0
    recall_profiles(vm)
    buffer_append(out, &header, sizeof(header))
    cdef u32 start = out.length
    memset(&snapshot, 0, sizeof(snapshot))
    snapshot.vm = vm
    snapshot.out = out
    snapshot.trace = find_trace(root, osr_step)
    add_root(&snapshot, root)
    while done < snapshot.bodies.count:
        add_body(&snapshot, <Method*>snapshot.bodies.items[done])
        done += 1
        add_targets(&snapshot, virtuals, classes)
        virtuals, classes = snapshot.virtuals.count, snapshot.exact.count
    add_subtypes(&snapshot)
    (<RequestHeader*>(out.data + start) - 1).size = out.length - start
    vector_release(&snapshot.methods)
    vector_release(&snapshot.bodies)
    vector_release(&snapshot.classes)
    vector_release(&snapshot.objects)
    vector_release(&snapshot.exact)
    vector_release(&snapshot.virtuals)
