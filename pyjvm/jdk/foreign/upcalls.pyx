"""Calls from C to Java. A stub is one page: a trampoline, and then what it is to call."""

from libc.string cimport memcpy, memset
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, mmap, mprotect,
    munmap,
)

from pyjvm.heap.layout cimport Object, Value, array_length
from pyjvm.jdk.foreign.moves cimport (
    MAXIMUM_RESULTS, RETURN_BUFFER_WORD, VECTOR_SIZE, Move, Results, buffered_result,
    read_arguments, read_results,
)
from pyjvm.jdk.jni.abi cimport (
    MAXIMUM_ARGUMENTS, TRAMPOLINE, TRAMPOLINE_SIZE, Callback, enter_callback, new_words,
    value_from_c,
)
from pyjvm.jdk.jni.environment cimport enter_from_native, resolve_handle, return_to_native
from pyjvm.jdk.jni.handles cimport Jni_DeleteGlobalRef, Jni_NewGlobalRef
from pyjvm.jdk.jni.invocation cimport attach_until_exit
from pyjvm.runtime.calls cimport call_method, call_static
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport VM, Method, Thread
from pyjvm.system.executable cimport clear_instruction_cache
from pyjvm.system.memory cimport fatal
from pyjvm.system.types cimport i64, u8, u64

cdef extern from "semantics.h" nogil:
    Method* handle_target(Thread* thread, Object* handle)

cdef struct Upcall:
    Callback callback
    VM* vm
    void* target  # a global reference to the MethodHandle
    Results results
    int argument_count
    Move arguments[MAXIMUM_ARGUMENTS]

cdef struct Stub:
    char trampoline[TRAMPOLINE_SIZE]
    Upcall upcall


cdef Value call_target(Thread* thread, const Upcall* upcall, u64* words, u64 buffer) noexcept nogil:
    cdef Value* arguments = <Value*>new_words(upcall.argument_count + 1)
    cdef Move move
    cdef int i
    arguments[0].p = resolve_handle(upcall.target)
    for i in range(upcall.argument_count):
        move = upcall.arguments[i]
        arguments[i + 1] = value_from_c(
            buffer if move.word == RETURN_BUFFER_WORD else words[move.word], move.type
        )
    cdef Value result = call_method(thread, handle_target(thread, arguments[0].p), arguments)
    if thread.pending and not thread.unwinding:
        # An exception cannot pass through C. This reports it and ends the VM.
        call_static(
            thread, "jdk/internal/foreign/abi/SharedUtils", "handleUncaughtException",
            "(Ljava/lang/Throwable;)V", take_pending(thread),
        )
    return result


cdef void call_up(Callback* callback, u64* words) noexcept nogil:
    cdef Upcall* upcall = <Upcall*>callback
    cdef Results results = upcall.results  # the target may free the stub
    cdef u8 buffer[MAXIMUM_RESULTS * VECTOR_SIZE]
    cdef Value result
    cdef int i
    cdef Thread* thread = attach_until_exit(upcall.vm)
    if thread == NULL:
        fatal("could not attach a thread for an upcall")
    result.bits = 0
    memset(buffer, 0, sizeof(buffer))
    cdef Object* earlier = enter_from_native(thread)
    if not thread.unwinding:
        result = call_target(thread, upcall, words, <u64>buffer)
    return_to_native(thread, earlier)
    for i in range(results.count):
        words[results.words[i]] = (
            buffered_result(&results, <u64>buffer, i)[0] if results.are_buffered else result.bits
        )


cdef Stub* install(Stub* draft) noexcept nogil:
    cdef int flags = MAP_PRIVATE | MAP_ANONYMOUS
    cdef Stub* stub = <Stub*>mmap(NULL, sizeof(Stub), PROT_READ | PROT_WRITE, flags, -1, 0)
    if stub == MAP_FAILED:
        return NULL
    stub[0] = draft[0]
    clear_instruction_cache(stub, &stub.upcall)
    if mprotect(stub, sizeof(Stub), PROT_READ | PROT_EXEC) == 0:
        return stub
    munmap(stub, sizeof(Stub))
    return NULL


cdef public i64 Native_jdk_internal_foreign_abi_UpcallLinker_makeUpcallStub(
    Thread* thread, Object* handle, Object* abi, Object* registers, bint has_return_buffer
) noexcept nogil:
    """With 0 the JDK throws OutOfMemoryError."""
    cdef Stub draft
    cdef Upcall* upcall = &draft.upcall
    cdef Object* arguments = get_reference(registers, "argRegs")
    cdef Object* results = get_reference(registers, "retRegs")
    if not read_arguments(thread, get_reference(handle, "type"), arguments, upcall.arguments):
        return 0
    if not read_results(thread, results, has_return_buffer, &upcall.results):
        return 0
    memcpy(draft.trampoline, TRAMPOLINE, TRAMPOLINE_SIZE)
    upcall.callback.entry = enter_callback
    upcall.callback.handler = call_up
    upcall.vm = thread.vm
    upcall.argument_count = array_length(arguments)
    upcall.target = Jni_NewGlobalRef(thread, handle)
    cdef Stub* stub = install(&draft)
    if stub == NULL:
        Jni_DeleteGlobalRef(thread, upcall.target)
    return <i64>stub


cdef public bint Native_jdk_internal_foreign_abi_UpcallStubs_freeUpcallStub0(
    Thread* thread, i64 stub
) noexcept nogil:
    Jni_DeleteGlobalRef(thread, (<Stub*>stub).upcall.target)
    return munmap(<void*>stub, sizeof(Stub)) == 0


cdef public void Native_jdk_internal_foreign_abi_UpcallLinker_registerNatives(
    Thread* thread
) noexcept nogil:
    pass


cdef public void Native_jdk_internal_foreign_abi_UpcallStubs_registerNatives(
    Thread* thread
) noexcept nogil:
    pass
