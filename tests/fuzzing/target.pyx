"""For libFuzzer: takes bytes as far towards register code as a VM would, and checks the result."""

from libc.stdlib cimport free
from libc.string cimport strlen

from operation_table cimport OPERATION_COUNT, OPERATIONS, OP_invoke, OP_loop, OperationInfo

from pyjvm.classfile.format cimport ClassFile, MethodInfo, Span, class_name_at, method_info_at
from pyjvm.classfile.operand_sources cimport release_operands, trace_operands
from pyjvm.classfile.parser cimport PARSE_PREVIEW, Rejection, line_number, parse_class
from pyjvm.classfile.verifier.interface cimport (
    ANSWER_FAILED, ANSWER_INTERFACE, ANSWER_NO, ANSWER_UNRELATED, ANSWER_YES, Answer, Hierarchy,
    Verdict, check_types,
)
from pyjvm.classfile.verifier.transcripts cimport Recorder, end_recording, replay, start_recording
from pyjvm.classfile.versions cimport JAVA_6
from pyjvm.interpreter.register_code cimport (
    MODE_CONSTANT, MODE_LEADER, RegisterCode, Step, handlers_of, translate,
)
from pyjvm.interpreter.successors cimport successor_count, successor_of
from pyjvm.system.memory cimport fatal
from pyjvm.system.types cimport i32, u8, u32

cdef extern from * nogil:
    """
    size_t LLVMFuzzerMutate(unsigned char *data, size_t size, size_t largest);
    """
    size_t LLVMFuzzerMutate(u8* data, size_t size, size_t largest)

cdef enum Part:
    WHOLE_FILE
    BYTECODE
    STACK_MAP
    PART_COUNT


cdef Answer is_superclass(
    Hierarchy* hierarchy, const char* target, const char* source
) noexcept nogil:
    """No classes are loaded. Nearly all is allowed, so that real code gets through."""
    if strlen(target) == 1:
        return ANSWER_FAILED if target[0] == c'?' else ANSWER_NO
    return ANSWER_YES if source else ANSWER_INTERFACE


cdef Answer is_protected(
    Hierarchy* hierarchy, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    if name[0] == c'?':
        return ANSWER_FAILED
    return ANSWER_YES if name[0] == c'c' and owner[0] == c'j' else ANSWER_UNRELATED


cdef void require(bint condition, const char* claim) noexcept nogil:
    if not condition:
        fatal("it is not true that %s", claim)


cdef bint is_verified(const ClassFile* file) noexcept nogil:
    cdef Hierarchy hierarchy
    cdef Recorder recorder
    cdef Verdict verdict
    hierarchy.own_name = class_name_at(file, file.this_class)
    hierarchy.is_superclass = is_superclass
    hierarchy.is_protected = is_protected
    start_recording(&recorder, &hierarchy)
    cdef bint is_safe = check_types(file, &recorder.questions, &verdict)
    if is_safe:
        end_recording(&recorder)
        require(replay(recorder.transcript.data, &hierarchy) == ANSWER_YES, "a transcript replays")
    elif verdict.error:
        require(strlen(verdict.message.data) > 0, "a verdict has a message")
    free(recorder.transcript.data)
    free(verdict.message.data)
    return is_safe


cdef void check_slots(const RegisterCode* code, const Step* step) noexcept nogil:
    cdef const OperationInfo* info = &OPERATIONS[step.op]
    cdef const i32* inputs = &step.a
    cdef u32 slots = code.frame_slots + code.outgoing_slots
    cdef int i
    for i in range(<int>strlen(info.takes) - (step.mode & MODE_CONSTANT != 0)):
        require(<u32>inputs[i] < slots, "an input is in the frame")
    if info.gives or step.op == OP_invoke:
        require(<u32>step.c < slots, "a result is in the frame")
    if step.op == OP_invoke:
        require(<u32>step.a + step.b <= slots, "the arguments are in the frame")


cdef void check_flow(const RegisterCode* code, u32 index) noexcept nogil:
    cdef u32 successor
    cdef i32 i
    for i in range(successor_count(code, index)):
        successor = successor_of(code, index, i)
        require(successor < code.count, "control stays in the method")
        require(successor > index or code.steps[index].op == OP_loop, "only loops go backwards")
        if successor != index + 1:
            require(code.steps[successor].mode & MODE_LEADER, "a jump starts a block")


cdef void check_method(const ClassFile* file, const MethodInfo* method) noexcept nogil:
    cdef RegisterCode* code = translate(file, method, True)
    cdef u32 i, last_bci = 0
    for i in range(code.count):
        require(code.steps[i].op < OPERATION_COUNT, "an operation exists")
        require(code.steps[i].bci < method.code.length, "a step comes from the bytecode")
        check_slots(code, &code.steps[i])
        check_flow(code, i)
        last_bci = max(last_bci, code.steps[i].bci)
    for i in range(code.handler_count):
        require(handlers_of(code)[i].target < code.count, "a handler is in the method")
    free(code)
    line_number(file, method, last_bci)
    release_operands(trace_operands(file, method, last_bci), method)


cdef public int LLVMFuzzerTestOneInput(const u8* data, size_t size) noexcept nogil:
    """Older classes are left to the JDK's verifier, which needs a whole VM."""
    cdef Rejection rejection
    cdef ClassFile* file = parse_class(data, size, NULL, PARSE_PREVIEW, &rejection)
    cdef u32 i
    if file == NULL:
        require(strlen(rejection.error) and strlen(rejection.message), "a rejection has a reason")
    elif file.major >= JAVA_6 and is_verified(file):
        for i in range(file.method_count):
            if method_info_at(file, i).code.offset:
                check_method(file, method_info_at(file, i))
    free(file)
    return 0


cdef Span choose_span(const u8* data, size_t size, u32 seed) noexcept nogil:
    """A part of some method, or else an empty span."""
    cdef Rejection rejection
    cdef u32 part = seed % <u32>PART_COUNT
    cdef Span span = Span(0, 0)
    cdef const MethodInfo* method
    if part == WHOLE_FILE:
        return span
    cdef ClassFile* file = parse_class(data, size, NULL, PARSE_PREVIEW, &rejection)
    if file and file.method_count:
        method = method_info_at(file, seed // <u32>PART_COUNT % file.method_count)
        span = method.stack_map if part == STACK_MAP and method.stack_map.length else method.code
        span.offset -= file.bytes.offset
    free(file)
    return span


cdef public size_t LLVMFuzzerCustomMutator(
    u8* data, size_t size, size_t largest, u32 seed
) noexcept nogil:
    """Most changes to a whole file end in the parser. These keep every length as it is."""
    cdef Span span = choose_span(data, size, seed)
    if span.length == 0:
        return LLVMFuzzerMutate(data, size, largest)
    LLVMFuzzerMutate(data + span.offset, span.length, span.length)
    return size
