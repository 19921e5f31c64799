"""The natives of jdk.internal.reflect.ConstantPool, through which annotations are parsed.

A pool's `constantPoolOop`, which each native is given, is the mirror of its class.
"""

from pyjvm.classfile.format cimport (
    CONSTANT_CLASS, CONSTANT_DOUBLE, CONSTANT_DYNAMIC, CONSTANT_FIELD, CONSTANT_FLOAT,
    CONSTANT_INTEGER, CONSTANT_INTERFACE_METHOD, CONSTANT_INVOKE_DYNAMIC, CONSTANT_LONG,
    CONSTANT_METHOD, CONSTANT_NAME_AND_TYPE, CONSTANT_STRING, CONSTANT_UTF8, Constant,
    class_name_at, constant_at, member_descriptor_at, member_name_at, number_bits,
)
from pyjvm.heap.layout cimport Object, Value
from pyjvm.jdk.reflection.objects cimport (
    constant_text,
    mirror_or_null,
    new_array_named,
    new_blank,
    reflect_field,
    reflect_method,
)
from pyjvm.runtime.classes cimport find_loaded_class
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.members cimport find_field, find_method, set_reference
from pyjvm.runtime.model cimport Class, Field, Method, Thread, mirrored_class, store_element
from pyjvm.runtime.resolution cimport resolve_class, resolve_string
from pyjvm.system.types cimport i8, i32, i64, u32

# Sets of tags.
cdef enum:
    METHODS = 1 << CONSTANT_METHOD | 1 << CONSTANT_INTERFACE_METHOD
    MEMBERS = METHODS | 1 << CONSTANT_FIELD
    NAMED = MEMBERS | 1 << CONSTANT_DYNAMIC | 1 << CONSTANT_INVOKE_DYNAMIC
    ANY_TAG = -1


cdef const Constant* checked(Thread* thread, Object* pool, i32 index, int tags) noexcept nogil:
    """The constant, or NULL and an exception unless it has one of the tags."""
    cdef Class* cls = mirrored_class(pool)
    cdef const char* error = "java/lang/IllegalArgumentException"
    if index < 0 or index >= cls.file.constant_count:
        throw_new(thread, error, "Constant pool index out of bounds")
    elif not tags >> constant_at(cls.file, index).tag & 1:
        throw_new(thread, error, "Wrong type at constant pool index")
    else:
        return constant_at(cls.file, index)
    return NULL


cdef Value number_at(Thread* thread, Object* pool, i32 index, int tag) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, 1 << tag)
    cdef Value value
    value.bits = number_bits(mirrored_class(pool).file, constant) if constant else 0
    return value


cdef Class* class_at(Thread* thread, Object* pool, i32 index, bint load) noexcept nogil:
    cdef Class* cls = mirrored_class(pool)
    if not checked(thread, pool, index, 1 << CONSTANT_CLASS):
        return NULL
    if load or find_loaded_class(cls.loader.names, class_name_at(cls.file, index)):
        return resolve_class(thread, cls, index)
    return NULL


cdef Object* member_at(
    Thread* thread, Object* pool, i32 index, int tags, bint load
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, tags)
    cdef Class* owner = class_at(thread, pool, constant.first, load) if constant else NULL
    if owner == NULL:
        return NULL
    cdef const char* name = member_name_at(mirrored_class(pool).file, index)
    cdef const char* descriptor = member_descriptor_at(mirrored_class(pool).file, index)
    cdef Method* method = find_method(owner, name, descriptor)
    cdef Field* field = find_field(owner, name, descriptor)
    if method or field:
        return reflect_method(thread, method) if method else reflect_field(thread, field)
    throw_new(
        thread, "java/lang/RuntimeException", "Unable to look up %s in target class",
        <const char*>"method" if tags == METHODS else <const char*>"field",
    )
    return NULL


cdef Object* texts_at(Thread* thread, Class* cls, const u32* indexes, int count) noexcept nogil:
    cdef Object* array = new_array_named(thread, "java/lang/String", count)
    cdef int i
    for i in range(count if array else 0):
        store_element(thread, array, i, constant_text(thread, cls, indexes[i]))
    return array


cdef public Object* JVM_GetClassConstantPool(Thread* thread, Object* mirror) noexcept nogil:
    if mirrored_class(mirror).file == NULL:
        return NULL
    cdef Object* result = new_blank(thread, "jdk/internal/reflect/ConstantPool")
    if result:
        set_reference(thread, result, "constantPoolOop", mirror)
    return result


cdef public i32 JVM_ConstantPoolGetSize(Thread* thread, Object* self, Object* pool) noexcept nogil:
    return mirrored_class(pool).file.constant_count


cdef public i8 JVM_ConstantPoolGetTagAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, ANY_TAG)
    return constant.tag if constant else 0


cdef public i32 JVM_ConstantPoolGetIntAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return number_at(thread, pool, index, CONSTANT_INTEGER).i


cdef public i64 JVM_ConstantPoolGetLongAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return number_at(thread, pool, index, CONSTANT_LONG).l


cdef public float JVM_ConstantPoolGetFloatAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return number_at(thread, pool, index, CONSTANT_FLOAT).f


cdef public double JVM_ConstantPoolGetDoubleAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return number_at(thread, pool, index, CONSTANT_DOUBLE).d


cdef public Object* JVM_ConstantPoolGetUTF8At(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, 1 << CONSTANT_UTF8)
    return constant_text(thread, mirrored_class(pool), index) if constant else NULL


cdef public Object* JVM_ConstantPoolGetStringAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, 1 << CONSTANT_STRING)
    return resolve_string(thread, mirrored_class(pool), index) if constant else NULL


cdef public Object* JVM_ConstantPoolGetClassAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return mirror_or_null(class_at(thread, pool, index, True))


cdef public Object* JVM_ConstantPoolGetClassAtIfLoaded(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return mirror_or_null(class_at(thread, pool, index, False))


cdef public Object* JVM_ConstantPoolGetMethodAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return member_at(thread, pool, index, METHODS, True)


cdef public Object* JVM_ConstantPoolGetMethodAtIfLoaded(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return member_at(thread, pool, index, METHODS, False)


cdef public Object* JVM_ConstantPoolGetFieldAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return member_at(thread, pool, index, 1 << CONSTANT_FIELD, True)


cdef public Object* JVM_ConstantPoolGetFieldAtIfLoaded(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    return member_at(thread, pool, index, 1 << CONSTANT_FIELD, False)


cdef public i32 JVM_ConstantPoolGetClassRefIndexAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, MEMBERS)
    return constant.first if constant else 0


cdef public i32 JVM_ConstantPoolGetNameAndTypeRefIndexAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, NAMED)
    return constant.second if constant else 0


cdef public Object* JVM_ConstantPoolGetNameAndTypeRefInfoAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, 1 << CONSTANT_NAME_AND_TYPE)
    if constant == NULL:
        return NULL
    cdef u32[2] texts = [constant.first, constant.second]
    return texts_at(thread, mirrored_class(pool), texts, 2)


cdef public Object* JVM_ConstantPoolGetMemberRefInfoAt(
    Thread* thread, Object* self, Object* pool, i32 index
) noexcept nogil:
    cdef const Constant* constant = checked(thread, pool, index, MEMBERS)
    if constant == NULL:
        return NULL
    cdef Class* cls = mirrored_class(pool)
    cdef const Constant* member = constant_at(cls.file, constant.second)
    cdef u32[3] texts = [constant_at(cls.file, constant.first).first, member.first, member.second]
    return texts_at(thread, cls, texts, 3)
