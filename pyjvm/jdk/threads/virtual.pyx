"""The natives of Continuation and VirtualThread."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.classes cimport find_boot_class
from pyjvm.runtime.continuations cimport (
    NOT_PINNED, continuations_start, pin_continuation, pinned_reason, run_continuation,
    unpin_continuation, yield_continuation,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Thread, mirrored_class
from pyjvm.runtime.virtual_threads cimport take_unblocked, virtual_threads_start
from pyjvm.system.types cimport i32


cdef public bint JVM_IsContinuationsSupported() noexcept nogil:
    return True


cdef public void JVM_RegisterContinuationMethods(Thread* thread, Object* mirror) noexcept nogil:
    continuations_start(thread, mirrored_class(mirror))


cdef public void Native_jdk_internal_vm_Continuation_enterSpecial(
    Thread* thread, Object* continuation, bint is_started, bint is_virtual
) noexcept nogil:
    run_continuation(thread, continuation, is_virtual)


cdef public i32 Native_jdk_internal_vm_Continuation_doYield(Thread* thread) noexcept nogil:
    cdef int reason = pinned_reason(thread)
    if reason == NOT_PINNED:
        yield_continuation(thread)
    return reason


cdef public i32 Native_jdk_internal_vm_Continuation_isPinned0(
    Thread* thread, Object* scope
) noexcept nogil:
    return pinned_reason(thread)


cdef public void Native_jdk_internal_vm_Continuation_pin(Thread* thread) noexcept nogil:
    pin_continuation(thread)


cdef public void Native_jdk_internal_vm_Continuation_unpin(Thread* thread) noexcept nogil:
    if not unpin_continuation(thread):
        throw_new(thread, "java/lang/IllegalStateException", "pin underflow")


cdef public void Native_java_lang_Thread_setCurrentThread(
    Thread* thread, Object* self, Object* current
) noexcept nogil:
    thread.object = current


cdef public void Native_java_lang_VirtualThread_registerNatives(Thread* thread) noexcept nogil:
    virtual_threads_start(thread.vm, find_boot_class(thread, "java/lang/VirtualThread"))


cdef public Object* Native_java_lang_VirtualThread_takeVirtualThreadListToUnblock(
    Thread* thread
) noexcept nogil:
    return take_unblocked(thread)


# The rest inform JVMTI agents and the flight recorder, which this VM does not have.
cdef public void Native_java_lang_VirtualThread_notifyJvmtiStart(
    Thread* thread, Object* self
) noexcept nogil:
    pass


cdef public void Native_java_lang_VirtualThread_notifyJvmtiEnd(
    Thread* thread, Object* self
) noexcept nogil:
    pass


cdef public void Native_java_lang_VirtualThread_notifyJvmtiMount(
    Thread* thread, Object* self, bint hide
) noexcept nogil:
    pass


cdef public void Native_java_lang_VirtualThread_notifyJvmtiUnmount(
    Thread* thread, Object* self, bint hide
) noexcept nogil:
    pass


cdef public void Native_java_lang_VirtualThread_notifyJvmtiDisableSuspend(
    Thread* thread, bint enter
) noexcept nogil:
    pass


cdef public void Native_java_lang_VirtualThread_postPinnedEvent(
    Thread* thread, Object* operation
) noexcept nogil:
    pass
