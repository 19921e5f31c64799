"""Questions about the live VM. Each is asked of what the interpreter has already linked, so
cached code resolves nothing itself and gets past no access check."""

from libc.string cimport memchr, memcpy, strcmp

from bytecodes cimport BC_PUTSTATIC, instruction_length
from operation_table cimport (
    LINK_CONSTANT, LINK_STATIC, OPERATIONS, OP_call_megamorphic, OP_call_profiled,
)
from tiering_protocol cimport (
    BREADTH_MANY_RECEIVERS, BREADTH_REACHED, BREADTH_UNREACHED, FIELD_TRAIT_FINAL,
    FIELD_TRAIT_VOLATILE, LIMIT_GUESS, LIMIT_NAME_SHIFT, LIMIT_STEP_BITS, LIMIT_TRAIT_SHIFT,
    LIMIT_TRUSTED_BIT, PROBE_APPENDIX, PROBE_BOOLEAN_ARRAY, PROBE_BREADTH, PROBE_CALLEE,
    PROBE_CATCH_CLASS, PROBE_CLASS_FINGERPRINT, PROBE_CLASS_OF, PROBE_COMPONENT, PROBE_FIELD,
    PROBE_GETTER_FIELD, PROBE_LENGTH, PROBE_METHOD_FINGERPRINT, PROBE_OPERAND, PROBE_OWNER,
    PROBE_RECEIVER, PROBE_STATIC_VALUE, PROBE_SUBTYPE, PROBE_TARGET, PROBE_TRUSTED_NUMBER,
    PROBE_TRUSTED_REFERENCE,
)

from pyjvm.cache.store cimport extend_key
from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_FINAL, ACC_INTERFACE, ACC_STATIC, file_at, member_name_at, read_u16,
)
from pyjvm.heap.layout cimport array_length, compress, expand, field_address, load_reference
from pyjvm.interpreter.call_sites cimport acts_as_volatile
from pyjvm.interpreter.entries cimport source_of
from pyjvm.interpreter.linker cimport linked_method
from pyjvm.interpreter.register_code cimport handlers_of
from pyjvm.runtime.members cimport field_named
from pyjvm.runtime.model cimport (
    BARRIER, CLASS_INITIALIZED, LINKED, UNLINKED, CallProfile, DispatchTable, LinkedCall, class_of,
    dispatch_lookup, hidden_word, is_subtype,
)
from pyjvm.system.atomics cimport load_acquire, load_pointer
from pyjvm.system.types cimport i8, i16, i32, i64, u8, u16

cdef enum:
    FIRST_STRICT_VERSION = 53  # before it, any method of a class could set its final fields
    MARK_KNOWN_CONSTANT = 0x8000  # in Field.marks, above those that class files have
    BOOLEAN_TYPE = 4  # as the operand of newarray
    IS_CALLABLE = 0x30000  # in MemberName.flags: a method or a constructor


cdef public u64 class_fingerprint(Class* cls) noexcept nogil:
    """The same for classes that behave alike, given that their constants link alike."""
    cdef u64 traits[6]
    cdef u64 key = <u64>cls.tiering
    if key:
        return key
    traits[0] = class_fingerprint(cls.superclass) if cls.superclass else 0
    traits[1] = class_fingerprint(cls.component) if cls.component else 0
    traits[2] = cls.primitive
    traits[3] = cls.shape.size
    traits[4] = cls.has_finalizer << 2 | cls.needs_verification << 1 | (cls.loader.object == NULL)
    traits[5] = cls.depth
    key = extend_key(0, traits, sizeof(traits))
    if cls.file:
        key = extend_key(key, cls.file.digest, sizeof(cls.file.digest))
    cls.tiering = <void*>key
    return key


cdef public u64 method_fingerprint(Method* method) noexcept nogil:
    cdef u64 index = method - method.owner.methods
    return extend_key(class_fingerprint(method.owner), &index, sizeof(index))


cdef public int breadth_of(const Instruction* pc) noexcept nogil:
    if load_acquire(&pc.state) == UNLINKED:
        return BREADTH_UNREACHED
    cdef int op = load_acquire(&pc.op)
    if op == OP_call_profiled:
        return BREADTH_REACHED + (
            ((<CallProfile*>pc.k).classes[0] != 0) + ((<CallProfile*>pc.k).classes[1] != 0)
        )
    return BREADTH_MANY_RECEIVERS if op == OP_call_megamorphic else BREADTH_REACHED


cdef public bint is_settled(const Instruction* pc) noexcept nogil:
    cdef int state = load_acquire(&pc.state)
    return state == LINKED or state == BARRIER and (<Class*>expand(pc.b)).state == CLASS_INITIALIZED


cdef public Field* field_of_step(Method* method, u32 index) noexcept nogil:
    return <Field*>method.owner.resolved[source_of(method.code).steps[index].k]


cdef public Field* field_at_offset(Class* cls, u32 offset) noexcept nogil:
    cdef int i
    while cls:
        for i in range(cls.field_count):
            if cls.fields[i].offset == offset and not cls.fields[i].access & ACC_STATIC:
                return &cls.fields[i]
        cls = cls.superclass
    return NULL


cdef public u64 place_of_field(const Field* field) noexcept nogil:
    cdef Class* owner = field.owner
    cdef u64 name = <u16>(field.key ^ class_fingerprint(owner)) >> 1
    cdef u64 is_trusted = field.access & ACC_FINAL != 0 and (
        owner.is_hidden or owner.file.is_record or strcmp(owner.name, "java/lang/String") == 0
    )
    return is_trusted << LIMIT_TRUSTED_BIT | name << LIMIT_NAME_SHIFT | field.offset


cdef public bint is_boot_instance(const Object* obj, const char* class_name) noexcept nogil:
    cdef Class* cls = class_of(obj)
    while cls and (cls.loader.object or strcmp(cls.name, class_name)):
        cls = cls.superclass
    return cls != NULL


cdef u64 value_at(const void* place, char type) noexcept nogil:
    cdef u64 bits = 0
    if type == c'L':
        return <u64>expand((<const u32*>place)[0])
    if type == c'Z' or type == c'B':
        return <i64>(<const i8*>place)[0]
    if type == c'C' or type == c'S':
        return <i64>(<const u16*>place)[0] if type == c'C' else <i64>(<const i16*>place)[0]
    if type == c'I' or type == c'F':
        return <i64>(<const i32*>place)[0]
    memcpy(&bits, place, sizeof(bits))
    return bits


cdef bint sets_static(const Method* method, const char* name) noexcept nogil:
    cdef const u8* code = file_at(method.owner.file, method.info.code.offset)
    cdef u32 bci = 0 if memchr(code, BC_PUTSTATIC, method.info.code.length) else <u32>-1
    while bci < method.info.code.length:
        if code[bci] == BC_PUTSTATIC and strcmp(method.name, "<clinit>"):
            if strcmp(member_name_at(method.owner.file, read_u16(code + bci + 1)), name) == 0:
                return True
        bci += instruction_length(code, bci)
    return False


cdef bint stays_as_it_is(const Field* field) noexcept nogil:
    """Of a static final field, once its class is initialised."""
    cdef Class* owner = field.owner
    cdef int i
    # JLS 17.5.4: System.in, out and err are final, but change.
    if strcmp(owner.name, "java/lang/System") == 0:
        return False
    # Its order of iteration is chosen at random, which would make code a miss in every other run.
    if strcmp(owner.name, "java/util/ImmutableCollections") == 0:
        return field.type == c'L'
    for i in range(owner.method_count if owner.file.major < FIRST_STRICT_VERSION else 0):
        if sets_static(&owner.methods[i], field.name):
            return False
    return True


cdef bint is_constant(Field* field) noexcept nogil:
    if field.owner.state != CLASS_INITIALIZED or not field.access & ACC_FINAL:
        return False
    if not field.marks & MARK_KNOWN_CONSTANT and stays_as_it_is(field):
        field.marks |= MARK_KNOWN_CONSTANT
    return field.marks & MARK_KNOWN_CONSTANT


cdef u32 find_receiver(const Instruction* pc, u64 fingerprint) noexcept nogil:
    """The id of a class that the call has seen, or 0. The fingerprint is over a step."""
    cdef int breadth = breadth_of(pc)
    cdef const DispatchTable* table = NULL
    cdef u32 count = 2 if breadth > BREADTH_REACHED else 0, i, candidate
    # Compiled code makes most calls of a site with many receivers, and leaves no profile there.
    if breadth == BREADTH_MANY_RECEIVERS or fingerprint & <u64>LIMIT_GUESS:
        table = <DispatchTable*>load_pointer(&linked_method(pc).dispatch)
        count = table.mask + 1
    for i in range(count):
        candidate = <u32>table.entries[i] if table else (<CallProfile*>pc.k).classes[i]
        if candidate and (
            class_fingerprint(<Class*>expand(candidate)) << LIMIT_STEP_BITS
            == fingerprint >> LIMIT_STEP_BITS << LIMIT_STEP_BITS
        ):
            return candidate
    return 0


cdef bint ask_step(int probe, Method* method, u64 argument, u64* answer) noexcept nogil:
    cdef u32 index = argument & <u64>LIMIT_GUESS - 1
    cdef const Instruction* pc = &method.code.instructions[index]
    cdef int link = OPERATIONS[source_of(method.code).steps[index].op].link
    cdef Field* field
    if not is_settled(pc):
        return False
    if probe == PROBE_OPERAND:
        answer[0] = pc.k if link == LINK_CONSTANT or link == LINK_STATIC else compress(<void*>pc.k)
    elif probe == PROBE_CALLEE:
        answer[0] = <u64>linked_method(pc)
    elif probe == PROBE_APPENDIX:
        answer[0] = <u64>(<LinkedCall*>pc.k).appendix
    elif probe == PROBE_RECEIVER:
        answer[0] = find_receiver(pc, argument)
    elif probe == PROBE_FIELD:
        field = field_of_step(method, index)
        answer[0] = place_of_field(field) | <u64>(
            (FIELD_TRAIT_VOLATILE if acts_as_volatile(field) else 0)
            + (FIELD_TRAIT_FINAL if field.access & ACC_FINAL else 0)
        ) << LIMIT_TRAIT_SHIFT
    elif probe == PROBE_STATIC_VALUE:
        field = field_of_step(method, index)
        # Any other would be left on the compiler's stack, and kept alive for as long as it waits.
        if not is_constant(field):
            return False
        answer[0] = value_at(<void*>pc.k, field.type)
    return True


cdef u64 catch_class(Method* method, u32 handler) noexcept nogil:
    cdef u32 index = handlers_of(source_of(method.code))[handler].catch_type
    return compress(load_pointer(&method.owner.resolved[index])) if index else 0


cdef public Method* known_target(Method* resolved, u32 receiver) noexcept nogil:
    cdef Method* target = dispatch_lookup(resolved, receiver)
    if target or load_acquire(&resolved.overridden) or resolved.access & ACC_ABSTRACT:
        return target
    cdef bint inherits = is_subtype(<Class*>expand(receiver), resolved.owner)
    return resolved if inherits and not resolved.owner.access & ACC_INTERFACE else NULL


cdef bint ask_method(int probe, Method* method, u64 argument, u64* answer) noexcept nogil:
    cdef bint has_code = load_pointer(&method.code) != NULL
    if probe == PROBE_METHOD_FINGERPRINT:
        answer[0] = method_fingerprint(method)
    elif probe == PROBE_OWNER:
        answer[0] = method.owner.id
    elif probe == PROBE_TARGET:
        answer[0] = <u64>known_target(method, argument)
    elif probe == PROBE_GETTER_FIELD:
        if method.getter_offset == 0:
            return False
        answer[0] = place_of_field(field_at_offset(method.owner, method.getter_offset))
    elif probe == PROBE_BREADTH:
        answer[0] = breadth_of(&method.code.instructions[argument]) if has_code else 0
    elif not has_code:
        return False
    elif probe == PROBE_CATCH_CLASS:
        answer[0] = catch_class(method, argument)
    else:
        return ask_step(probe, method, argument, answer)
    return True


cdef u64 entry_point(VM* vm, Object* obj) noexcept nogil:
    if vm.known.form_entry and is_boot_instance(obj, "java/lang/invoke/MethodHandle"):
        obj = load_reference(load_reference(obj, vm.known.handle_form), vm.known.form_entry)
    if obj == NULL or not is_boot_instance(obj, "java/lang/invoke/MemberName"):
        return 0
    return <u64>hidden_word(obj) if (<i32*>field_named(obj, "flags"))[0] & IS_CALLABLE else 0


cdef public bint ask_probe(
    VM* vm, int probe, u64 subject, u64 argument, u64* answer
) noexcept nogil:
    cdef Class* cls = <Class*>expand(<u32>subject)
    cdef Object* obj = <Object*>subject
    if probe == PROBE_BOOLEAN_ARRAY:
        answer[0] = vm.known.primitive_arrays[<int>BOOLEAN_TYPE].id
    elif probe <= PROBE_TARGET:
        return ask_method(probe, <Method*>subject, argument, answer)
    elif probe == PROBE_CLASS_FINGERPRINT:
        answer[0] = class_fingerprint(cls)
    elif probe == PROBE_SUBTYPE:
        answer[0] = is_subtype(cls, <Class*>expand(<u32>argument))
    elif probe == PROBE_COMPONENT:
        answer[0] = compress(cls.component)
    elif probe == PROBE_CLASS_OF:
        answer[0] = obj.class_id
    elif probe == PROBE_LENGTH:
        answer[0] = array_length(obj)
        return class_of(obj).component != NULL
    elif probe == PROBE_TRUSTED_REFERENCE:
        answer[0] = <u64>load_reference(obj, argument)
    elif probe == PROBE_TRUSTED_NUMBER:
        answer[0] = value_at(
            field_address(obj, argument), field_at_offset(class_of(obj), argument).type
        )
    else:
        answer[0] = entry_point(vm, obj)
    return True
