"""Where the JDK's linker wants values, as indexes into the words of a call (include/abi.h)."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport i16, u64

cdef enum:
    # Words before those of the call, for the values of jdk.internal.foreign.abi.StubLocations.
    LINKER_WORDS = 3
    TARGET_WORD = -3
    RETURN_BUFFER_WORD = -2
    CAPTURED_STATE_WORD = -1
    NO_WORD = -4  # for an offset that is added to the object before it

    MAXIMUM_RESULTS = 4
    VECTOR_SIZE = 16  # what a vector register takes in a return buffer

cdef struct Move:
    i16 word
    char type  # the type_code of the Java value

cdef struct Results:
    i16 words[MAXIMUM_RESULTS]
    int count
    bint are_buffered  # they go through a return buffer, one after another

# Fills one move for each parameter of a MethodType. False if an exception is pending.
cdef extern bint read_arguments(
    Thread* thread, Object* method_type, Object* storages, Move* moves
) noexcept nogil
cdef extern bint read_results(
    Thread* thread, Object* storages, bint are_buffered, Results* results
) noexcept nogil
cdef extern char result_code(Object* method_type) noexcept nogil
# The place of a result in the return buffer.
cdef extern u64* buffered_result(const Results* results, u64 buffer, int index) noexcept nogil
