"""The fields, methods, constructors and record components that a class declares."""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    ACC_PUBLIC,
    CONSTANT_UTF8,
    ComponentInfo,
    constant_at,
    file_at,
    read_u16,
    text_at,
)
from pyjvm.heap.layout cimport Object
from pyjvm.jdk.reflection.objects cimport (
    attribute_bytes,
    constant_text,
    new_array_named,
    new_blank,
    reflect_field,
    reflect_method,
    reflected_field,
    reflected_method,
    type_mirror,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport link_class
from pyjvm.runtime.members cimport field_named, find_method, set_reference
from pyjvm.runtime.model cimport Class, Field, Method, Thread, mirrored_class, store_element
from pyjvm.system.buffer cimport Buffer, buffer_text, empty_buffer
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.types cimport i32, u8, u32

ctypedef Object* (*Reflect)(Thread* thread, void* member) noexcept nogil

cdef enum:
    PARAMETER_SIZE = 4  # of an entry of the MethodParameters attribute


cdef Object* take_members(
    Thread* thread, Class* cls, Vector* members, const char* class_name, Reflect reflect
) noexcept nogil:
    """Links the class and makes an array of its reflected members. Releases the vector."""
    if cls.file:
        link_class(thread, cls)
    cdef Object* array = new_array_named(thread, class_name, members.count)
    cdef u32 i
    for i in range(members.count):
        if not thread.pending:
            store_element(thread, array, i, reflect(thread, members.items[i]))
    vector_release(members)
    return array


cdef public Object* JVM_GetClassDeclaredFields(
    Thread* thread, Object* mirror, bint public_only
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef Vector fields = Vector(NULL, 0, 0)
    cdef int i
    for i in range(cls.field_count):
        if cls.fields[i].access & ACC_PUBLIC or not public_only:
            vector_append(&fields, &cls.fields[i])
    return take_members(thread, cls, &fields, "java/lang/reflect/Field", <Reflect>reflect_field)


cdef Object* declared_executables(
    Thread* thread, Class* cls, bint public_only, bint constructors, const char* class_name
) noexcept nogil:
    cdef Vector methods = Vector(NULL, 0, 0)
    cdef Method* method
    cdef int i
    for i in range(cls.method_count):
        method = &cls.methods[i]
        if strcmp(method.name, "<init>") == 0 if constructors else method.name[0] != c'<':
            if method.access & ACC_PUBLIC or not public_only:
                vector_append(&methods, method)
    return take_members(thread, cls, &methods, class_name, <Reflect>reflect_method)


cdef public Object* JVM_GetClassDeclaredMethods(
    Thread* thread, Object* mirror, bint public_only
) noexcept nogil:
    return declared_executables(
        thread, mirrored_class(mirror), public_only, False, "java/lang/reflect/Method"
    )


cdef public Object* JVM_GetClassDeclaredConstructors(
    Thread* thread, Object* mirror, bint public_only
) noexcept nogil:
    return declared_executables(
        thread, mirrored_class(mirror), public_only, True, "java/lang/reflect/Constructor"
    )


cdef Object* reflect_accessor(Thread* thread, Class* cls, const ComponentInfo* info) noexcept nogil:
    cdef Buffer descriptor = empty_buffer()
    buffer_text(&descriptor, "()")
    buffer_text(&descriptor, text_at(cls.file, info.descriptor))
    cdef Method* accessor = find_method(cls, text_at(cls.file, info.name), descriptor.data)
    free(descriptor.data)
    return reflect_method(thread, accessor) if accessor else NULL


cdef Object* reflect_component(
    Thread* thread, Class* cls, const ComponentInfo* info
) noexcept nogil:
    cdef Object* result = new_blank(thread, "java/lang/reflect/RecordComponent")
    if result == NULL:
        return NULL
    set_reference(thread, result, "clazz", cls.shape.mirror)
    set_reference(thread, result, "accessor", reflect_accessor(thread, cls, info))
    set_reference(thread, result, "name", constant_text(thread, cls, info.name))
    set_reference(
        thread, result, "type", type_mirror(thread, cls, text_at(cls.file, info.descriptor))
    )
    set_reference(thread, result, "signature", constant_text(thread, cls, info.annotated.signature))
    set_reference(
        thread, result, "annotations", attribute_bytes(thread, cls, info.annotated.annotations)
    )
    set_reference(
        thread, result, "typeAnnotations",
        attribute_bytes(thread, cls, info.annotated.type_annotations),
    )
    return result


cdef public Object* JVM_GetRecordComponents(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    if cls.file == NULL or not cls.file.is_record:
        return NULL
    cdef const ComponentInfo* infos = <const ComponentInfo*>file_at(cls.file, cls.file.components)
    cdef Object* array = new_array_named(
        thread, "java/lang/reflect/RecordComponent", cls.file.component_count
    )
    cdef int i
    for i in range(cls.file.component_count if array else 0):
        store_element(thread, array, i, reflect_component(thread, cls, &infos[i]))
    return array


cdef bint check_parameter_name(Thread* thread, Class* cls, u32 index) noexcept nogil:
    """JVMS 4.7.24 leaves this attribute to reflection, so the parser has not checked it."""
    cdef const char* error = "java/lang/IllegalArgumentException"
    if index >= cls.file.constant_count:
        throw_new(thread, error, "Constant pool index out of bounds")
    elif index != 0 and constant_at(cls.file, index).tag != CONSTANT_UTF8:
        throw_new(thread, error, "Wrong type at constant pool index")
    return thread.pending == NULL


cdef public Object* JVM_GetMethodParameters(Thread* thread, Object* executable) noexcept nogil:
    cdef Method* method = reflected_method(executable)
    if method.info.parameters.offset == 0:
        return NULL
    cdef const u8* table = file_at(method.owner.file, method.info.parameters.offset)
    cdef Object* array = new_array_named(thread, "java/lang/reflect/Parameter", table[0])
    cdef Object* parameter
    cdef const u8* entry
    cdef int i
    for i in range(table[0]):
        entry = table + 1 + PARAMETER_SIZE * i
        parameter = new_blank(thread, "java/lang/reflect/Parameter")
        if parameter == NULL or not check_parameter_name(thread, method.owner, read_u16(entry)):
            return NULL
        (<i32*>field_named(parameter, "index"))[0] = i
        (<i32*>field_named(parameter, "modifiers"))[0] = read_u16(entry + 2)
        set_reference(thread, parameter, "executable", executable)
        set_reference(
            thread, parameter, "name", constant_text(thread, method.owner, read_u16(entry))
        )
        store_element(thread, array, i, parameter)
    return array


cdef public Object* JVM_GetMethodTypeAnnotations(Thread* thread, Object* executable) noexcept nogil:
    cdef Method* method = reflected_method(executable)
    return attribute_bytes(thread, method.owner, method.info.annotated.type_annotations)


cdef public Object* JVM_GetFieldTypeAnnotations(Thread* thread, Object* reflected) noexcept nogil:
    cdef Field* field = reflected_field(reflected)
    return attribute_bytes(thread, field.owner, field.info.annotated.type_annotations)
