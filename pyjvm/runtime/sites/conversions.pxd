"""The conversions that LambdaMetafactory documents, between a function's types and a method's."""

from pyjvm.runtime.model cimport Class, Thread
from pyjvm.runtime.sites.writer cimport ClassWriter

# For types other than void. Arguments are strict: they may not need a cast. May throw.
cdef extern bint is_adaptable(
    Thread* thread, Class* source, Class* target, bint strict
) noexcept nogil
# Converts the top of the stack between types that are adaptable, or the same.
cdef extern void emit_conversion(ClassWriter* writer, Class* source, Class* target) noexcept nogil
cdef extern void emit_boxing(ClassWriter* writer, char type) noexcept nogil


cdef inline char type_code_of(const Class* cls) noexcept nogil:
    return cls.primitive if cls.primitive else c'L'
