"""The class cache for any loader: it takes the class files that their code source really holds."""

from posix.stat cimport struct_stat

from pyjvm.runtime.classes cimport Definition, ParsedClass
from pyjvm.runtime.model cimport VM, Thread

# Whether a file has changed since the VM started, so that it must stay out of the cache.
cdef extern bint may_be_programs_work(VM* vm, const struct_stat* status) noexcept nogil
# It has no file unless the definition's source is a jar or a folder that had these very bytes
# before the VM started. May run Java code, and leaves nothing pending that may be caught.
cdef extern ParsedClass parse_from_source(
    Thread* thread, const Definition* definition
) noexcept nogil
