"""The C calling convention of this processor. See include/abi.h."""

from pyjvm.heap.layout cimport Value
from pyjvm.system.types cimport i8, i16, u8, u16, u64

cdef extern from "abi.h" nogil:
    enum: INTEGER_REGISTERS, FLOAT_REGISTERS
    enum: FIRST_FLOAT_WORD, EXTRA_WORD, FIRST_STACK_WORD, INTEGER_RESULT_WORD
    enum: STORAGE_INTEGER, STORAGE_VECTOR, STORAGE_STACK, STORAGE_PLACEHOLDER
    enum: MAXIMUM_ARGUMENTS, TRAMPOLINE_SIZE
    const char* TRAMPOLINE

    ctypedef struct Callback:
        void (*entry)() noexcept nogil
        void (*handler)(Callback* callback, u64* words) noexcept nogil

    void call_with_words(void* function, u64* words, u64 stack_words)
    void enter_callback()
    u64* new_words(size_t count)
    u64* new_call_words(size_t leading, size_t stack_words)
    # -1 for a register that calls do not use.
    int integer_register_word(int number)


cdef inline Value value_from_c(u64 word, char type) noexcept nogil:
    """C leaves the bits above a narrow value undefined."""
    cdef Value value
    value.bits = word
    if type == c'Z':
        value.bits = <u8>word != 0
    elif type == c'B':
        value.bits = <i8>word
    elif type == c'C':
        value.bits = <u16>word
    elif type == c'S':
        value.bits = <i16>word
    return value
