"""Methods that the VM writes once for each descriptor, in hidden classes of the boot loader."""

from pyjvm.runtime.model cimport VM, Method, Thread

# NULL if there is none yet.
cdef extern Method* find_shared_method(
    VM* vm, const char* name, const char* descriptor
) noexcept nogil
# Threads that race may each share one, which does no harm.
cdef extern void share_method(VM* vm, Method* method) noexcept nogil
# A static method that calls invokeBasic or a linkTo* with this descriptor, for when one of those
# is itself the target of a method handle. NULL with an exception pending.
cdef extern Method* invoker_adapter(
    Thread* thread, Method* invoker, const char* descriptor
) noexcept nogil
