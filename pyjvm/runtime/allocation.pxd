"""New Java objects. Each is zeroed, or NULL with an exception pending. All may collect."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.types cimport i32

# The class must be initialised, and not abstract. Registers the object if it has a finalizer.
cdef extern Object* new_instance(Thread* thread, Class* cls) noexcept nogil
cdef extern Object* new_array(Thread* thread, Class* array_class, i32 length) noexcept nogil
cdef extern Object* new_multi_array(
    Thread* thread, Class* array_class, int dimensions, const i32* lengths
) noexcept nogil
# A shallow copy, whether or not the object is Cloneable.
cdef extern Object* clone_object(Thread* thread, Object* original) noexcept nogil
