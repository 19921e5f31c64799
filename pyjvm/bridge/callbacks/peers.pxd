"""Java objects that stand for Python objects. All methods of a peer's class are native."""

from pyjvm.bridge.wrappers.objects cimport Realm
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Method

# In the VM state: the peer keeps the value from now on.
cdef void hold(Realm realm, Object* peer, value) noexcept
# Call it before making a peer. It may collect, and run finalizers.
cdef int tidy_peers(Realm realm) except -1
cdef bint is_python_method(const Method* method) noexcept nogil
