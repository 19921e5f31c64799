"""JNI's functions for exceptions. Those that look at the pending one change state themselves."""

from libc.stdio cimport fflush, fprintf, printf, stderr, stdout
from libc.stdlib cimport abort, free

from pyjvm.heap.layout cimport Object, Value
from pyjvm.jdk.jni.environment cimport JNI_ERR, JNI_OK, new_local
from pyjvm.jdk.reflection.objects cimport allocate_instance
from pyjvm.runtime.calls cimport call_method, call_virtual
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.members cimport declared_method, get_reference
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Class, Method, Thread, mirrored_class
from pyjvm.runtime.strings cimport new_string, string_text
from pyjvm.runtime.transitions cimport switch_to_native, switch_to_vm
from pyjvm.system.types cimport i32


cdef public i32 Jni_Throw(Thread* thread, Object* exception) noexcept nogil:
    thread.pending = exception
    return JNI_OK if exception else JNI_ERR


cdef public i32 Jni_ThrowNew(Thread* thread, Object* mirror, const char* message) noexcept nogil:
    """As on HotSpot, it succeeds even if what it throws is the failure to make the exception."""
    cdef Class* cls = mirrored_class(mirror)
    cdef const char* descriptor = "(Ljava/lang/String;)V" if message else "()V"
    cdef Method* constructor = declared_method(cls, "<init>", descriptor)
    cdef Value arguments[2]
    if constructor == NULL:
        throw_new(
            thread, "java/lang/NoSuchMethodError", "%N: method '%S' not found", cls.name,
            <const char*>NULL, <const char*>"<init>", descriptor,
        )
        return JNI_OK
    arguments[0].p = allocate_instance(thread, cls)
    if message and thread.pending == NULL:
        arguments[1].p = new_string(thread, message)
    if thread.pending == NULL:
        call_method(thread, constructor, arguments)
    if thread.pending == NULL:
        thread.pending = arguments[0].p
    return JNI_OK


cdef public bint Jni_ExceptionCheck(Thread* native) noexcept nogil:
    return native.pending != NULL


cdef public void* Jni_ExceptionOccurred(Thread* native) noexcept nogil:
    if native.pending == NULL:
        return NULL
    switch_to_vm(native)
    cdef void* exception = new_local(native, native.pending)
    switch_to_native(native)
    return exception


cdef public void Jni_ExceptionClear(Thread* native) noexcept nogil:
    if not native.unwinding:
        native.pending = NULL


cdef public void Jni_ExceptionDescribe(Thread* native) noexcept nogil:
    if native.pending == NULL or native.unwinding:
        return
    switch_to_vm(native)
    cdef Object* exception = take_pending(native)
    cdef char* name = string_text(native.vm, get_reference(native.object, "name"))
    fprintf(stderr, 'Exception in thread "%s" ', name)
    free(name)
    call_virtual(native, exception, "printStackTrace", "()V")
    Jni_ExceptionClear(native)
    switch_to_native(native)


cdef public void Jni_FatalError(Thread* thread, const char* message) noexcept nogil:
    cdef FrameCursor frames = frames_of(thread)
    printf("FATAL ERROR in native method: %s\n", message)
    while next_frame(&frames):
        printf("\tat %s\n", format_message(thread.vm, "%M", frames.method))
    fflush(stdout)
    abort()
