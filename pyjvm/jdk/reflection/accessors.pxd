"""Method.invoke and Constructor.newInstance, without method handles until they are hot.

The JDK's accessors are made with a null handle. Such a one has its Method or Constructor in its
hidden reference, and counts its calls in its hidden word. Both functions are detours.
"""

from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Method, Thread
from pyjvm.system.types cimport u64

# For MethodHandleAccessorFactory's newMethodAccessor and newConstructorAccessor.
cdef extern u64 new_lazy_accessor(Thread* thread, Value* arguments, Method* detour) noexcept nogil
# For invokeImpl, which is called once the receiver and the number of arguments have been checked.
cdef extern u64 invoke_without_handle(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil
