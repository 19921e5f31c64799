"""The tool itself decodes these, and runs the compiler on the requests."""

from libc.stdlib cimport free

from operation_table cimport KIND_CALL, OPERATIONS

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_NATIVE, CONSTANT_DOUBLE, CONSTANT_INTEGER, CONSTANT_UTF8, ClassFile, Constant,
    constant_at, file_at, number_bits, text_at,
)
from pyjvm.heap.layout cimport Object
from pyjvm.interpreter.entries cimport code_of, source_of
from pyjvm.interpreter.linker cimport link_instruction, linked_method
from pyjvm.jdk.boot.lifecycle cimport describe_exception
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport find_class, loader_of
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.model cimport (
    CLASS_INITIALIZED, CLASS_LINKED, UNLINKED, Class, Code, Instruction, Method,
)
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.buffer cimport Buffer, empty_buffer
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.types cimport i64, u32, u64
from pyjvm.template.stitcher cimport stitch, stub_address
from pyjvm.tiering.commands cimport is_printed
from pyjvm.tiering.journal cimport add_fields, begin_record, end_record
from pyjvm.tiering.policy cimport ensure_history
from pyjvm.tiering.prelinking cimport link_ahead
from pyjvm.tiering.requests cimport write_request

cdef enum:
    ASSUMED_CALLS = 1000  # enough to be worth inlining for, and too few to have sampled its calls


cdef inline bint has_bytecode(const Method* method) noexcept nogil:
    return method != NULL and not method.access & (ACC_ABSTRACT | ACC_NATIVE)


cdef void link_method(Thread* thread, Code* code) noexcept nogil:
    """What it calls gets code too, so that it can be inlined."""
    cdef Instruction* pc
    cdef Method* callee
    cdef u32 i
    code.invocations = max(code.invocations, <u64>ASSUMED_CALLS)
    for i in range(source_of(code).count):
        pc = &code.instructions[i]
        if pc.state == UNLINKED:
            link_instruction(thread, code, pc)
        if not take_pending(thread) and OPERATIONS[pc.op].kind == KIND_CALL:
            callee = linked_method(pc)
            if has_bytecode(callee) and callee.owner.state == CLASS_INITIALIZED:
                link_ahead(thread, code_of(thread.vm, callee))


cdef void write_failure(Thread* thread) noexcept nogil:
    cdef Vector lines = Vector(NULL, 0, 0)
    cdef u32 i
    describe_exception(thread.vm, take_pending(thread), &lines)
    begin_record(thread.vm, "failure")
    for i in range(lines.count):
        add_fields(thread.vm, "s", lines.items[i])
        free(lines.items[i])
    end_record(thread.vm)
    vector_release(&lines)


cdef public void prepare_explanation(Thread* thread, const char* class_name) noexcept nogil:
    cdef Object* loader = call_static(
        thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"
    ).p
    cdef Class* cls = NULL
    cdef u32 i
    if not thread.pending:
        cls = find_class(thread, loader_of(thread, loader), class_name)
    if cls == NULL or not initialize_class(thread, cls):
        write_failure(thread)
        return
    for i in range(cls.method_count):
        if has_bytecode(&cls.methods[i]) and is_printed(thread.vm, &cls.methods[i]):
            link_method(thread, code_of(thread.vm, &cls.methods[i]))


cdef void write_constants(VM* vm, const ClassFile* file) noexcept nogil:
    cdef const Constant* constant
    cdef u64 bits
    cdef u32 i
    begin_record(vm, "constants")
    for i in range(file.constant_count):
        constant = constant_at(file, i)
        bits = 0
        if CONSTANT_INTEGER <= constant.tag <= CONSTANT_DOUBLE:
            bits = number_bits(file, constant)
        add_fields(
            vm, "nnnns", <i64>constant.tag, <i64>constant.first, <i64>constant.second,
            bits, text_at(file, i) if constant.tag == CONSTANT_UTF8 else NULL,
        )
    end_record(vm)


cdef void write_stubs(VM* vm, Code* code) noexcept nogil:
    cdef u64 start
    cdef u32 i
    begin_record(vm, "stubs")
    for i in range(source_of(code).count if stitch(vm, code) else 0):
        start = stub_address(code, i)
        add_fields(vm, "nb", start, start, stub_address(code, i + 1) - start)
    end_record(vm)


cdef void explain_method(VM* vm, Method* method) noexcept nogil:
    cdef Code* code = code_of(vm, method)
    cdef Buffer request = empty_buffer()
    ensure_history(vm, method)
    write_request(vm, &request, method, 0)
    write_constants(vm, method.owner.file)
    write_stubs(vm, code)
    begin_record(vm, "explained")
    add_fields(
        vm, "mbbb", method, file_at(method.owner.file, method.info.code.offset),
        <i64>method.info.code.length, code.source, <i64>source_of(code).size, request.data,
        <i64>request.length,
    )
    end_record(vm)
    free(request.data)


cdef void add_if_linked(Class* cls, void* classes) noexcept nogil:
    """Only a verified method can be translated."""
    if cls.file and cls.state >= CLASS_LINKED:
        vector_append(<Vector*>classes, cls)


cdef public void explain_methods(VM* vm) noexcept nogil:
    cdef Vector classes = Vector(NULL, 0, 0)
    cdef Class* cls
    cdef u32 i, j
    each_class(vm, add_if_linked, &classes)
    for i in range(classes.count):
        cls = <Class*>classes.items[i]
        for j in range(cls.method_count):
            if has_bytecode(&cls.methods[j]) and is_printed(vm, &cls.methods[j]):
                explain_method(vm, &cls.methods[j])
    vector_release(&classes)
