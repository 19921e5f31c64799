"""Writes the class of a lambda. Reflection sees in it what it would in one of the JDK's."""

from bytecodes cimport (
    BC_AASTORE,
    BC_ANEWARRAY,
    BC_DUP,
    BC_GETFIELD,
    BC_INVOKEINTERFACE,
    BC_INVOKESPECIAL,
    BC_INVOKEVIRTUAL,
    BC_LDC_W,
    BC_NEW,
    BC_PUTFIELD,
)

from pyjvm.classfile.format cimport (
    ACC_BRIDGE,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PRIVATE,
    ACC_PUBLIC,
    ACC_STATIC,
    CONSTANT_FIELD,
    result_type,
    skip_type,
)
from pyjvm.runtime.bootstraps cimport REF_INVOKE_SPECIAL, REF_NEW_INVOKE_SPECIAL, invocation_of
from pyjvm.runtime.sites.conversions cimport emit_boxing, emit_conversion, type_code_of
from pyjvm.runtime.sites.writer cimport (
    ClassWriter,
    add_field,
    add_interface,
    add_method,
    emit,
    emit_call,
    emit_class,
    emit_int,
    emit_load,
    emit_member,
    emit_return,
    emit_string,
    finish_class,
    first_type,
    start_class,
    written,
)
from pyjvm.system.types cimport u32

cdef enum:
    NEW_OBJECT_SLOTS = 2  # the two references that `new` and `dup` leave
    WRITE_REPLACE_STACK = 16


cdef const char* capture_name(ClassWriter* writer, int position) noexcept nogil:
    return written(writer, "arg$%d", position + 1)


cdef const char* capture_type(ClassWriter* writer, const Lambda* spec, int position) noexcept nogil:
    cdef const char* type = spec.factory.descriptor + 1
    for _ in range(position):
        type = skip_type(type)
    return first_type(writer, type)


cdef void emit_capture(
    ClassWriter* writer, const Lambda* spec, int bytecode, int position
) noexcept nogil:
    emit_member(
        writer, bytecode, CONSTANT_FIELD, writer.name, capture_name(writer, position),
        capture_type(writer, spec, position),
    )


cdef const char* constructor_descriptor(ClassWriter* writer, const Lambda* spec) noexcept nogil:
    cdef const char* factory = spec.factory.descriptor
    return written(writer, "%.*sV", <int>(result_type(factory) - factory), factory)


cdef void write_constructor(ClassWriter* writer, const Lambda* spec) noexcept nogil:
    cdef u32 slot = emit_load(writer, c'L', 0)
    cdef int i
    emit_call(writer, BC_INVOKESPECIAL, "java/lang/Object", "<init>", "()V")
    for i in range(spec.factory.count):
        add_field(
            writer, ACC_PRIVATE | ACC_FINAL, capture_name(writer, i), capture_type(writer, spec, i)
        )
        emit_load(writer, c'L', 0)
        slot = emit_load(writer, type_code_of(spec.factory.parameters[i]), slot)
        emit_capture(writer, spec, BC_PUTFIELD, i)
    emit_return(writer, c'V')
    add_method(writer, ACC_PRIVATE, "<init>", constructor_descriptor(writer, spec), 3)


cdef void write_factory(ClassWriter* writer, const Lambda* spec) noexcept nogil:
    """Reflection skips methods whose names start with '<'."""
    cdef const char* descriptor = spec.factory.descriptor
    cdef u32 slot = 0
    cdef int i
    if spec.factory.count == 0:
        emit_load(writer, c'L', 0)
        descriptor = written(writer, "(%s)%s", result_type(descriptor), result_type(descriptor))
    else:
        emit_class(writer, BC_NEW, writer.name)
        emit(writer, BC_DUP)
        for i in range(spec.factory.count):
            slot = emit_load(writer, type_code_of(spec.factory.parameters[i]), slot)
        emit_call(
            writer, BC_INVOKESPECIAL, writer.name, "<init>", constructor_descriptor(writer, spec)
        )
    emit_return(writer, c'L')
    add_method(writer, ACC_PRIVATE | ACC_STATIC, "<factory>", descriptor, NEW_OBJECT_SLOTS + slot)


cdef void emit_implementation_call(ClassWriter* writer, const Lambda* spec) noexcept nogil:
    cdef int bytecode = invocation_of(spec.kind)
    if spec.kind == REF_INVOKE_SPECIAL:  # of a private method, which a nestmate calls virtually
        bytecode = BC_INVOKEINTERFACE if spec.user.access & ACC_INTERFACE else BC_INVOKEVIRTUAL
    emit_member(
        writer, bytecode, spec.tag, spec.referenced.name, spec.implementation.name,
        spec.implementation.descriptor,
    )


cdef void write_forwarder(
    ClassWriter* writer, const Lambda* spec, const Signature* method, u32 access
) noexcept nogil:
    cdef u32 slot = 1
    cdef int i
    if spec.kind == REF_NEW_INVOKE_SPECIAL:
        emit_class(writer, BC_NEW, spec.referenced.name)
        emit(writer, BC_DUP)
    for i in range(spec.factory.count):
        emit_load(writer, c'L', 0)
        emit_capture(writer, spec, BC_GETFIELD, i)
    for i in range(method.count):
        slot = emit_load(writer, type_code_of(method.parameters[i]), slot)
        emit_conversion(writer, method.parameters[i], spec.dynamic.parameters[i])
        emit_conversion(
            writer, spec.dynamic.parameters[i], spec.handle.parameters[spec.factory.count + i]
        )
    emit_implementation_call(writer, spec)
    if method.result.primitive != c'V':
        emit_conversion(writer, spec.handle.result, method.result)
    emit_return(writer, type_code_of(method.result))
    add_method(
        writer, access, spec.name, method.descriptor, NEW_OBJECT_SLOTS + 2 * spec.handle.count
    )


cdef void emit_captures_as_array(ClassWriter* writer, const Lambda* spec) noexcept nogil:
    cdef int i
    emit_int(writer, spec.factory.count)
    emit_class(writer, BC_ANEWARRAY, "java/lang/Object")
    for i in range(spec.factory.count):
        emit(writer, BC_DUP)
        emit_int(writer, i)
        emit_load(writer, c'L', 0)
        emit_capture(writer, spec, BC_GETFIELD, i)
        if spec.factory.parameters[i].primitive:
            emit_boxing(writer, spec.factory.parameters[i].primitive)
        emit(writer, BC_AASTORE)


cdef void write_replacement(ClassWriter* writer, const Lambda* spec) noexcept nogil:
    """Serialization writes a SerializedLambda in the lambda's place."""
    cdef const char* replacement = "java/lang/invoke/SerializedLambda"
    emit_class(writer, BC_NEW, replacement)
    emit(writer, BC_DUP)
    emit_class(writer, BC_LDC_W, spec.user.name)
    emit_string(writer, spec.factory.result.name)
    emit_string(writer, spec.name)
    emit_string(writer, spec.methods[0].descriptor)
    emit_int(writer, spec.kind)
    emit_string(writer, spec.referenced.name)
    emit_string(writer, spec.implementation.name)
    emit_string(writer, spec.implementation.descriptor)
    emit_string(writer, spec.dynamic.descriptor)
    emit_captures_as_array(writer, spec)
    emit_call(
        writer, BC_INVOKESPECIAL, replacement, "<init>",
        "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I"
        "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
        "[Ljava/lang/Object;)V",
    )
    emit_return(writer, c'L')
    add_method(
        writer, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()Ljava/lang/Object;", WRITE_REPLACE_STACK
    )


cdef public Method* define_lambda_class(Thread* thread, const Lambda* spec) noexcept nogil:
    cdef ClassWriter writer
    cdef int i
    start_class(&writer, spec.user, "$$Lambda")
    for i in range(spec.interface_count):
        add_interface(&writer, spec.interfaces[i].name)
    write_factory(&writer, spec)
    write_constructor(&writer, spec)
    for i in range(spec.method_count):
        write_forwarder(&writer, spec, &spec.methods[i], ACC_PUBLIC | (ACC_BRIDGE if i else 0))
    if spec.is_serializable:
        write_replacement(&writer, spec)
    cdef Class* cls = finish_class(thread, &writer)
    return &cls.methods[0] if cls else NULL
