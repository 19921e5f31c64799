"""Checks each method: the shape of its code and tables, then its instructions in order."""

from libc.setjmp cimport setjmp
from libc.stdlib cimport free
from libc.string cimport memset, strcmp, strlen

from bytecodes cimport (
    BC_LOOKUPSWITCH, BC_RET, BC_TABLESWITCH, BC_WIDE, BYTECODE_COUNT, instruction_length,
    switch_operands,
)

from pyjvm.classfile.attributes cimport LOCAL_VARIABLE_TABLE
from pyjvm.classfile.debug_tables cimport (
    Entries, LocalVariable, entries_of, next_entry, read_variable,
)
from pyjvm.classfile.format cimport (
    ACC_STATIC, HandlerInfo, MethodInfo, file_at, method_info_at, text_at,
)
from pyjvm.classfile.verifier.failures cimport (
    describe_type, fail_code, fail_instruction, fail_table,
)
from pyjvm.classfile.verifier.flow cimport check_handlers, enter_map_frame
from pyjvm.classfile.verifier.frames cimport write_local
from pyjvm.classfile.verifier.instructions cimport check_instruction, has_variable_operand
from pyjvm.classfile.verifier.stack_maps cimport decode_stack_map, stack_map_space
from pyjvm.classfile.verifier.state cimport (
    THROWABLE, UNINITIALIZED_THIS, MapFrame, Place, Signature, Type, TypeFrame, Verifier,
    verifier_allocate, verifier_text,
)
from pyjvm.classfile.verifier.types cimport class_type, is_assignable, method_signature, named_type
from pyjvm.classfile.versions cimport JAVA_6
from pyjvm.system.containers cimport table_release, vector_release
from pyjvm.system.memory cimport allocate, reallocate
from pyjvm.system.types cimport i64, u8, u32


cdef Type* place_frame(const MethodInfo* method, TypeFrame* frame, Type* slots) noexcept nogil:
    """Gives what follows the frame's slots."""
    memset(frame, 0, sizeof(TypeFrame))
    frame.locals = slots
    frame.stack = slots + method.max_locals
    return frame.stack + method.max_stack


cdef void start_method(Verifier* verifier, const MethodInfo* method) noexcept nogil:
    """The stack map's space starts method_memory."""
    cdef size_t map_size = stack_map_space(method), places_size = method.code.length * sizeof(Place)
    cdef size_t words = 2 * (method.max_locals + method.max_stack) + method.handler_count
    free(verifier.method_memory)
    verifier.method_memory = allocate(map_size + places_size + words * sizeof(u32))
    verifier.method = method
    verifier.code = file_at(verifier.file, method.code.offset)
    verifier.places = <Place*>(<char*>verifier.method_memory + map_size)
    cdef Type* slots = <Type*>(verifier.places + method.code.length)
    slots = place_frame(method, &verifier.frame, slots)
    verifier.handler_versions = place_frame(method, &verifier.mapped, slots)
    verifier.version = 1
    verifier.has_frame = False


cdef void receive_arguments(Verifier* verifier) noexcept nogil:
    cdef const Signature* signature = method_signature(verifier, verifier.method.descriptor)
    cdef TypeFrame* frame = &verifier.frame
    cdef u32 i
    if not verifier.method.access & ACC_STATIC:
        frame.is_this_uninitialized = verifier.file.super_class != 0 and (
            strcmp(text_at(verifier.file, verifier.method.name), "<init>") == 0
        )
        write_local(
            verifier, 0, UNINITIALIZED_THIS if frame.is_this_uninitialized else verifier.own_type
        )
    for i in range(signature.count):
        write_local(verifier, frame.local_count, signature.parameters[i])
    verifier.result = signature.result


cdef i64 checked_length(const u8* code, u32 bci, u32 code_length) noexcept nogil:
    """0 if the instruction is unknown, or does not fit."""
    cdef u8 bytecode = code[bci]
    cdef i64 length, fixed_end = bci + 1 + (bytecode == BC_WIDE)
    if bytecode == BC_TABLESWITCH or bytecode == BC_LOOKUPSWITCH:
        fixed_end = switch_operands(code, bci) - code + (12 if bytecode == BC_TABLESWITCH else 8)
    if bytecode >= BYTECODE_COUNT or fixed_end > code_length:
        return 0
    if bytecode == BC_WIDE and not (has_variable_operand(code[bci + 1]) or code[bci + 1] == BC_RET):
        return 0
    length = instruction_length(code, bci)
    return length if fixed_end <= bci + length <= code_length else 0


cdef void find_instructions(Verifier* verifier) noexcept nogil:
    cdef u32 length, end = verifier.method.code.length
    verifier.bci = 0
    while verifier.bci < end:
        length = checked_length(verifier.code, verifier.bci, end)
        if length == 0:
            fail_instruction(verifier, "Bad instruction")
        verifier.places[verifier.bci].starts_instruction = True
        verifier.bci += length
    verifier.bci = 0


cdef inline bint is_boundary(const Verifier* verifier, u32 bci) noexcept nogil:
    return bci == verifier.method.code.length or verifier.places[bci].starts_instruction


cdef void check_handler_entry(Verifier* verifier, const HandlerInfo* handler) noexcept nogil:
    if not is_boundary(verifier, handler.start):
        fail_table(verifier, "Illegal exception table start_pc %d", handler.start)
    if not is_boundary(verifier, handler.end):
        fail_table(verifier, "Illegal exception table end_pc %d", handler.end)
    if not is_boundary(verifier, handler.target):
        fail_table(verifier, "Illegal exception table handler_pc %d", handler.target)
    cdef Type caught = class_type(verifier, handler.catch_type) if handler.catch_type else THROWABLE
    if not is_assignable(verifier, caught, THROWABLE):
        verifier.bci = handler.target
        fail_code(
            verifier,
            verifier_text(
                verifier, "Type %s (constant pool %u) is not assignable to 'java/lang/Throwable'",
                describe_type(verifier, caught), handler.catch_type,
            ),
            "Catch type is not a subclass of Throwable in exception handler %d", handler.target,
        )


cdef void check_tables(Verifier* verifier) noexcept nogil:
    cdef const MethodInfo* method = verifier.method
    cdef Entries entries = entries_of(verifier.file, method, LOCAL_VARIABLE_TABLE)
    cdef LocalVariable variable
    cdef u32 i
    for i in range(method.handler_count):
        check_handler_entry(verifier, <HandlerInfo*>file_at(verifier.file, method.handlers) + i)
    while next_entry(&entries):
        variable = read_variable(entries.entry)
        if not is_boundary(verifier, variable.start):
            fail_table(verifier, "Illegal local variable table start_pc %d", variable.start)
        if not is_boundary(verifier, variable.start + variable.length):
            fail_table(verifier, "Illegal local variable table length %d", variable.length)


cdef void check_instructions(Verifier* verifier) noexcept nogil:
    cdef const MapFrame* frame
    cdef bint is_reached = True
    while verifier.bci < verifier.method.code.length:
        frame = verifier.places[verifier.bci].frame
        verifier.has_frame = is_reached
        verifier.starting_depth = verifier.frame.depth
        if frame:
            enter_map_frame(verifier, frame, is_reached)
            verifier.has_frame = True
            verifier.starting_depth = verifier.frame.depth
        elif not is_reached:
            fail_code(
                verifier, "Expected stackmap frame at this location.", "Expecting a stack map frame"
            )
        if verifier.method.handler_count:
            check_handlers(verifier, False)
        is_reached = check_instruction(verifier)
        verifier.bci += instruction_length(verifier.code, verifier.bci)
    if is_reached:
        fail_instruction(verifier, "Control flow falls through code end")


cdef void start_class(Verifier* verifier) noexcept nogil:
    cdef const ClassFile* file = verifier.file
    cdef const char* own_name = verifier.hierarchy.own_name
    verifier.spelling = <char*>reallocate(NULL, file.bytes.length + strlen(own_name))
    verifier.constant_types = <Type*>verifier_allocate(verifier, file.constant_count * sizeof(Type))
    verifier.signatures = <Signature**>verifier_allocate(
        verifier, file.constant_count * sizeof(Signature*)
    )
    named_type(verifier, "java/lang/Object")  # in the order of OBJECT and THROWABLE
    named_type(verifier, "java/lang/Throwable")
    verifier.own_type = named_type(verifier, own_name)
    verifier.constant_types[file.this_class] = verifier.own_type


cdef bint try_checking(Verifier* verifier) noexcept nogil:
    cdef u32 i
    if setjmp(verifier.escape):
        return False
    for i in range(verifier.file.method_count):
        if method_info_at(verifier.file, i).code.offset:
            start_method(verifier, method_info_at(verifier.file, i))
            receive_arguments(verifier)
            find_instructions(verifier)
            check_tables(verifier)
            decode_stack_map(verifier, verifier.method_memory)
            check_instructions(verifier)
    return True


cdef void release(Verifier* verifier) noexcept nogil:
    cdef u32 i
    for i in range(verifier.owned.count):
        free(verifier.owned.items[i])
    vector_release(&verifier.owned)
    vector_release(&verifier.names)
    table_release(&verifier.types)
    free(verifier.spelling)
    free(verifier.method_memory)


cdef public bint check_types(
    const ClassFile* file, Hierarchy* hierarchy, Verdict* verdict
) noexcept nogil:
    cdef Verifier verifier
    memset(&verifier, 0, sizeof(verifier))
    memset(verdict, 0, sizeof(Verdict))
    verdict.may_infer = file.major == JAVA_6
    verifier.file = file
    verifier.hierarchy = hierarchy
    verifier.verdict = verdict
    start_class(&verifier)
    cdef bint is_safe = try_checking(&verifier)
    release(&verifier)
    return is_safe
