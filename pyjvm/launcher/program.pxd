"""Runs one command line on a VM: the queries that it makes, then its main method."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Class, Method, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.events cimport Event
from pyjvm.system.types cimport i32

cdef public enum Stream:
    NO_STREAM
    STANDARD_OUTPUT
    STANDARD_ERROR

# Text is in the platform's encoding. Start with all of it zeroed.
cdef public struct Program:
    i32 mode  # of sun.launcher.LauncherHelper, or 0 if there is nothing to run
    const char* target
    Vector arguments
    Stream version_stream
    const char* settings_option  # -XshowSettings as it was given, or NULL
    const char* module_to_describe
    bint lists_modules
    bint is_dry_run
    # How it went.
    i32 status
    bint lacks_boot_layer
    bint lacks_main
    Vector uncaught  # see describe_exception
    # Private.
    VM* vm
    Event attached
    Event halted

# The class is initialised. If `main` is not static, it makes the instance.
cdef extern void invoke_main(Thread* thread, Class* cls, Method* main, Object* words) noexcept nogil
# Boots the VM on a new thread, and returns when it has halted. Its threads are then stopped
# for good, or are in native code.
cdef extern void run_program(VM* vm, Program* program) noexcept nogil
