"""System.exit logs its call at the level DEBUG. Finding the logger loads some 300 classes."""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Method, Thread
from pyjvm.system.types cimport u64

# The detour for Shutdown.logRuntimeExit, which it calls unless nothing can be listening.
cdef extern u64 log_exit_if_wanted(Thread* thread, Value* arguments, Method* _self) noexcept nogil
