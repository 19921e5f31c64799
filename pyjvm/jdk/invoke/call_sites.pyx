"""The natives of MethodHandleNatives that do not concern MemberNames."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.members cimport set_reference
from pyjvm.runtime.model cimport Thread
from pyjvm.system.atomics cimport full_fence, release_fence
from pyjvm.system.types cimport i32


cdef public void Native_java_lang_invoke_MethodHandleNatives_registerNatives(
    Thread* thread
) noexcept nogil:
    pass


cdef public void Native_java_lang_invoke_MethodHandleNatives_setCallSiteTargetNormal(
    Thread* thread, Object* site, Object* target
) noexcept nogil:
    release_fence()
    set_reference(thread, site, "target", target)


cdef public void Native_java_lang_invoke_MethodHandleNatives_setCallSiteTargetVolatile(
    Thread* thread, Object* site, Object* target
) noexcept nogil:
    Native_java_lang_invoke_MethodHandleNatives_setCallSiteTargetNormal(thread, site, target)
    full_fence()


cdef public void Native_java_lang_invoke_MethodHandleNatives_copyOutBootstrapArguments(
    Thread* thread, Object* caller, Object* token, i32 start, i32 end, Object* buffer, i32 position,
    bint resolve, Object* placeholder,
) noexcept nogil:
    """The JDK calls this only with a token that the VM gave it in place of the arguments."""
    throw_new(thread, "java/lang/InternalError", "bootstrap arguments are always passed resolved")


cdef public i32 Native_java_lang_invoke_MethodHandleNatives_getNamedCon(
    Thread* thread, i32 which, Object* name
) noexcept nogil:
    """Leaving name[0] null ends the list of constants that a debugging VM offers to compare."""
    return 0
