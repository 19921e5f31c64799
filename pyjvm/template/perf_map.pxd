"""-XX:+DumpPerfMapAtExit: the file in which Linux perf looks up code that has no ELF symbols."""

from pyjvm.runtime.model cimport VM, Method
from pyjvm.system.executable cimport CodeSpace
from pyjvm.system.types cimport u64

# Names what the space has gained since it held `used` bytes, if the option is on.
cdef extern void name_for_perf(
    VM* vm, const CodeSpace* space, u64 used, const Method* method
) noexcept nogil
