"""What java.lang.Class tells of a class itself: its name, supertypes, flags and attributes."""

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_FINAL, ACC_PUBLIC, ClassFile
from pyjvm.heap.layout cimport Object
from pyjvm.jdk.reflection.objects cimport attribute_bytes, constant_text, is_record, take_mirrors
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.mirrors cimport binary_name_of
from pyjvm.runtime.model cimport Class, Thread, is_instance, is_subtype, mirrored_class
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.types cimport i32


cdef public Object* JVM_InitClassName(Thread* thread, Object* mirror) noexcept nogil:
    return binary_name_of(thread, mirrored_class(mirror))


cdef public bint Native_java_lang_Class_isInstance(
    Thread* thread, Object* self, Object* obj
) noexcept nogil:
    return is_instance(obj, mirrored_class(self))


cdef public bint Native_java_lang_Class_isAssignableFrom(
    Thread* thread, Object* self, Object* other
) noexcept nogil:
    if other == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
        return False
    return is_subtype(mirrored_class(other), mirrored_class(self))


cdef public Object* JVM_GetClassInterfaces(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef Vector interfaces = Vector(NULL, 0, 0)
    cdef int i
    for i in range(cls.interface_count):
        vector_append(&interfaces, cls.interfaces[i])
    return take_mirrors(thread, &interfaces)


cdef public bint JVM_IsHiddenClass(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return cls.is_hidden and cls.file != NULL


cdef public bint JVM_IsRecord(Thread* thread, Object* mirror) noexcept nogil:
    return is_record(mirrored_class(mirror))


cdef public i32 JVM_GetClassAccessFlags(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    if cls.primitive:
        return ACC_ABSTRACT | ACC_FINAL | ACC_PUBLIC
    return cls.file.access if cls.file else 0


cdef public i32 JVM_GetClassFileVersion(Thread* thread, Object* mirror) noexcept nogil:
    cdef const ClassFile* file = mirrored_class(mirror).file
    if file == NULL:
        file = thread.vm.known.object_class.file
    return <i32>file.minor << 16 | file.major


cdef public Object* JVM_GetClassSignature(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return constant_text(thread, cls, cls.file.annotated.signature) if cls.file else NULL


cdef public Object* JVM_GetClassAnnotations(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return attribute_bytes(thread, cls, cls.file.annotated.annotations) if cls.file else NULL


cdef public Object* JVM_GetClassTypeAnnotations(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    return attribute_bytes(thread, cls, cls.file.annotated.type_annotations) if cls.file else NULL
