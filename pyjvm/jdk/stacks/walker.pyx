"""The natives of StackWalker.

A walk is a cursor in the C frame of JVM_CallStackWalk, which calls back into Java. Java asks for
further batches by that cursor's address, and only while the call lasts.
"""

from libc.string cimport strcmp

from pyjvm.classfile.format cimport MARK_CALLER_SENSITIVE, MARK_HIDDEN
from pyjvm.heap.layout cimport Object, array_length, load_element
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.backtraces cimport fill_trace_element
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.continuations cimport continuation_thread
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.loading.state cimport is_boot
from pyjvm.runtime.members cimport field_named, get_reference, set_reference
from pyjvm.runtime.model cimport (
    Class, Method, Thread, class_of, hidden_word, is_subtype, set_hidden_word,
)
from pyjvm.runtime.strings cimport intern_text, new_string
from pyjvm.system.types cimport i32, i64

cdef enum:  # the modes of StackStreamFactory
    CLASS_INFO_ONLY = 0x2
    SHOW_HIDDEN_FRAMES = 0x20

cdef enum:  # the flags of a ClassFrameInfo, which are a MemberName's
    MEMBER_FLAGS = 0xFFFFFF
    CALLER_SENSITIVE = 0x100000
    HIDDEN_MEMBER = 0x400000

cdef struct Walk:
    FrameCursor cursor
    bint has_frame  # the cursor is at a frame that Java has not been given


cdef void advance(Walk* walk) noexcept nogil:
    walk.has_frame = next_frame(&walk.cursor)


cdef Object* resolved_method_name(Thread* thread, Method* method) noexcept nogil:
    cdef Class* cls = boot_class(thread, "java/lang/invoke/ResolvedMethodName")
    cdef Object* name = new_instance(thread, cls) if cls else NULL
    if name:
        set_hidden_word(name, method)
        set_reference(thread, name, "vmholder", method.owner.shape.mirror)
    return name


cdef void fill_frame(Thread* thread, Object* frame, FrameCursor* cursor, i32 mode) noexcept nogil:
    cdef Method* method = cursor.method
    cdef i32* flags = <i32*>field_named(frame, "flags")
    flags[0] = flags[0] & ~<i32>MEMBER_FLAGS | method.access
    if method.marks & MARK_CALLER_SENSITIVE:
        flags[0] |= CALLER_SENSITIVE
    if method.marks & MARK_HIDDEN:
        flags[0] |= HIDDEN_MEMBER
    if mode & CLASS_INFO_ONLY:
        set_reference(thread, frame, "classOrMemberName", method.owner.shape.mirror)
    else:
        set_reference(thread, frame, "classOrMemberName", resolved_method_name(thread, method))
        (<i32*>field_named(frame, "bci"))[0] = max(cursor.bci, 0)


cdef i32 fill_batch(
    Thread* thread, Walk* walk, i32 mode, Object* frames, i32 start, i32 end
) noexcept nogil:
    cdef i32 index = start
    end = min(end, array_length(frames))
    while walk.has_frame and index < end and thread.pending == NULL:
        if mode & SHOW_HIDDEN_FRAMES or not walk.cursor.method.marks & MARK_HIDDEN:
            fill_frame(thread, load_element(frames, index), &walk.cursor, mode)
            index += 1
        advance(walk)
    return index - start


cdef bint is_walker_frame(const Method* method, Object* walker) noexcept nogil:
    cdef Class* cls = method.owner
    if not is_boot(cls.loader):
        return False
    return is_subtype(class_of(walker), cls) or strcmp(cls.name, "java/lang/StackWalker") == 0


cdef void start_walk(Thread* thread, Walk* walk, Object* continuation) noexcept nogil:
    cdef Thread* target = continuation_thread(continuation) if continuation else thread
    walk.has_frame = False
    if target:
        walk.cursor = frames_of(target)
        advance(walk)


cdef public Object* JVM_CallStackWalk(
    Thread* thread, Object* walker, i32 mode, i32 skipped, Object* _scope, Object* continuation,
    i32 buffer_size, i32 start, Object* frames,
) noexcept nogil:
    cdef Walk walk
    cdef i32 _
    start_walk(thread, &walk, continuation)
    while walk.has_frame and is_walker_frame(walk.cursor.method, walker):
        advance(&walk)
    for _ in range(skipped):
        if walk.has_frame:
            advance(&walk)
    cdef i32 count = fill_batch(thread, &walk, mode, frames, start, buffer_size)
    if thread.pending:
        return NULL
    return call_virtual(
        thread, walker, "doStackWalk", "(JIIII)Ljava/lang/Object;",
        <i64>&walk, skipped, count, start, start + count).p


cdef public i32 JVM_MoreStackWalk(
    Thread* thread, Object* _walker, i32 mode, i64 walk, i32 _last_count, i32 buffer_size,
    i32 start, Object* frames,
) noexcept nogil:
    return fill_batch(thread, <Walk*>walk, mode, frames, start, buffer_size)


cdef public void JVM_SetStackWalkContinuation(
    Thread* thread, Object* _walker, i64 walk, Object* _frames, Object* continuation
) noexcept nogil:
    start_walk(thread, <Walk*>walk, continuation)


cdef Method* method_of(Object* frame) noexcept nogil:
    return <Method*>hidden_word(get_reference(frame, "classOrMemberName"))


cdef public void JVM_ExpandStackFrameInfo(Thread* thread, Object* frame) noexcept nogil:
    cdef Method* method = method_of(frame)
    set_reference(thread, frame, "name", intern_text(thread, method.name))
    if thread.pending == NULL and get_reference(frame, "type") == NULL:
        set_reference(thread, frame, "type", new_string(thread, method.descriptor))


cdef public void JVM_InitStackTraceElement(
    Thread* thread, Object* element, Object* frame
) noexcept nogil:
    fill_trace_element(thread, element, method_of(frame), (<i32*>field_named(frame, "bci"))[0])
