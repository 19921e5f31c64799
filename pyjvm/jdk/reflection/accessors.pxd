"""Method.invoke and Constructor.newInstance, without method handles until they are hot.

The JDK's accessors are made with a null handle. Such a one has its Method or Constructor in its
hidden reference, and counts its calls in its hidden word. Two detours do the rest.
"""

from pyjvm.heap.layout cimport Object, Value
from pyjvm.runtime.model cimport Method, Thread
from pyjvm.system.types cimport u64

cdef extern from * nogil:
    """
    #define FACTORY "jdk/internal/reflect/MethodHandleAccessorFactory"
    """
    const char* FACTORY

# Counts a call in the accessor's hidden word.
cdef extern bint has_become_hot(Object* accessor) noexcept nogil
# Boxes as a handle does, by valueOf, which shares small values.
cdef extern Object* canonical_box(Thread* thread, char type, Value value) noexcept nogil
# For MethodHandleAccessorFactory's newMethodAccessor and newConstructorAccessor.
cdef extern u64 new_lazy_accessor(Thread* thread, Value* arguments, Method* detour) noexcept nogil
# For invokeImpl, which is called once the receiver and the number of arguments have been checked.
cdef extern u64 invoke_without_handle(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil
