"""The natives of java.lang.Runtime that concern the heap."""

from pyjvm.runtime.collection cimport HeapUsage, collect_all, heap_usage
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport i64


cdef public void JVM_GC(Thread* caller) noexcept nogil:
    if not flag(caller.vm, "DisableExplicitGC"):
        collect_all(caller)


cdef public i64 JVM_MaxMemory(Thread* caller) noexcept nogil:
    return heap_usage(caller.vm).maximum


cdef public i64 JVM_TotalMemory(Thread* caller) noexcept nogil:
    return heap_usage(caller.vm).committed


cdef public i64 JVM_FreeMemory(Thread* caller) noexcept nogil:
    cdef HeapUsage usage = heap_usage(caller.vm)
    return usage.committed - usage.used
