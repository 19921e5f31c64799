"""What Unsafe tells of the layout of objects, and does with classes."""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.classfile.format cimport ACC_STATIC
from pyjvm.heap.layout cimport ARRAY_DATA, Object, array_data
from pyjvm.jdk.reflection.objects cimport allocate_instance, reflected_field
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.model cimport (
    CLASS_INITIALIZED,
    Class,
    Field,
    Thread,
    mirrored_class,
    static_base,
)
from pyjvm.runtime.strings cimport string_text
from pyjvm.system.atomics cimport load_acquire
from pyjvm.system.types cimport i32, i64

cdef extern from "<stdlib.h>" nogil:
    int getloadavg(double* averages, int count)


cdef Field* checked_field(Thread* thread, Object* reflected, bint is_static) noexcept nogil:
    cdef Field* field = reflected_field(reflected)
    if (field.access & ACC_STATIC != 0) == is_static:
        return field
    throw_new(thread, "java/lang/IllegalArgumentException", NULL)
    return NULL


cdef bint check_array_class(Thread* thread, Object* mirror) noexcept nogil:
    if mirrored_class(mirror).component == NULL:
        throw_new(thread, "java/lang/IllegalArgumentException", "not an array class")
    return thread.pending == NULL


cdef public void Native_jdk_internal_misc_Unsafe_registerNatives(
    Thread* thread
) noexcept nogil:
    pass


cdef public i64 Native_jdk_internal_misc_Unsafe_objectFieldOffset0(
    Thread* thread, Object* self, Object* reflected
) noexcept nogil:
    cdef Field* field = checked_field(thread, reflected, False)
    return field.offset if field else 0


cdef public i64 Native_jdk_internal_misc_Unsafe_objectFieldOffset1(
    Thread* thread, Object* self, Object* mirror, Object* name
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef char* text = string_text(thread.vm, name)
    cdef int i = 0
    while i < cls.field_count and strcmp(cls.fields[i].name, text) != 0:
        i += 1
    free(text)
    if i == cls.field_count:
        throw_new(thread, "java/lang/InternalError", NULL)
        return 0
    return cls.fields[i].offset


cdef public i64 Native_jdk_internal_misc_Unsafe_staticFieldOffset0(
    Thread* thread, Object* self, Object* reflected
) noexcept nogil:
    cdef Field* field = checked_field(thread, reflected, True)
    return field.offset if field else 0


cdef public Object* Native_jdk_internal_misc_Unsafe_staticFieldBase0(
    Thread* thread, Object* self, Object* reflected
) noexcept nogil:
    cdef Field* field = checked_field(thread, reflected, True)
    return static_base(field) if field else NULL


cdef public i32 Native_jdk_internal_misc_Unsafe_arrayBaseOffset0(
    Thread* thread, Object* self, Object* mirror
) noexcept nogil:
    return ARRAY_DATA if check_array_class(thread, mirror) else 0


cdef public i32 Native_jdk_internal_misc_Unsafe_arrayIndexScale0(
    Thread* thread, Object* self, Object* mirror
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return 1 << cls.shape.element_shift if check_array_class(thread, mirror) else 0


cdef public bint Native_jdk_internal_misc_Unsafe_shouldBeInitialized0(
    Thread* thread, Object* self, Object* mirror
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return cls.file != NULL and load_acquire(&cls.state) != CLASS_INITIALIZED


cdef public void Native_jdk_internal_misc_Unsafe_ensureClassInitialized0(
    Thread* thread, Object* self, Object* mirror
) noexcept nogil:
    if mirrored_class(mirror).file:
        initialize_class(thread, mirrored_class(mirror))


cdef public Object* Native_jdk_internal_misc_Unsafe_allocateInstance(
    Thread* thread, Object* self, Object* mirror
) noexcept nogil:
    if mirror == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return NULL
    return allocate_instance(thread, mirrored_class(mirror))


cdef public Object* Native_jdk_internal_misc_Unsafe_defineClass0(
    Thread* thread, Object* self, Object* name, Object* bytes, i32 offset, i32 length,
    Object* loader, Object* protection_domain,
) noexcept nogil:
    return call_static(
        thread, "java/lang/ClassLoader", "defineClass1",
        "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;"
        "Ljava/lang/String;)Ljava/lang/Class;",
        loader, name, bytes, offset, length, protection_domain, NULL,
    ).p


cdef public void Native_jdk_internal_misc_Unsafe_throwException(
    Thread* thread, Object* self, Object* exception
) noexcept nogil:
    if exception == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    else:
        thread.pending = exception


cdef public Object* Native_jdk_internal_misc_Unsafe_getUncompressedObject(
    Thread* thread, Object* self, i64 address
) noexcept nogil:
    return (<Object**>address)[0]


cdef public i32 Native_jdk_internal_misc_Unsafe_getLoadAverage0(
    Thread* thread, Object* self, Object* averages, i32 count
) noexcept nogil:
    return getloadavg(<double*>array_data(averages), count)
