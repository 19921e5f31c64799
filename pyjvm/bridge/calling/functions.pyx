"""A static method on primitives as a C function, and mapped over arrays."""

from cpython.pycapsule cimport PyCapsule_New
from libc.math cimport NAN
from libc.string cimport memcpy
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, mmap, mprotect,
)

from pyjvm.bridge.calling.calls cimport Overload, alloca, run_static
from pyjvm.bridge.machine.crossing cimport (
    Crossing, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.objects cimport check_open, check_pending, reference_of
from pyjvm.heap.layout cimport Object, Value, array_data, shape_of
from pyjvm.jdk.jni.abi cimport (
    FIRST_FLOAT_WORD, FIRST_STACK_WORD, FLOAT_REGISTERS, INTEGER_REGISTERS, INTEGER_RESULT_WORD,
    TRAMPOLINE, TRAMPOLINE_SIZE, Callback, enter_callback, value_from_c,
)
from pyjvm.runtime.boxing cimport read_value, write_value
from pyjvm.runtime.model cimport Method, Thread, class_of
from pyjvm.runtime.threads cimport poll_slow
from pyjvm.system.executable cimport clear_instruction_cache
from pyjvm.system.types cimport u64

cdef struct Target:
    Callback callback
    void* entry  # the Entry

cdef struct Stub:
    char trampoline[TRAMPOLINE_SIZE]
    Target target

cdef struct Column:
    char* data
    size_t stride
    char type

# C code may keep a pointer for any time, so no entry is ever freed.
cdef list ENTRIES = []


cdef class Entry:
    """Machine code that calls one method."""

    cdef Overload overload
    cdef bytes types  # of the parameters
    cdef char result
    cdef bytes signature
    cdef readonly size_t address
    cdef public object error  # the first that a call raised

    def __init__(self, Overload overload not None, str signature not None):
        check_open(overload.owner.realm)
        self.overload = overload
        self.types = overload.descriptor[1:-2].encode()
        self.result = overload.method.result
        self.signature = signature.encode()
        self.address = <size_t>new_stub(<void*>self)
        ENTRIES.append(self)

    def capsule(self):
        return PyCapsule_New(<void*>self.address, self.signature, NULL)


cdef Stub* new_stub(void* entry) except NULL:
    cdef int flags = MAP_PRIVATE | MAP_ANONYMOUS
    cdef Stub* stub = <Stub*>mmap(NULL, sizeof(Stub), PROT_READ | PROT_WRITE, flags, -1, 0)
    if stub == MAP_FAILED:
        raise MemoryError
    memcpy(stub.trampoline, TRAMPOLINE, TRAMPOLINE_SIZE)
    stub.target.callback.entry = enter_callback
    stub.target.callback.handler = handle_call
    stub.target.entry = entry
    clear_instruction_cache(stub, &stub.target)
    if mprotect(stub, sizeof(Stub), PROT_READ | PROT_EXEC):
        raise OSError("the system refuses executable memory")
    return stub


cdef inline bint is_real(char type) noexcept nogil:
    return type == c'F' or type == c'D'


cdef void read_arguments(const char* types, const u64* words, Value* values) noexcept nogil:
    cdef int integers = 0, reals = 0, stacked = 0, word
    while types[0]:
        if is_real(types[0]) and reals < FLOAT_REGISTERS:
            word, reals = FIRST_FLOAT_WORD + reals, reals + 1
        elif not is_real(types[0]) and integers < INTEGER_REGISTERS:
            word, integers = integers, integers + 1
        else:
            word, stacked = FIRST_STACK_WORD + stacked, stacked + 1
        values[0] = value_from_c(words[word], types[0])
        values, types = values + 1, types + 1


cdef Value call_entry(Entry entry, const u64* words) except *:
    cdef Value* values = <Value*>alloca(len(entry.types) * sizeof(Value))
    cdef Crossing crossing
    cdef Value result
    read_arguments(entry.types, words, values)
    enter_java(entry.overload.owner.realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        result = run_static(crossing.thread, entry.overload.method, values)
        finish_java(&crossing)
        check_pending(entry.overload.owner.realm, &crossing)
        return result
    finally:
        leave_java(&crossing)


cdef void handle_call(Callback* callback, u64* words) noexcept with gil:
    """An exception cannot pass through C, so it is kept, and the result is NaN or 0."""
    cdef Entry entry = <Entry>(<Target*>callback).entry
    cdef Value result
    try:
        result = call_entry(entry, words)
    except BaseException as error:
        if entry.error is None:
            entry.error = error
        result.bits = 0
        if entry.result == c'D':
            result.d = NAN
        elif entry.result == c'F':
            result.f = NAN
    cdef int word = <int>FIRST_FLOAT_WORD if is_real(entry.result) else <int>INTEGER_RESULT_WORD
    words[word] = result.bits


cdef void map_columns(
    Thread* thread, Method* method, const Column* columns, const Column* results, size_t length
) noexcept nogil:
    cdef Value* values = <Value*>alloca(method.argument_count * sizeof(Value))
    cdef Value result
    cdef size_t row
    cdef int i
    for row in range(length):
        for i in range(method.argument_count):
            values[i] = read_value(columns[i].data + row * columns[i].stride, columns[i].type)
        result = run_static(thread, method, values)
        if thread.poll and not thread.pending:
            poll_slow(thread)
        if thread.pending:
            return
        write_value(results.data + row * results.stride, results.type, result)


cdef Column column_of(wrapper, size_t length) except *:
    cdef Object* array = reference_of(wrapper)
    cdef size_t stride = 1 << shape_of(array).element_shift if len(wrapper) == length else 0
    return Column(<char*>array_data(array), stride, class_of(array).component.primitive)


def map_arrays(Overload overload not None, list inputs not None, results):
    """Each input is an array of its parameter's type: as long as `results`, or of one element."""
    cdef Column* columns = <Column*>alloca(len(inputs) * sizeof(Column))
    cdef size_t length = len(results)
    cdef Column output = column_of(results, length)
    cdef Crossing crossing
    for i, array in enumerate(inputs):
        columns[i] = column_of(array, length)
    enter_java(overload.owner.realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        map_columns(crossing.thread, overload.method, columns, &output, length)
        finish_java(&crossing)
        check_pending(overload.owner.realm, &crossing)
    finally:
        leave_java(&crossing)
