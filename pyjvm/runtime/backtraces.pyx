"""Backtraces, and the StackTraceElements made from them.

A frame is one word: its method, compressed, above its bytecode index. A backtrace is a long[] of
frames or, if some class in it could be unloaded, an Object[] of that long[] and those classes'
holders. Hidden frames are left out.
"""

from libc.string cimport memcpy, strcmp

from pyjvm.classfile.format cimport ACC_NATIVE, MARK_HIDDEN, text_at
from pyjvm.classfile.parser cimport line_number
from pyjvm.heap.layout cimport (
    SHAPE_REFERENCE_ARRAY, array_data, array_length, compress, expand, field_address,
    load_element, load_reference, shape_of,
)
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.classes cimport array_class_of, boot_class
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.loading.state cimport registry_of
from pyjvm.runtime.members cimport field_named, get_reference, set_reference
from pyjvm.runtime.mirrors cimport binary_name_of
from pyjvm.runtime.model cimport Class, is_instance, store_element, store_reference
from pyjvm.runtime.modules cimport Module, module_of
from pyjvm.runtime.strings cimport intern_text
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.types cimport u16, u32, u64

cdef enum:
    LONG_ARRAY = 11  # as the operand of newarray
    BELOW_HIDDEN = 0x10000  # in the first frame: the throwable was made by a hidden one
    RESERVED_DEPTH = 32
    NATIVE_LINE = -2


cdef inline Method* method_in(u64 frame) noexcept nogil:
    return <Method*>expand(frame >> 32)


cdef inline Object* frame_array(Object* backtrace) noexcept nogil:
    cdef bint has_holders = shape_of(backtrace).kind == SHAPE_REFERENCE_ARRAY
    return load_element(backtrace, 0) if has_holders else backtrace


cdef inline u64* frames_in(Object* backtrace) noexcept nogil:
    return <u64*>array_data(frame_array(backtrace))


cdef inline Object* holder_of(void* frame) noexcept nogil:
    """What must be kept for the frame's method to stay, or NULL."""
    return method_in(<u64>frame).owner.loader.holder


# ---- Recording

cdef void collect_frames(
    FrameCursor* cursor, bint has_frame, u32 limit, Vector* frames
) noexcept nogil:
    cdef u64 below_hidden = 0, frame
    while has_frame and frames.count < limit:
        if not cursor.method.marks & MARK_HIDDEN:
            frame = <u64>compress(cursor.method) << 32 | below_hidden | <u16>cursor.bci
            vector_append(frames, <void*>frame)
        below_hidden = BELOW_HIDDEN if frames.count == 0 else 0
        has_frame = next_frame(cursor)


cdef bint skip_methods(FrameCursor* cursor, const char* name, Object* throwable) noexcept nogil:
    while is_instance(throwable, cursor.method.owner) and strcmp(cursor.method.name, name) == 0:
        if not next_frame(cursor):
            return False
    return True


cdef Vector frames_for(Thread* thread, Object* throwable, u32 limit) noexcept nogil:
    """Those below the throwable's own fillInStackTrace methods and constructors."""
    cdef Vector frames = Vector(NULL, 0, 0)
    cdef FrameCursor cursor = frames_of(thread)
    cdef bint has_frame = (
        next_frame(&cursor) and skip_methods(&cursor, "fillInStackTrace", throwable)
        and skip_methods(&cursor, "<init>", throwable))
    collect_frames(&cursor, has_frame, limit, &frames)
    return frames


cdef u32 list_holders(Thread* thread, const Vector* frames, Object* backtrace) noexcept nogil:
    """Counts them, with some repeats, and stores them in the backtrace if there is one."""
    cdef Object* previous = NULL
    cdef Object* holder
    cdef u32 count = 0, i
    for i in range(frames.count):
        holder = holder_of(frames.items[i])
        if holder and holder != previous:
            previous = holder
            count += 1
            if backtrace:
                store_element(thread, backtrace, count, holder)
    return count


cdef Object* new_backtrace(Thread* thread, u32 depth, u32 holders) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Object* frames = new_array(thread, vm.known.primitive_arrays[<int>LONG_ARRAY], depth)
    if frames == NULL or holders == 0:
        return frames
    cdef Object* backtrace = new_array(thread, vm.known.object_array, 1 + holders)
    if backtrace:
        store_element(thread, backtrace, 0, frames)
    return backtrace


cdef inline Object* backtrace_of(VM* vm, Object* throwable) noexcept nogil:
    return load_reference(throwable, registry_of(vm).backtrace_offset)


cdef inline i32* depth_of(VM* vm, Object* throwable) noexcept nogil:
    return <i32*>field_address(throwable, registry_of(vm).depth_offset)


cdef void set_backtrace(
    Thread* thread, Object* throwable, Object* backtrace, i32 depth
) noexcept nogil:
    store_reference(thread, throwable, registry_of(thread.vm).backtrace_offset, backtrace)
    depth_of(thread.vm, throwable)[0] = depth


cdef void store_frames(
    Thread* thread, Object* throwable, Object* backtrace, const Vector* frames
) noexcept nogil:
    if frames.count:
        memcpy(frames_in(backtrace), frames.items, frames.count * sizeof(u64))
    if shape_of(backtrace).kind == SHAPE_REFERENCE_ARRAY:
        list_holders(thread, frames, backtrace)
    set_backtrace(thread, throwable, backtrace, frames.count)


cdef public void fill_backtrace(Thread* thread, Object* throwable) noexcept nogil:
    cdef Vector frames = frames_for(thread, throwable, registry_of(thread.vm).trace_limit)
    cdef Object* backtrace = new_backtrace(
        thread, frames.count, list_holders(thread, &frames, NULL))
    if backtrace:
        store_frames(thread, throwable, backtrace, &frames)
    elif not thread.unwinding:
        take_pending(thread)
        set_backtrace(thread, throwable, NULL, 0)
    vector_release(&frames)


cdef public bint reserve_backtrace(Thread* thread, Object* throwable) noexcept nogil:
    set_backtrace(thread, throwable, new_backtrace(thread, RESERVED_DEPTH, RESERVED_DEPTH), 0)
    return thread.pending == NULL


cdef public void fill_reserved_backtrace(Thread* thread, Object* throwable) noexcept nogil:
    cdef u32 limit = min(registry_of(thread.vm).trace_limit, <u32>RESERVED_DEPTH)
    cdef Vector frames = frames_for(thread, throwable, limit)
    store_frames(thread, throwable, backtrace_of(thread.vm, throwable), &frames)
    vector_release(&frames)


cdef public void copy_backtrace(Thread* thread, Object* target, Object* source) noexcept nogil:
    set_backtrace(thread, target, backtrace_of(thread.vm, source), depth_of(thread.vm, source)[0])


cdef public void capture_frames(
    Thread* thread, Thread* target, i32 limit, Vector* frames
) noexcept nogil:
    cdef FrameCursor cursor = frames_of(target)
    cdef u32 i
    collect_frames(&cursor, next_frame(&cursor), <u32>limit, frames)
    for i in range(frames.count):
        if holder_of(frames.items[i]):
            vector_append(&thread.local_references, holder_of(frames.items[i]))


# ---- Reading

cdef public Method* throw_site(VM* vm, Object* throwable, int* bci) noexcept nogil:
    cdef Object* backtrace = backtrace_of(vm, throwable)
    if backtrace == NULL or array_length(backtrace) == 0:
        return NULL
    cdef u64 frame = frames_in(backtrace)[0]
    bci[0] = <u16>frame
    return NULL if frame & BELOW_HIDDEN else method_in(frame)


cdef void set_text(
    Thread* thread, Object* element, const char* field, const char* text
) noexcept nogil:
    if text and thread.pending == NULL:
        set_reference(thread, element, field, intern_text(thread, text))


cdef public void fill_trace_element(
    Thread* thread, Object* element, Method* method, int bci
) noexcept nogil:
    cdef Class* cls = method.owner
    cdef Module* module = module_of(cls)
    (<i32*>field_named(element, "lineNumber"))[0] = (
        NATIVE_LINE if method.access & ACC_NATIVE else line_number(cls.file, method.info, bci))
    set_reference(thread, element, "declaringClassObject", cls.shape.mirror)
    if cls.loader.object:
        set_reference(thread, element, "classLoaderName", get_reference(cls.loader.object, "name"))
    set_reference(thread, element, "declaringClass", binary_name_of(thread, cls))
    set_text(thread, element, "methodName", method.name)
    set_text(thread, element, "moduleName", module.name)
    set_text(thread, element, "moduleVersion", module.version)
    if cls.file.source_file:
        set_text(thread, element, "fileName", text_at(cls.file, cls.file.source_file))


cdef public void expand_backtrace(
    Thread* thread, Object* backtrace, Object* elements
) noexcept nogil:
    cdef Object* frames = frame_array(backtrace)
    cdef u64 frame
    cdef i32 i
    # Another thread may have refilled the throwable between Java's reads of it and of its depth.
    if array_length(elements) > array_length(frames):
        throw_new(thread, "java/lang/IndexOutOfBoundsException", NULL)
    for i in range(array_length(elements)):
        if thread.pending:
            return
        frame = frames_in(backtrace)[i]
        fill_trace_element(thread, load_element(elements, i), method_in(frame), <u16>frame)


cdef public Object* trace_elements(Thread* thread, Vector* frames) noexcept nogil:
    cdef Class* cls = boot_class(thread, "java/lang/StackTraceElement")
    cdef Class* array_class = array_class_of(thread, cls) if cls else NULL
    cdef Object* elements = new_array(thread, array_class, frames.count) if array_class else NULL
    cdef Object* element
    cdef u64 frame
    cdef u32 i
    for i in range(frames.count):
        element = NULL if thread.pending else new_instance(thread, cls)
        if element == NULL:
            break
        frame = <u64>frames.items[i]
        store_element(thread, elements, i, element)
        fill_trace_element(thread, element, method_in(frame), <u16>frame)
    vector_release(frames)
    return NULL if thread.pending else elements
