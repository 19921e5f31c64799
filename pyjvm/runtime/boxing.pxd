"""Primitive values by their type_code: in memory, in boxes, and widened."""

from pyjvm.heap.layout cimport Object, Value
from pyjvm.runtime.model cimport Class, Thread

# These two take the address of a primitive field or element.
cdef extern Value read_value(const void* address, char type) noexcept nogil
cdef extern void write_value(void* address, char type, Value value) noexcept nogil
# Such as "java/lang/Integer" for I.
cdef extern const char* box_class_name(char type) noexcept nogil
# The primitive type that a class such as Integer holds, or 0.
cdef extern char boxed_type(const Class* cls) noexcept nogil
# A new box; the reference itself for L, and NULL for V. May collect, and may throw.
cdef extern Object* box(Thread* thread, char type, Value value) noexcept nogil
# Gives the type of what the box holds, or 0 for null and for other objects.
cdef extern char unbox(Object* obj, Value* value) noexcept nogil
# Whether the types are the same, or JLS 5.1.2 widens the one to the other.
cdef extern bint can_widen(char source, char target) noexcept nogil
# False, with the value as it was, unless can_widen.
cdef extern bint widen(Value* value, char source, char target) noexcept nogil
# The object as an argument of that type, unboxed and widened if need be. False if it does not fit.
cdef extern bint fit_value(Class* type, Object* given, Value* value) noexcept nogil
