"""Calls JNI functions. Where each argument goes is worked out once, when the method is bound."""

from pyjvm.classfile.format cimport ACC_STATIC, skip_type
from pyjvm.heap.layout cimport Object, Value
from pyjvm.jdk.jni.abi cimport (
    FIRST_FLOAT_WORD, FIRST_STACK_WORD, FLOAT_REGISTERS, INTEGER_REGISTERS, INTEGER_RESULT_WORD,
    call_with_words, new_call_words, value_from_c,
)
from pyjvm.jdk.jni.environment cimport NativeScope, begin_native, end_native, resolve_handle
from pyjvm.runtime.model cimport Thread
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport u16, u64

cdef extern from "native_calls.h" nogil:
    Object* take_subject(Method* method, Value** arguments)

# What Method.native_function points to.
cdef struct NativeCall:
    void* function
    bint is_plain
    u16 stack_words
    u16 result_word
    u16 argument_words[1]  # for each Java argument, the receiver too

cdef enum:  # the words of the two parameters that all have
    ENVIRONMENT_WORD
    SUBJECT_WORD

cdef enum:
    PLAIN_WORDS = 6

# Stands for any function whose parameters and result are all in integer registers.
ctypedef u64 (*PlainFunction)(void* env, Object* subject, u64 a, u64 b, u64 c, u64 d) noexcept nogil


cdef inline u64 java_result(Thread* thread, const Method* method, u64 word) noexcept nogil:
    if thread.pending:
        return 0
    if method.result == c'L':
        return <u64>resolve_handle(<void*>word)
    return value_from_c(word, method.result).bits


cdef u64 call_plain_function(Thread* thread, Value* arguments, Method* method) noexcept nogil:
    """Every caller has room for this many arguments. The function ignores those that it lacks."""
    cdef NativeCall* call = <NativeCall*>load_pointer(&method.native_function)
    cdef Object* subject = take_subject(method, &arguments)
    cdef NativeScope scope
    cdef void* env = begin_native(thread, &scope)
    cdef u64 result = (<PlainFunction>call.function)(
        env, subject, arguments[0].bits, arguments[1].bits, arguments[2].bits, arguments[3].bits)
    end_native(thread, &scope)
    return java_result(thread, method, result)


cdef u64 call_function(Thread* thread, Value* arguments, Method* method) noexcept nogil:
    cdef NativeCall* call = <NativeCall*>load_pointer(&method.native_function)
    cdef u64* words = new_call_words(0, call.stack_words)
    cdef NativeScope scope
    cdef int i
    words[<int>SUBJECT_WORD] = <u64>method.owner.shape.mirror
    for i in range(method.argument_count):
        words[call.argument_words[i]] = arguments[i].bits
    words[<int>ENVIRONMENT_WORD] = <u64>begin_native(thread, &scope)
    call_with_words(call.function, words, call.stack_words)
    end_native(thread, &scope)
    return java_result(thread, method, words[call.result_word])


cdef inline bint is_floating(char type) noexcept nogil:
    return type == c'F' or type == c'D'


cdef NativeCall* plan_call(Method* method) noexcept nogil:
    cdef NativeCall* call = <NativeCall*>arena_allocate(
        &method.owner.loader.arena, sizeof(NativeCall) + method.argument_count * sizeof(u16)
    )
    cdef const char* parameter = method.descriptor + 1
    cdef u16* word = call.argument_words
    cdef int integers = SUBJECT_WORD + 1, floats = 0
    if not method.access & ACC_STATIC:
        word[0] = SUBJECT_WORD
        word += 1
    while parameter[0] != c')':
        if is_floating(parameter[0]) and floats < FLOAT_REGISTERS:
            word[0] = FIRST_FLOAT_WORD + floats
            floats += 1
        elif not is_floating(parameter[0]) and integers < INTEGER_REGISTERS:
            word[0] = integers
            integers += 1
        else:
            word[0] = FIRST_STACK_WORD + call.stack_words
            call.stack_words += 1
        word += 1
        parameter = skip_type(parameter)
    call.result_word = FIRST_FLOAT_WORD if is_floating(method.result) else INTEGER_RESULT_WORD
    call.is_plain = not (
        floats or is_floating(method.result) or call.stack_words or integers > PLAIN_WORDS)
    return call


cdef public void bind_function(Method* method, void* function) noexcept nogil:
    cdef NativeCall* call = <NativeCall*>load_pointer(&method.native_function)
    if call == NULL:
        call = plan_call(method)
    store_pointer(&call.function, function)
    store_pointer(&method.native_function, call)
    store_pointer(
        &method.native_body, <void*>call_plain_function if call.is_plain else <void*>call_function)
