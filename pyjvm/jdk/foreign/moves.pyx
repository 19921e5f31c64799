"""Reads the linker's VMStorage objects."""

from pyjvm.heap.layout cimport array_length, load_element
from pyjvm.jdk.jni.abi cimport (
    FIRST_FLOAT_WORD, FIRST_STACK_WORD, FLOAT_REGISTERS, STORAGE_INTEGER, STORAGE_PLACEHOLDER,
    STORAGE_STACK, STORAGE_VECTOR, integer_register_word,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.members cimport field_named, get_reference
from pyjvm.runtime.model cimport mirrored_class
from pyjvm.system.types cimport i8, i32


cdef public bint JVM_IsForeignLinkerSupported() noexcept nogil:
    return True


cdef i16 word_of(Thread* thread, Object* storage) noexcept nogil:
    if storage == NULL:
        return NO_WORD
    cdef int kind = (<i8*>field_named(storage, "type"))[0]
    cdef int index = (<i32*>field_named(storage, "indexOrOffset"))[0]
    if kind == STORAGE_INTEGER and integer_register_word(index) >= 0:
        return integer_register_word(index)
    if kind == STORAGE_VECTOR and index < FLOAT_REGISTERS:
        return FIRST_FLOAT_WORD + index
    if kind == STORAGE_STACK and index % sizeof(u64) == 0:
        return FIRST_STACK_WORD + index // sizeof(u64)
    if kind == STORAGE_PLACEHOLDER:
        return TARGET_WORD + index
    if thread.pending == NULL:
        throw_new(
            thread, "java/lang/UnsupportedOperationException",
            "pyjvm cannot pass a value in storage %d of type %d", index, kind,
        )
    return NO_WORD


cdef char code_of_type(Object* mirror) noexcept nogil:
    return mirrored_class(mirror).primitive if mirrored_class(mirror).primitive else c'L'


cdef public char result_code(Object* method_type) noexcept nogil:
    return code_of_type(get_reference(method_type, "rtype"))


cdef public bint read_arguments(
    Thread* thread, Object* method_type, Object* storages, Move* moves
) noexcept nogil:
    cdef Object* types = get_reference(method_type, "ptypes")
    cdef int i
    for i in range(array_length(types)):
        moves[i].word = word_of(thread, load_element(storages, i))
        moves[i].type = code_of_type(load_element(types, i))
    return thread.pending == NULL


cdef public bint read_results(
    Thread* thread, Object* storages, bint are_buffered, Results* results
) noexcept nogil:
    cdef int i
    results.count = array_length(storages)
    results.are_buffered = are_buffered
    for i in range(results.count):
        results.words[i] = word_of(thread, load_element(storages, i))
    return thread.pending == NULL


cdef public u64* buffered_result(const Results* results, u64 buffer, int index) noexcept nogil:
    cdef int i
    for i in range(index):
        if FIRST_FLOAT_WORD <= results.words[i] < FIRST_FLOAT_WORD + FLOAT_REGISTERS:
            buffer += VECTOR_SIZE
        else:
            buffer += sizeof(u64)
    return <u64*>buffer
