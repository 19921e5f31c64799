"""The objects of java.lang.reflect. What makes one may run Java code, and gives NULL if it threw.

The `slot` of a Method, a Constructor or a Field is its index among those of its class.
"""

from pyjvm.classfile.format cimport Span
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Field, Method, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, u32

# A Method or, for <init>, a Constructor.
cdef extern Object* reflect_method(Thread* thread, Method* method) noexcept nogil
cdef extern Object* reflect_field(Thread* thread, Field* field) noexcept nogil
cdef extern Method* reflected_method(Object* executable) noexcept nogil
cdef extern Field* reflected_field(Object* field) noexcept nogil
cdef extern bint is_record(const Class* cls) noexcept nogil
# Whether not even reflection may change it.
cdef extern bint is_trusted_final(const Field* field) noexcept nogil
# An instance on which no constructor has run, or InstantiationException.
cdef extern Object* allocate_instance(Thread* thread, Class* cls) noexcept nogil

# The rest do nothing, and give NULL, if an exception is already pending.
# An instance of a boot class, on which no constructor has run.
cdef extern Object* new_blank(Thread* thread, const char* class_name) noexcept nogil
# An array whose elements are of a boot class.
cdef extern Object* new_array_named(Thread* thread, const char* element, i32 length) noexcept nogil
# A Class[] of the Class* in a vector, which is released in any case.
cdef extern Object* take_mirrors(Thread* thread, Vector* classes) noexcept nogil
# The body of an attribute as a byte[]; NULL if it is absent.
cdef extern Object* attribute_bytes(Thread* thread, Class* cls, Span span) noexcept nogil
# A text constant as an interned String; NULL for index 0.
cdef extern Object* constant_text(Thread* thread, Class* cls, u32 index) noexcept nogil
# The mirror of the first type of a descriptor in that class.
cdef extern Object* type_mirror(Thread* thread, Class* cls, const char* descriptor) noexcept nogil


cdef inline Object* mirror_or_null(const Class* cls) noexcept nogil:
    return cls.shape.mirror if cls else NULL
