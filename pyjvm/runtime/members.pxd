"""Looking up fields and methods. Nothing here throws, collects or runs Java code."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Field, Method, Thread
from pyjvm.system.types cimport u32

# Each gives NULL if there is none. A NULL descriptor matches any.
cdef extern Method* declared_method(
    Class* cls, const char* name, const char* descriptor
) noexcept nogil
# In the order of JVMS 5.4.3.3 for a class, and of 5.4.3.4 for an interface.
cdef extern Method* find_method(Class* cls, const char* name, const char* descriptor) noexcept nogil
cdef extern Field* find_field(Class* cls, const char* name, const char* descriptor) noexcept nogil

# For the fields of JDK classes that the VM relies on. A missing one is fatal.
cdef extern u32 offset_of(Class* cls, const char* name) noexcept nogil
cdef extern void* field_named(Object* obj, const char* name) noexcept nogil
cdef extern void* static_named(Class* cls, const char* name) noexcept nogil
cdef extern Object* get_reference(Object* obj, const char* name) noexcept nogil
cdef extern void set_reference(
    Thread* thread, Object* obj, const char* name, Object* value
) noexcept nogil
