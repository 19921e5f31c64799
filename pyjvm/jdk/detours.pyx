"""A detour is a static method of a hidden class, which takes the callee's arguments."""

from libc.string cimport strcmp

from bytecodes cimport BC_GETFIELD, BC_IFNULL, BC_INVOKEINTERFACE, BC_INVOKESTATIC, BC_INVOKEVIRTUAL

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_INTERFACE, ACC_NATIVE, ACC_PRIVATE, ACC_STATIC, CONSTANT_FIELD,
    CONSTANT_INTERFACE_METHOD, CONSTANT_METHOD, skip_type, type_code,
)
from pyjvm.jdk.boot.exit_log cimport log_exit_if_wanted
from pyjvm.jdk.loaders.direct cimport define_resource
from pyjvm.jdk.reflection.accessors cimport invoke_without_handle, new_lazy_accessor
from pyjvm.jdk.reflection.field_accessors cimport access_without_handle, new_lazy_field_accessor
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.members cimport declared_method
from pyjvm.runtime.model cimport NativeBody
from pyjvm.runtime.sites.writer cimport (
    ClassWriter, add_method, bind_branch, emit_branch, emit_call, emit_load, emit_member,
    emit_return, finish_class, slots_of_parameters, start_class, written,
)
from pyjvm.system.types cimport u32


cdef void emit_arguments(ClassWriter* writer, const char* descriptor) noexcept nogil:
    cdef u32 slot = 0
    descriptor += 1
    while descriptor[0] != c')':
        slot = emit_load(writer, type_code(descriptor), slot)
        descriptor = skip_type(descriptor)


cdef void write_gate(
    ClassWriter* writer, const Method* callee, const char* type, const char* handle
) noexcept nogil:
    """An accessor that has its handle stays in Java, where the compiler can inline the call."""
    cdef bint by_interface = callee.owner.access & ACC_INTERFACE
    emit_load(writer, c'L', 0)
    emit_member(
        writer, BC_GETFIELD, CONSTANT_FIELD, writer.host.name, handle,
        "Ljava/lang/invoke/MethodHandle;")
    cdef u32 without_handle = emit_branch(writer, BC_IFNULL)
    emit_arguments(writer, type)
    emit_member(
        writer, BC_INVOKEINTERFACE if by_interface else BC_INVOKEVIRTUAL,
        CONSTANT_INTERFACE_METHOD if by_interface else CONSTANT_METHOD,
        callee.owner.name, callee.name, callee.descriptor)
    emit_return(writer, callee.result)
    bind_branch(writer, without_handle)
    emit_arguments(writer, type)
    emit_call(writer, BC_INVOKESTATIC, writer.name, callee.name, type)
    emit_return(writer, callee.result)
    add_method(writer, ACC_STATIC, "gate", type, slots_of_parameters(type))


cdef Method* new_detour(
    Thread* thread, Class* user, const Method* callee, NativeBody body
) noexcept nogil:
    cdef ClassWriter writer
    cdef const char* type = callee.descriptor
    cdef Class* host = user
    if body == access_without_handle:
        host = boot_class(thread, "jdk/internal/reflect/MethodHandleFieldAccessorImpl")
    if host == NULL:
        return NULL
    start_class(&writer, host, "$$Detour")
    if not callee.access & ACC_STATIC:
        type = written(&writer, "(L%s;%s", callee.owner.name, type + 1)
    add_method(&writer, ACC_STATIC | ACC_NATIVE, callee.name, type, 0)
    if body == invoke_without_handle:
        write_gate(&writer, callee, type, "target")
    elif body == access_without_handle:
        write_gate(&writer, callee, type, "setter" if callee.result == c'V' else "getter")
    cdef Class* cls = finish_class(thread, &writer)
    if cls == NULL:
        return NULL
    cls.methods[0].native_body = body
    return &cls.methods[cls.method_count - 1]


cdef inline bint is_call(
    const Class* user, const Method* callee, const char* user_name, const char* name
) noexcept nogil:
    return (callee.name[0] == name[0] and strcmp(callee.name, name) == 0
            and strcmp(user.name, user_name) == 0)


cdef NativeBody body_for(const Class* user, const Method* callee) noexcept nogil:
    cdef const char* factory = "jdk/internal/reflect/ReflectionFactory"
    if is_call(user, callee, "java/lang/Shutdown", "logRuntimeExit"):
        return log_exit_if_wanted
    if callee.access & ACC_PRIVATE and (
        is_call(user, callee, "java/net/URLClassLoader", "defineClass")
    ):
        return define_resource
    if callee.access & ACC_STATIC and (
        is_call(user, callee, factory, "newMethodAccessor")
        or is_call(user, callee, factory, "newConstructorAccessor")
    ):
        return new_lazy_accessor
    if callee.access & ACC_STATIC and is_call(user, callee, factory, "newFieldAccessor"):
        return new_lazy_field_accessor
    if callee.access & ACC_ABSTRACT and strcmp(user.name, "java/lang/reflect/Field") == 0 and (
        strcmp(callee.owner.name, "jdk/internal/reflect/FieldAccessor") == 0
    ):
        return access_without_handle
    if is_call(user, callee, "jdk/internal/reflect/DirectConstructorHandleAccessor", "invokeImpl"):
        return invoke_without_handle
    # The longer form is for caller-sensitive methods, which always have their handle.
    if callee.argument_count == 3 and (
        is_call(user, callee, "jdk/internal/reflect/DirectMethodHandleAccessor", "invokeImpl")
    ):
        return invoke_without_handle
    return NULL


cdef inline bint orders_conversions(const Class* user, const Method* callee) noexcept nogil:
    """MethodHandle.asType applies them in the order of this map, whose keys hash by identity.
    Each order gives other lambda forms, which the code of earlier runs would not fit.
    """
    return is_call(user, callee, "java/lang/invoke/MethodHandleImpl", "newHashMap")


cdef Method* ordered_map_factory(Thread* thread) noexcept nogil:
    cdef Class* cls = boot_class(thread, "java/util/LinkedHashMap")
    return declared_method(cls, "newLinkedHashMap", NULL) if cls else NULL


cdef public bint has_detour(const Class* user, const Method* callee) noexcept nogil:
    return body_for(user, callee) != NULL or orders_conversions(user, callee)


cdef public Method* detour_for(Thread* thread, Class* user, Method* callee) noexcept nogil:
    if orders_conversions(user, callee):
        return ordered_map_factory(thread)
    cdef NativeBody body = body_for(user, callee)
    return new_detour(thread, user, callee, body) if body else callee
