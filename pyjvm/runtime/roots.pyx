"""Scanning a thread: its Java frames precisely, its native stack and registers conservatively."""

from pyjvm.heap.layout cimport REFERENCE_SHIFT, Object, expand, shape_of
from pyjvm.heap.space cimport CARD_SIZE, Heap
from pyjvm.heap.walking cimport find_object
from pyjvm.runtime.frames cimport trace_frames
from pyjvm.runtime.thread_records cimport SAVED_WORDS, NativeCall, ThreadRecord, record_of
from pyjvm.runtime.threads cimport mounted_on
from pyjvm.system.poisoning cimport unchecked_word
from pyjvm.system.types cimport u32, u64


cdef void trace_compressed(Tracer* tracer, u32 half) noexcept nogil:
    """Half of any pointer or hash may point into a large array by chance. A C compiler can add
    an index to a compressed reference only if the elements are as large as its unit.
    """
    cdef char* address = <char*>expand(half)
    cdef Object* obj = find_object(<Heap*>tracer.vm.heap, address)
    if obj == NULL:
        return
    if address - <char*>obj < CARD_SIZE or shape_of(obj).element_shift == REFERENCE_SHIFT:
        tracer.visit(tracer, obj)


cdef void trace_words(Tracer* tracer, const void* start, const void* end) noexcept nogil:
    """C code may keep a reference in its compressed form alone, in either half of a word."""
    cdef const u64* word = <const u64*>start
    cdef u64 bits
    while word < <const u64*>end:
        bits = unchecked_word(word)
        word += 1
        if bits:
            tracer.visit(tracer, <void*>bits)
            trace_compressed(tracer, <u32>bits)
            trace_compressed(tracer, <u32>(bits >> 32))


cdef void trace_native_stack(ThreadRecord* record, Tracer* tracer) noexcept nogil:
    cdef NativeCall* call = NULL
    cdef u32 i
    for i in range(record.native_call_count):
        call = &record.native_calls[i]
        trace_words(tracer, call.registers, &call.registers[<size_t>SAVED_WORDS])
    if record.suspended_at:
        trace_words(tracer, record.suspended_at, record.stack_base)
    elif call:
        trace_words(tracer, call.stack_pointer, record.stack_base)


cdef public void trace_thread(Thread* thread, Tracer* tracer) noexcept nogil:
    cdef u32 i
    tracer.visit(tracer, thread.pending)
    tracer.visit(tracer, thread.object)
    tracer.visit(tracer, thread.carrier)
    tracer.visit(tracer, thread.scoped_value_cache)
    for i in range(thread.local_references.count):
        tracer.visit(tracer, thread.local_references.items[i])
    trace_frames(thread, tracer)
    trace_native_stack(record_of(thread), tracer)


cdef public void trace_mounted(Thread* platform, Tracer* tracer) noexcept nogil:
    cdef Thread* thread = mounted_on(platform)
    while thread:
        trace_thread(thread, tracer)
        thread = record_of(thread).parent
