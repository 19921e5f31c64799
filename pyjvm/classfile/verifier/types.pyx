"""Gives each class and array name a number, and relates them with as few questions as it can."""

from libc.string cimport memcpy, strcmp, strlen

from pyjvm.classfile.format cimport class_name_at, skip_type, text_at, type_code
from pyjvm.classfile.verifier.failures cimport fail_loading
from pyjvm.classfile.verifier.interface cimport (
    ANSWER_FAILED, ANSWER_INTERFACE, ANSWER_NO, ANSWER_YES,
)
from pyjvm.classfile.verifier.state cimport OBJECT, verifier_allocate
from pyjvm.system.containers cimport table_get, table_put, vector_append


cdef Type add_name(Verifier* verifier, const char* name) noexcept nogil:
    cdef Type type = FIRST_NAMED + verifier.names.count
    vector_append(&verifier.names, name)
    table_put(&verifier.types, name, <void*><size_t>type)
    return type


cdef public Type named_type(Verifier* verifier, const char* name) noexcept nogil:
    """The name must outlive the verifier."""
    return <Type><size_t>table_get(&verifier.types, name) or add_name(verifier, name)


cdef Type spelled_type(Verifier* verifier, size_t length) noexcept nogil:
    """The type whose name is in verifier.spelling."""
    verifier.spelling[length] = 0
    cdef Type type = <Type><size_t>table_get(&verifier.types, verifier.spelling)
    if type:
        return type
    cdef void* name = verifier_allocate(verifier, length + 1)
    return add_name(verifier, <char*>memcpy(name, verifier.spelling, length))


cdef Type descriptor_type(Verifier* verifier, const char* descriptor) noexcept nogil:
    if type_code(descriptor) != c'L':
        return primitive_type(descriptor[0])
    cdef bint is_class = descriptor[0] == c'L'
    cdef size_t length = skip_type(descriptor) - descriptor - 2 * is_class
    memcpy(verifier.spelling, descriptor + is_class, length)
    return spelled_type(verifier, length)


cdef public Type class_type(Verifier* verifier, u32 index) noexcept nogil:
    if verifier.constant_types[index] == TOP:
        verifier.constant_types[index] = named_type(verifier, class_name_at(verifier.file, index))
    return verifier.constant_types[index]


cdef public Type field_type(Verifier* verifier, u32 index) noexcept nogil:
    if verifier.constant_types[index] == TOP:
        verifier.constant_types[index] = descriptor_type(verifier, text_at(verifier.file, index))
    return verifier.constant_types[index]


cdef Signature* parse_signature(Verifier* verifier, const char* descriptor) noexcept nogil:
    cdef const char* rest = descriptor + 1
    cdef u32 i, count = 0
    while rest[0] != c')':
        rest = skip_type(rest)
        count += 1
    cdef Signature* signature = <Signature*>verifier_allocate(
        verifier, sizeof(Signature) + count * sizeof(Type)
    )
    signature.result = descriptor_type(verifier, rest + 1)
    signature.count = count
    rest = descriptor + 1
    for i in range(count):
        signature.parameters[i] = descriptor_type(verifier, rest)
        signature.slots += 1 + is_wide(signature.parameters[i])
        rest = skip_type(rest)
    return signature


cdef public const Signature* method_signature(Verifier* verifier, u32 index) noexcept nogil:
    if verifier.signatures[index] == NULL:
        verifier.signatures[index] = parse_signature(verifier, text_at(verifier.file, index))
    return verifier.signatures[index]


cdef public Type component_type(Verifier* verifier, Type array) noexcept nogil:
    return descriptor_type(verifier, name_of(verifier, array) + 1)


cdef public Type array_type(Verifier* verifier, Type component) noexcept nogil:
    cdef const char* name = name_of(verifier, component)
    cdef size_t length = strlen(name)
    cdef bint is_class = name[0] != c'['
    memcpy(verifier.spelling, <const char*>"[L", 2)
    memcpy(verifier.spelling + 1 + is_class, name, length)
    verifier.spelling[length + 2] = c';'
    return spelled_type(verifier, length + 1 + 2 * is_class)


cdef Answer relate_arrays(Verifier* verifier, Type source, Type target) noexcept nogil:
    if (
        not is_array(verifier, source)
        or type_code(name_of(verifier, source) + 1) != c'L'
        or type_code(name_of(verifier, target) + 1) != c'L'
    ):
        return ANSWER_NO
    source = component_type(verifier, source)
    target = component_type(verifier, target)
    return ANSWER_NO if relate_types(verifier, source, target) == ANSWER_NO else ANSWER_YES


cdef public Answer relate_types(Verifier* verifier, Type source, Type target) noexcept nogil:
    if target == OBJECT:
        return ANSWER_YES
    if is_array(verifier, target):
        return relate_arrays(verifier, source, target)
    cdef const char* name = name_of(verifier, target)
    cdef const char* subclass = NULL
    if not is_array(verifier, source):
        subclass = name_of(verifier, source)
    cdef Answer answer = verifier.hierarchy.is_superclass(verifier.hierarchy, name, subclass)
    if answer == ANSWER_FAILED:
        fail_loading(verifier)
    if answer == ANSWER_INTERFACE and subclass == NULL:
        if strcmp(name, "java/lang/Cloneable") and strcmp(name, "java/io/Serializable"):
            return ANSWER_NO
    return answer
