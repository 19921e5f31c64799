"""-XX:+DumpPerfMapAtExit: the file in which Linux perf looks up code that has no ELF symbols."""

from pyjvm.runtime.model cimport VM, Method
from pyjvm.system.types cimport u64

cdef extern void name_for_perf(VM* vm, u64 start, u64 size, const Method* method) noexcept nogil
