"""Lists of C text as Java sees them."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Thread
from pyjvm.system.containers cimport Vector

# NULL with an exception pending.
cdef extern Object* new_string_array(Thread* thread, const Vector* texts) noexcept nogil
