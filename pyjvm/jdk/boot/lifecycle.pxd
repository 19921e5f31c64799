"""A VM from its first Java code to its last. What goes wrong at the start is printed."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32

ctypedef public enum BootResult:
    BOOTED
    BOOT_FAILED
    BOOT_LAYER_FAILED  # the modules that the options name could not be resolved

# Starts all that needs no thread. It may be called on any OS thread.
cdef extern bint start_subsystems(VM* vm) noexcept nogil
# For an OS thread that would be idle during the boot: loads what nearly every program needs.
cdef extern void preload_libraries(VM* vm) noexcept nogil
# Boots the class library on a newly attached thread, which becomes Java's "main".
cdef extern BootResult boot_class_library(Thread* thread) noexcept nogil
# Ends the calling Java thread, waits for all but daemons, and runs the shutdown hooks.
cdef extern void shut_down(Thread* thread) noexcept nogil
# Writes to the cache what the run has learnt about classes. No other thread may be running Java.
cdef extern void save_for_later_runs(VM* vm) noexcept nogil
# Stops every other thread for good, and tells the host. It does not return.
cdef extern void halt_vm(Thread* thread, i32 status) noexcept nogil
# Appends "class: message", which the caller frees, for an exception and each of its causes.
# Runs no Java code.
cdef extern void describe_exception(VM* vm, Object* exception, Vector* lines) noexcept nogil
