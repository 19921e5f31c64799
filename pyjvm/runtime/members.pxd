"""Looking up fields and methods. Nothing here throws, collects or runs Java code."""

from pyjvm.classfile.format cimport (
    ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC, TEXT_HASH_MASK, ClassFile, Constant,
    constant_at, text_at, text_hash_at,
)
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Field, Method, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u32

# What a lookup is for.
cdef public struct Wanted:
    const char* name
    const char* descriptor  # NULL for any, and then there is no key
    u32 key

cdef extern Wanted wanted_by(const char* name, const char* descriptor) noexcept nogil
# Each gives NULL if there is none. A NULL descriptor matches any.
cdef extern Method* declared_method(
    Class* cls, const char* name, const char* descriptor
) noexcept nogil
# In the order of JVMS 5.4.3.3 for a class, and of 5.4.3.4 for an interface.
cdef extern Method* find_wanted_method(Class* cls, const Wanted* wanted) noexcept nogil
cdef extern Field* find_wanted_field(Class* cls, const Wanted* wanted) noexcept nogil
# The method that the class declares with the name and the descriptor of `like`.
cdef extern Method* matching_method(Class* cls, const Method* like) noexcept nogil
# Appends the maximally specific superinterface methods that match `like` (JVMS 5.4.3.3).
cdef extern void maximally_specific(Class* cls, const Method* like, Vector* found) noexcept nogil

# For the fields of JDK classes that the VM relies on. A missing one is fatal.
cdef extern u32 offset_of(Class* cls, const char* name) noexcept nogil
cdef extern void* static_named(Class* cls, const char* name) noexcept nogil
# These three take the field of the topmost class that has one, so that no subclass can hide it.
cdef extern void* field_named(Object* obj, const char* name) noexcept nogil
cdef extern Object* get_reference(Object* obj, const char* name) noexcept nogil
cdef extern void set_reference(
    Thread* thread, Object* obj, const char* name, Object* value
) noexcept nogil


cdef inline u32 member_key(u32 name_hash, u32 descriptor_hash) noexcept nogil:
    return (name_hash & TEXT_HASH_MASK) * 0x9E3779B1U + (descriptor_hash & TEXT_HASH_MASK)


cdef inline Wanted wanted_at(const ClassFile* file, u32 index) noexcept nogil:
    """The member that a field or method constant names."""
    cdef const Constant* both = constant_at(file, constant_at(file, index).second)
    return Wanted(
        text_at(file, both.first), text_at(file, both.second),
        member_key(text_hash_at(file, both.first), text_hash_at(file, both.second)))


cdef inline Method* find_method(
    Class* cls, const char* name, const char* descriptor
) noexcept nogil:
    cdef Wanted wanted = wanted_by(name, descriptor)
    return find_wanted_method(cls, &wanted)


cdef inline Field* find_field(Class* cls, const char* name, const char* descriptor) noexcept nogil:
    cdef Wanted wanted = wanted_by(name, descriptor)
    return find_wanted_field(cls, &wanted)


cdef inline bint is_overridable(const Method* method) noexcept nogil:
    """Whether it takes part in overriding, on either side."""
    return not method.access & (ACC_PRIVATE | ACC_STATIC) and method.name[0] != c'<'


cdef inline bint may_be_overridden_from(const Method* method, const Class* cls) noexcept nogil:
    """JVMS 5.4.5, but for overriding by way of a third method."""
    return is_overridable(method) and (
        method.access & (ACC_PUBLIC | ACC_PROTECTED) != 0 or method.owner.package == cls.package)
