"""Closing a memory session that threads share.

A @Scoped method checks that its session is open and then accesses the memory. The session is
already marked closed, so its memory may be freed once each other thread has been seen outside
all such methods.
"""

from posix.unistd cimport usleep

from pyjvm.classfile.format cimport MARK_SCOPED
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.threads cimport (
    enter_native,
    enter_vm,
    mounted_on,
    platform_threads,
    resume_the_world,
    stop_the_world,
)
from pyjvm.system.containers cimport Vector, vector_append, vector_contains, vector_release
from pyjvm.system.types cimport u32

cdef enum:
    SCOPED_DEPTH = 16  # what a @Scoped method calls goes no deeper
    RETRY_MICROSECONDS = 20


cdef bint is_accessing(Thread* thread) noexcept nogil:
    cdef FrameCursor cursor = frames_of(thread)
    cdef int depth = 0
    while depth < SCOPED_DEPTH and next_frame(&cursor):
        if cursor.method.marks & MARK_SCOPED:
            return True
        depth += 1
    return False


cdef Vector accessing_threads(Thread* thread, const Vector* suspects) noexcept nogil:
    """Those among the suspects or, with NULL, among all."""
    cdef Vector found = Vector(NULL, 0, 0)
    stop_the_world(thread)
    cdef const Vector* threads = platform_threads(thread.vm)
    cdef Thread* other
    cdef u32 i
    for i in range(threads.count):
        other = mounted_on(<Thread*>threads.items[i])
        if other != thread and (suspects == NULL or vector_contains(suspects, other)):
            if is_accessing(other):
                vector_append(&found, other)
    resume_the_world(thread)
    return found


cdef public void Native_jdk_internal_misc_ScopedMemoryAccess_registerNatives(
    Thread* thread
) noexcept nogil:
    pass


cdef public void Native_jdk_internal_misc_ScopedMemoryAccess_closeScope0(
    Thread* thread, Object* self, Object* session, Object* error
) noexcept nogil:
    cdef Vector suspects, remaining = accessing_threads(thread, NULL)
    while remaining.count:
        enter_native(thread)
        usleep(RETRY_MICROSECONDS)
        enter_vm(thread)
        suspects = remaining
        remaining = accessing_threads(thread, &suspects)
        vector_release(&suspects)
