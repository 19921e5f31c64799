"""The natives of Throwable, StackTraceElement and Thread's stack traces, and of finding callers."""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.classfile.format cimport MARK_CALLER_SENSITIVE, MARK_LAMBDA_FORM
from pyjvm.heap.layout cimport Object, array_length, load_element
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.backtraces cimport (
    capture_frames, expand_backtrace, fill_backtrace, trace_elements,
)
from pyjvm.runtime.classes cimport load_class
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.java_threads cimport thread_of
from pyjvm.runtime.loading.state cimport is_boot, registry_of
from pyjvm.runtime.model cimport Class, Method, Thread, store_element
from pyjvm.runtime.threads cimport resume_the_world, stop_the_world
from pyjvm.system.containers cimport Vector, vector_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, u32

cdef struct Stack:
    bint is_alive
    Vector frames


cdef public void JVM_FillInStackTrace(Thread* thread, Object* throwable) noexcept nogil:
    fill_backtrace(thread, throwable)


cdef public Object* Native_java_lang_Throwable_fillInStackTrace(
    Thread* thread, Object* self, i32 _unused
) noexcept nogil:
    fill_backtrace(thread, self)
    return self


cdef public void JVM_InitStackTraceElementArray(
    Thread* thread, Object* elements, Object* backtrace, i32 _depth
) noexcept nogil:
    if elements and backtrace:
        expand_backtrace(thread, backtrace, elements)
    else:
        throw_new(thread, "java/lang/NullPointerException", NULL)


cdef bint capture(Thread* thread, Object* java_thread, Vector* frames) noexcept nogil:
    """With the world stopped. False if the thread is not alive."""
    cdef Thread* target = thread_of(thread.vm, java_thread)
    if target:
        capture_frames(thread, target, registry_of(thread.vm).trace_limit, frames)
    return target != NULL


cdef public Object* JVM_GetStackTrace(Thread* thread, Object* java_thread) noexcept nogil:
    cdef u32 references = thread.local_references.count
    cdef Vector frames = Vector(NULL, 0, 0)
    stop_the_world(thread)
    cdef bint is_alive = capture(thread, java_thread, &frames)
    resume_the_world(thread)
    cdef Object* elements = trace_elements(thread, &frames) if is_alive else NULL
    thread.local_references.count = references
    return elements


cdef public Object* JVM_DumpThreads(
    Thread* thread, Object* _class, Object* java_threads
) noexcept nogil:
    cdef i32 count = array_length(java_threads), i
    cdef Class* cls = load_class(thread, thread.vm.boot_loader, "[[Ljava/lang/StackTraceElement;")
    cdef Object* traces = new_array(thread, cls, count) if cls else NULL
    if traces == NULL:
        return NULL
    cdef u32 references = thread.local_references.count
    cdef Stack* stacks = <Stack*>allocate(count * sizeof(Stack))
    stop_the_world(thread)
    for i in range(count):
        stacks[i].is_alive = capture(thread, load_element(java_threads, i), &stacks[i].frames)
    resume_the_world(thread)
    for i in range(count):
        if stacks[i].is_alive and thread.pending == NULL:
            store_element(thread, traces, i, trace_elements(thread, &stacks[i].frames))
        vector_release(&stacks[i].frames)
    free(stacks)
    thread.local_references.count = references
    return traces


cdef bint is_reflection_frame(const Method* method) noexcept nogil:
    cdef const Class* cls = method.owner
    if method.marks & MARK_LAMBDA_FORM:
        return True
    if not is_boot(cls.loader):
        return False
    if strcmp(cls.name, "java/lang/reflect/Method") == 0:
        return strcmp(method.name, "invoke") == 0
    while cls and strcmp(cls.name, "jdk/internal/reflect/MethodAccessorImpl"):
        cls = cls.superclass
    return cls != NULL


cdef public Object* JVM_GetCallerClass(Thread* thread) noexcept nogil:
    """Frame 0 is Reflection.getCallerClass, and frame 1 the method that asks."""
    cdef FrameCursor cursor = frames_of(thread)
    if not (next_frame(&cursor) and next_frame(&cursor)):
        return NULL
    if not cursor.method.marks & MARK_CALLER_SENSITIVE:
        throw_new(
            thread, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1")
        return NULL
    while next_frame(&cursor):
        if not is_reflection_frame(cursor.method):
            return cursor.method.owner.shape.mirror
    return NULL


cdef public Object* Native_jdk_internal_reflect_Reflection_getCallerClass(
    Thread* thread
) noexcept nogil:
    return JVM_GetCallerClass(thread)


cdef public Object* JVM_LatestUserDefinedLoader(Thread* thread) noexcept nogil:
    cdef FrameCursor cursor = frames_of(thread)
    while next_frame(&cursor):
        if not cursor.method.owner.loader.trusted:
            return cursor.method.owner.loader.object
    return NULL
