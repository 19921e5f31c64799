"""Field.get, Field.set and their kin, without method handles until they are hot.

The JDK's accessors are made with null handles, and count their calls in their hidden word. Both
functions are detours.
"""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Method, Thread
from pyjvm.system.types cimport u64

# For MethodHandleAccessorFactory.newFieldAccessor.
cdef extern u64 new_lazy_field_accessor(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil
# For each method of FieldAccessor.
cdef extern u64 access_without_handle(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil
