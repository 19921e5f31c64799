"""The end of a stack, which is kept for the JDK's @ReservedStackAccess methods.

They update a lock in several steps, and an overflow between two would leave it broken for good.
"""

from pyjvm.classfile.format cimport MARK_RESERVED_STACK
from pyjvm.runtime.exceptions cimport throw_stack_overflow
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.model cimport stack_pointer

cdef enum:
    RESERVED_NATIVE_BYTES = 32 << 10  # a part of NATIVE_RESERVE
    RESERVED_DEPTH = 24  # what such a method calls goes no deeper


cdef bint is_in_critical_section(Thread* thread) noexcept nogil:
    cdef FrameCursor cursor = frames_of(thread)
    cdef int depth = 0
    while depth < RESERVED_DEPTH and next_frame(&cursor):
        if cursor.method.marks & MARK_RESERVED_STACK:
            return True
        depth += 1
    return False


cdef public bint use_reserved_stack(Thread* thread, const Value* end) noexcept nogil:
    if (
        <char*>end <= thread.frame_limit + <size_t>RESERVED_FRAME_BYTES
        and stack_pointer() > thread.real_stack_limit - <size_t>RESERVED_NATIVE_BYTES
        and is_in_critical_section(thread)
    ):
        return True
    throw_stack_overflow(thread)
    return False
