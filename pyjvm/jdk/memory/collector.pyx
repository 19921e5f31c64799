"""The natives that ask for collections, and about the heap."""

from pyjvm.runtime.collection cimport (
    HeapUsage, collect_all, heap_usage, nanos_since_full_collection,
)
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.model cimport Thread
from pyjvm.system.events cimport NANOS_PER_MILLI
from pyjvm.system.types cimport i64


cdef public void JVM_GC(Thread* caller) noexcept nogil:
    if not flag(caller.vm, "DisableExplicitGC"):
        collect_all(caller)


cdef public i64 JVM_MaxObjectInspectionAge(Thread* caller) noexcept nogil:
    return nanos_since_full_collection(caller.vm) // NANOS_PER_MILLI


cdef public i64 JVM_MaxMemory(Thread* caller) noexcept nogil:
    return heap_usage(caller.vm).maximum


cdef public i64 JVM_TotalMemory(Thread* caller) noexcept nogil:
    return heap_usage(caller.vm).committed


cdef public i64 JVM_FreeMemory(Thread* caller) noexcept nogil:
    cdef HeapUsage usage = heap_usage(caller.vm)
    return usage.committed - usage.used
