"""Decides which tier runs each method."""

from libc.string cimport strcmp

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.flags cimport flag_text
from pyjvm.runtime.model cimport VM, Code, FrameEntry, Instruction, Method, Thread, header_of
from pyjvm.system.types cimport u64
from pyjvm.template.stitcher cimport is_outdated, stitch, stitched_entry


cdef void move_to_stubs(VM* vm, Code* code) noexcept nogil:
    cdef FrameEntry entry = stitch(vm, code)
    if entry != NULL:
        code.method.frame_entry = entry
        code.method.loop_entry = NULL


cdef void method_prepared(Thread* thread, Method* method) noexcept nogil:
    cdef const char* mode = flag_text(thread.vm, "Mode")
    method.code.next_review = <u64>-1 if strcmp(mode, "int") == 0 else 100
    if strcmp(mode, "template") == 0:
        move_to_stubs(thread.vm, method.code)


cdef Instruction* review(Thread* thread, Value* fp, Instruction* pc) noexcept nogil:
    cdef Code* code = header_of(fp).code
    if stitched_entry(code) == NULL or is_outdated(code):
        move_to_stubs(thread.vm, code)
    code.next_review = 2 * (code.invocations + code.back_edges)
    return pc


cdef int compiled_frame(VM* vm, void* address, int depth, Method** method, int* bci) noexcept nogil:
    return -1


cdef public void tiering_start(VM* vm) noexcept nogil:
    vm.hooks.method_prepared = method_prepared
    vm.hooks.review = review
    vm.hooks.compiled_frame = compiled_frame
    vm.tick_period = 1000 if strcmp(flag_text(vm, "Mode"), "int") == 0 else 50


cdef public void tiering_stop(VM* vm) noexcept nogil:
    pass
