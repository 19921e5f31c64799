"""Stack walks: anchors lead to runs of loop and stub frames, or of compiled frames."""

from pyjvm.runtime.model cimport header_of


cdef public FrameCursor frames_of(Thread* thread) noexcept nogil:
    return FrameCursor(NULL, 0, thread.vm, thread.anchor, NULL, NULL, NULL, 0)


cdef inline void move_to_caller(FrameCursor* cursor) noexcept nogil:
    cursor.pc = header_of(cursor.fp).caller
    if cursor.pc:
        cursor.fp = <Value*>(<char*>cursor.fp - cursor.pc.a)


cdef bint next_compiled_frame(FrameCursor* cursor) noexcept nogil:
    """A C frame starts with its caller's frame pointer and its return address."""
    cdef int found = 0
    while found == 0:
        found = cursor.vm.hooks.compiled_frame(
            cursor.vm, cursor.native_frame[1], cursor.depth, &cursor.method, &cursor.bci
        )
        cursor.depth = cursor.depth + 1 if found > 0 else 0
        if found <= 0:
            cursor.native_frame = NULL if found else <void**>cursor.native_frame[0]
    return found > 0


cdef bint enter_anchor(FrameCursor* cursor) noexcept nogil:
    """True if the anchor is a native method's, which is then the current frame."""
    cdef Anchor* anchor = cursor.anchor
    cursor.anchor = anchor.previous
    if anchor.fp == NULL:
        cursor.native_frame = anchor.native_frame
    else:
        cursor.fp = anchor.fp
        cursor.pc = anchor.pc
        if anchor.pc == NULL:
            move_to_caller(cursor)
    cursor.method = anchor.native
    cursor.bci = NATIVE_BCI
    return anchor.native != NULL


cdef public bint next_frame(FrameCursor* cursor) noexcept nogil:
    while cursor.pc == NULL:
        if cursor.native_frame:
            if next_compiled_frame(cursor):
                return True
        elif cursor.anchor == NULL:
            return False
        elif enter_anchor(cursor):
            return True
    cursor.method = header_of(cursor.fp).code.method
    cursor.bci = cursor.vm.hooks.bci_of(header_of(cursor.fp).code, cursor.pc)
    move_to_caller(cursor)
    return True


cdef public void trace_frames(Thread* thread, Tracer* tracer) noexcept nogil:
    cdef FrameCursor cursor = frames_of(thread)
    cdef Anchor* anchor
    cdef int i
    while cursor.anchor:
        anchor = cursor.anchor
        if enter_anchor(&cursor) and anchor.fp:
            for i in range(anchor.native.argument_count):
                tracer.visit(tracer, anchor.fp[i].p)
        while cursor.pc:
            thread.vm.hooks.trace_frame(tracer, cursor.fp, cursor.pc, cursor.fp == anchor.fp)
            move_to_caller(&cursor)
    cursor = frames_of(thread)
    # Classes are only unloaded in full collections, but a young mirror could die in any.
    while next_frame(&cursor):
        if cursor.method.owner.loader.holder:
            tracer.visit(tracer, cursor.method.owner.shape.mirror)
