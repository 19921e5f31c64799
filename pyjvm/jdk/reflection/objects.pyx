"""Making the objects of java.lang.reflect from the VM's metadata, and the way back."""

from libc.string cimport memcpy, strcmp

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_STATIC,
    Annotated,
    file_at,
    read_u16,
    result_type,
    skip_type,
    text_at,
)
from pyjvm.heap.layout cimport array_data
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.classes cimport (
    array_class_of,
    boot_class,
    load_class,
    load_type,
    primitive_class,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport field_named, get_reference, set_reference
from pyjvm.runtime.model cimport CLASS_INITIALIZED, mirrored_class, store_element
from pyjvm.runtime.resolution cimport resolve_class
from pyjvm.runtime.strings cimport intern_text
from pyjvm.system.atomics cimport load_acquire
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.types cimport UNLIKELY, u8

# The access flags that JVMS 4.5 and 4.6 assign.
cdef enum:
    FIELD_MODIFIERS = 0x50DF
    METHOD_MODIFIERS = 0x1DFF


cdef public Object* allocate_instance(Thread* thread, Class* cls) noexcept nogil:
    if UNLIKELY(cls.file == NULL or cls.access & (ACC_ABSTRACT | ACC_INTERFACE)):
        throw_new(thread, "java/lang/InstantiationException", "%N", cls.name)
    elif UNLIKELY(cls == thread.vm.known.class_class):
        throw_new(thread, "java/lang/IllegalAccessException", "%N", cls.name)
    elif load_acquire(&cls.state) == CLASS_INITIALIZED or initialize_class(thread, cls):
        return new_instance(thread, cls)
    return NULL


cdef public Object* new_blank(Thread* thread, const char* class_name) noexcept nogil:
    cdef Class* cls = NULL if thread.pending else boot_class(thread, class_name)
    return new_instance(thread, cls) if cls else NULL


cdef Object* new_array_of(Thread* thread, Class* element, i32 length) noexcept nogil:
    cdef Class* cls = NULL if thread.pending else array_class_of(thread, element)
    return new_array(thread, cls, length) if cls else NULL


cdef public Object* new_array_named(Thread* thread, const char* element, i32 length) noexcept nogil:
    if thread.pending:
        return NULL
    return new_array_of(thread, load_class(thread, thread.vm.boot_loader, element), length)


cdef public Object* take_mirrors(Thread* thread, Vector* classes) noexcept nogil:
    cdef Object* array = new_array_of(thread, thread.vm.known.class_class, classes.count)
    cdef u32 i
    for i in range(classes.count if array else 0):
        store_element(thread, array, i, (<Class*>classes.items[i]).shape.mirror)
    vector_release(classes)
    return array


cdef public Object* attribute_bytes(Thread* thread, Class* cls, Span span) noexcept nogil:
    if span.offset == 0:
        return NULL
    cdef Object* array = new_array_of(thread, primitive_class(thread.vm, c'B'), span.length)
    if array:
        memcpy(array_data(array), file_at(cls.file, span.offset), span.length)
    return array


cdef public Object* constant_text(Thread* thread, Class* cls, u32 index) noexcept nogil:
    return NULL if thread.pending or index == 0 else intern_text(thread, text_at(cls.file, index))


cdef public Object* type_mirror(Thread* thread, Class* cls, const char* descriptor) noexcept nogil:
    return NULL if thread.pending else mirror_or_null(load_type(thread, cls.loader, descriptor))


cdef Object* parameter_types(Thread* thread, Method* method) noexcept nogil:
    cdef Vector classes = Vector(NULL, 0, 0)
    cdef const char* type = method.descriptor + 1
    while type[0] != c')' and not thread.pending:
        vector_append(&classes, load_type(thread, method.owner.loader, type))
        type = skip_type(type)
    return take_mirrors(thread, &classes)


cdef Object* exception_types(Thread* thread, Method* method) noexcept nogil:
    cdef Vector classes = Vector(NULL, 0, 0)
    cdef const u8* table = file_at(method.owner.file, method.info.exceptions.offset)
    cdef u32 i
    for i in range(read_u16(table) if method.info.exceptions.offset else 0):
        if not thread.pending:
            vector_append(
                &classes, resolve_class(thread, method.owner, read_u16(table + 2 + 2 * i))
            )
    return take_mirrors(thread, &classes)


cdef Object* new_member(
    Thread* thread, const char* class_name, Class* owner, i32 slot, i32 modifiers,
    const Annotated* annotated,
) noexcept nogil:
    """Fills in what fields, methods and constructors have in common."""
    cdef Object* member = new_blank(thread, class_name)
    if member:
        (<i32*>field_named(member, "slot"))[0] = slot
        (<i32*>field_named(member, "modifiers"))[0] = modifiers
        set_reference(thread, member, "clazz", owner.shape.mirror)
        set_reference(
            thread, member, "signature", constant_text(thread, owner, annotated.signature)
        )
        set_reference(
            thread, member, "annotations", attribute_bytes(thread, owner, annotated.annotations)
        )
    return member


cdef public Object* reflect_method(Thread* thread, Method* method) noexcept nogil:
    cdef Class* owner = method.owner
    cdef bint is_constructor = strcmp(method.name, "<init>") == 0
    cdef const char* class_name = "java/lang/reflect/Method"
    if is_constructor:
        class_name = "java/lang/reflect/Constructor"
    cdef Object* result = new_member(
        thread, class_name, owner, method - owner.methods, method.access & METHOD_MODIFIERS,
        &method.info.annotated,
    )
    if result == NULL:
        return NULL
    set_reference(thread, result, "parameterTypes", parameter_types(thread, method))
    if not is_constructor:
        set_reference(thread, result, "name", constant_text(thread, owner, method.info.name))
        set_reference(
            thread, result, "returnType", type_mirror(thread, owner, result_type(method.descriptor))
        )
        set_reference(
            thread, result, "annotationDefault",
            attribute_bytes(thread, owner, method.info.annotation_default),
        )
    set_reference(thread, result, "exceptionTypes", exception_types(thread, method))
    set_reference(
        thread, result, "parameterAnnotations",
        attribute_bytes(thread, owner, method.info.parameter_annotations),
    )
    return NULL if thread.pending else result


cdef public Object* reflect_field(Thread* thread, Field* field) noexcept nogil:
    cdef Class* owner = field.owner
    cdef Object* result = new_member(
        thread, "java/lang/reflect/Field", owner, field - owner.fields,
        field.access & FIELD_MODIFIERS, &field.info.annotated,
    )
    if result == NULL:
        return NULL
    (<u8*>field_named(result, "trustedFinal"))[0] = is_trusted_final(field)
    set_reference(thread, result, "name", constant_text(thread, owner, field.info.name))
    set_reference(thread, result, "type", type_mirror(thread, owner, field.descriptor))
    return NULL if thread.pending else result


cdef public Method* reflected_method(Object* executable) noexcept nogil:
    cdef Class* owner = mirrored_class(get_reference(executable, "clazz"))
    return &owner.methods[(<i32*>field_named(executable, "slot"))[0]]


cdef public Field* reflected_field(Object* field) noexcept nogil:
    cdef Class* owner = mirrored_class(get_reference(field, "clazz"))
    return &owner.fields[(<i32*>field_named(field, "slot"))[0]]


cdef public bint is_record(const Class* cls) noexcept nogil:
    return (
        cls.file != NULL and cls.file.is_record and cls.access & ACC_FINAL != 0
        and strcmp(cls.superclass.name, "java/lang/Record") == 0
    )


cdef public bint is_trusted_final(const Field* field) noexcept nogil:
    return field.access & ACC_FINAL != 0 and (
        field.access & ACC_STATIC != 0 or field.owner.is_hidden or is_record(field.owner)
    )
