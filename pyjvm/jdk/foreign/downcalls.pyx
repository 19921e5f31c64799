"""Calls from Java to C. What the JDK takes for a stub is a hidden native Method, which
MethodHandle.linkToNative calls. Compiled code may refer to it, so it is never freed.
"""

from libc.errno cimport errno
from libc.stdlib cimport free

from pyjvm.classfile.format cimport ACC_NATIVE, ACC_STATIC, MARK_HIDDEN
from pyjvm.heap.layout cimport Object, Value, array_length
from pyjvm.jdk.foreign.moves cimport (
    CAPTURED_STATE_WORD, LINKER_WORDS, NO_WORD, RETURN_BUFFER_WORD, TARGET_WORD, Move, Results,
    buffered_result, read_arguments, read_results, result_code,
)
from pyjvm.jdk.jni.abi cimport FIRST_STACK_WORD, call_with_words, new_call_words, value_from_c
from pyjvm.jdk.jni.environment cimport NativeScope, begin_native, end_native
from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.system.buffer cimport Buffer, buffer_text, buffer_u8, empty_buffer
from pyjvm.system.memory cimport arena_allocate, arena_copy_text
from pyjvm.system.types cimport i32, i64, u64

cdef struct Downcall:
    Method method
    Results results
    int stack_words
    bint captures_errno
    bint is_critical  # it is short, and stays in the VM state
    Move arguments[1]


cdef inline void call_target(const Downcall* downcall, u64* words) noexcept nogil:
    call_with_words(<void*>words[<int>TARGET_WORD], words, downcall.stack_words)
    if downcall.captures_errno:
        (<i32*>words[<int>CAPTURED_STATE_WORD])[0] = errno


cdef u64 call_down(Thread* thread, Value* arguments, Method* method) noexcept nogil:
    cdef Downcall* downcall = <Downcall*>method
    cdef Results* results = &downcall.results
    cdef u64* words = new_call_words(LINKER_WORDS, downcall.stack_words)
    cdef NativeScope scope
    cdef int i
    words += <int>LINKER_WORDS
    for i in range(method.argument_count):
        if downcall.arguments[i].word == NO_WORD:
            words[downcall.arguments[i - 1].word] += arguments[i].bits
        else:
            words[downcall.arguments[i].word] = arguments[i].bits
    if downcall.is_critical:
        call_target(downcall, words)
    else:
        begin_native(thread, &scope)
        call_target(downcall, words)
        end_native(thread, &scope)
    if not results.are_buffered:
        return value_from_c(words[results.words[0]], method.result).bits if results.count else 0
    for i in range(results.count):
        buffered_result(results, words[<int>RETURN_BUFFER_WORD], i)[0] = words[results.words[i]]
    return 0


cdef const char* describe(VM* vm, const Downcall* downcall) noexcept nogil:
    cdef Buffer text = empty_buffer()
    cdef int i
    buffer_text(&text, "(")
    for i in range(downcall.method.argument_count):
        if downcall.arguments[i].type == c'L':
            buffer_text(&text, "Ljava/lang/Object;")
        else:
            buffer_u8(&text, downcall.arguments[i].type)
    buffer_text(&text, ")")
    buffer_u8(&text, downcall.method.result)
    cdef const char* descriptor = arena_copy_text(&vm.boot_loader.arena, text.data, text.length)
    free(text.data)
    return descriptor


cdef void complete_method(Thread* thread, Downcall* downcall) noexcept nogil:
    """It joins the class of the native method that is making it."""
    cdef Method* method = &downcall.method
    method.owner = thread.anchor.native.owner
    method.info = thread.anchor.native.info
    method.name = "downcall"
    method.descriptor = describe(thread.vm, downcall)
    method.access = ACC_STATIC | ACC_NATIVE
    method.marks = MARK_HIDDEN
    method.native_body = call_down
    method.frame_entry = thread.vm.hooks.first_call
    method.compiled_entry = thread.vm.hooks.call_from_compiled
    method.dispatch = &thread.vm.no_dispatch


cdef public i64 Native_jdk_internal_foreign_abi_NativeEntryPoint_makeDowncallStub(
    Thread* thread, Object* method_type, Object* abi, Object* arguments, Object* results,
    bint has_return_buffer, i32 captured_state, bint needs_transition,
) noexcept nogil:
    cdef int count = array_length(arguments), i, word
    cdef Downcall* downcall = <Downcall*>arena_allocate(
        &thread.vm.boot_loader.arena, sizeof(Downcall) + count * sizeof(Move)
    )
    if not read_arguments(thread, method_type, arguments, downcall.arguments):
        return 0
    if not read_results(thread, results, has_return_buffer, &downcall.results):
        return 0
    for i in range(count):
        word = downcall.arguments[i].word
        downcall.stack_words = max(downcall.stack_words, word + 1 - FIRST_STACK_WORD)
    downcall.captures_errno = captured_state != 0
    downcall.is_critical = not needs_transition
    downcall.method.argument_count = count
    downcall.method.result = result_code(method_type)
    complete_method(thread, downcall)
    return <i64>&downcall.method


cdef public bint Native_jdk_internal_foreign_abi_NativeEntryPoint_freeDowncallStub0(
    Thread* thread, i64 stub
) noexcept nogil:
    return True


cdef public void Native_jdk_internal_foreign_abi_NativeEntryPoint_registerNatives(
    Thread* thread
) noexcept nogil:
    pass
