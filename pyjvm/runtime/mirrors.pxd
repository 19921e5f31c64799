"""The java.lang.Class of each class, and what hangs off it."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread

# Makes the mirror and the arrays of statics. Nothing keeps the mirror alive yet.
cdef extern Object* create_mirror(
    Thread* thread, Class* cls, Object* protection_domain, Object* class_data
) noexcept nogil
# Sets the mirror's module, if the Module object exists by now.
cdef extern void set_mirror_module(Thread* thread, Class* cls) noexcept nogil
# What Class.getName returns: interned, and cached in the mirror.
cdef extern Object* binary_name_of(Thread* thread, Class* cls) noexcept nogil
# Keeps `obj` for as long as `holder`, a Class or a ClassLoader, lives; for good if that is NULL.
cdef extern bint keep_with(Thread* thread, Object* holder, Object* obj) noexcept nogil
