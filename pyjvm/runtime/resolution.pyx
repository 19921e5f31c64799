"""Resolving class, string, field and method references (JVMS 5.4.3).

Class.resolved holds a member as it resolved, before the checks of any one bytecode.
"""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    ACC_FINAL, ACC_NATIVE, ACC_STATIC, ACC_VARARGS, CONSTANT_INTERFACE_METHOD, Constant,
    class_name_at, constant_at, member_descriptor_at, member_name_at, text_at,
)
from pyjvm.runtime.access cimport check_class_access, check_field_access, check_method_access
from pyjvm.runtime.classes cimport keep_alive, load_class
from pyjvm.runtime.exceptions cimport INCOMPATIBLE, throw_new
from pyjvm.runtime.failures cimport repeat_failure, settle_constant
from pyjvm.runtime.loading.constraints cimport constrain_descriptor
from pyjvm.runtime.loading.hierarchy cimport is_interface
from pyjvm.runtime.loading.state cimport is_boot
from pyjvm.runtime.members cimport (
    Wanted, declared_method, find_wanted_field, find_wanted_method, wanted_at, wanted_by,
)
from pyjvm.runtime.model cimport is_subtype
from pyjvm.runtime.strings cimport intern_text
from pyjvm.system.atomics cimport load_pointer, store_pointer

from bytecodes cimport (
    BC_GETSTATIC, BC_INVOKEINTERFACE, BC_INVOKESPECIAL, BC_INVOKESTATIC, BC_INVOKEVIRTUAL,
    BC_PUTFIELD, BC_PUTSTATIC,
)

cdef enum:
    STRICT_FINALS_VERSION = 53  # from which only initialisers may set final fields


cdef public Class* resolve_class(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef Class* cls = <Class*>load_pointer(&user.resolved[index])
    if cls or repeat_failure(thread, user, index):
        return cls
    cls = load_class(thread, user.loader, class_name_at(user.file, index))
    if cls and not check_class_access(thread, user, cls):
        cls = NULL
    return <Class*>settle_constant(thread, user, index, cls)


cdef public Object* resolve_string(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef Object* string = <Object*>load_pointer(&user.resolved[index])
    if string:
        return string
    string = intern_text(thread, text_at(user.file, constant_at(user.file, index).first))
    if string == NULL or not keep_alive(thread, user, string):
        return NULL
    store_pointer(&user.resolved[index], string)
    return string


# ---- Fields

cdef bint constrain_field(Thread* thread, Class* user, Field* field) noexcept nogil:
    cdef Class* owner = field.owner
    cdef char* name = constrain_descriptor(thread.vm, field.descriptor, owner, user)
    if name == NULL:
        return True
    throw_new(
        thread, "java/lang/LinkageError",
        'loader constraint violation: when resolving field "%s" of type %N, the class loader %O '
        "of the current class, %N, and the class loader %O for the field's defining %K, %N, have "
        "different Class objects for type %N (%P; %P)",
        field.name, name, user.loader, user.name, owner.loader, owner, owner.name, name,
        user, owner)
    free(name)
    return False


cdef Field* look_up_field(Thread* thread, Class* user, Class* owner, Wanted wanted) noexcept nogil:
    cdef Field* field = find_wanted_field(owner, &wanted)
    if field == NULL:
        throw_new(
            thread, "java/lang/NoSuchFieldError", "Class %N does not have member field '%T %s'",
            owner.name, wanted.descriptor, wanted.name)
        return NULL
    if user and not (check_field_access(thread, user, owner, field)
                     and constrain_field(thread, user, field)):
        return NULL
    return field


cdef public Field* resolve_field_named(
    Thread* thread, Class* user, Class* owner, const char* name, const char* descriptor
) noexcept nogil:
    return look_up_field(thread, user, owner, wanted_by(name, descriptor))


cdef const char* static_word(bint is_static) noexcept nogil:
    return "static" if is_static else "non-static"


cdef void check_final_update(
    Thread* thread, Method* user, Class* owner, Field* field
) noexcept nogil:
    cdef bint is_static = field.access & ACC_STATIC
    cdef const char* initializer = "<clinit>" if is_static else "<init>"
    if user.owner != field.owner:
        throw_new(
            thread, "java/lang/IllegalAccessError",
            "Update to %s final field %N.%s attempted from a different class (%N) than the "
            "field's declaring class",
            static_word(is_static), owner.name, field.name, user.owner.name)
    elif field.owner.file.major >= STRICT_FINALS_VERSION and strcmp(user.name, initializer):
        throw_new(
            thread, "java/lang/IllegalAccessError",
            "Update to %s final field %N.%s attempted from a different method (%s) than the "
            "initializer method %s ",
            static_word(is_static), owner.name, field.name, user.name, initializer)


cdef public Field* resolve_field(
    Thread* thread, Method* user, u32 index, int bytecode
) noexcept nogil:
    cdef Class* cls = user.owner
    cdef Field* field = <Field*>load_pointer(&cls.resolved[index])
    cdef bint wants_static = bytecode == BC_GETSTATIC or bytecode == BC_PUTSTATIC
    cdef bint is_update = bytecode == BC_PUTSTATIC or bytecode == BC_PUTFIELD
    cdef int checked = ACC_STATIC | (ACC_FINAL if is_update else 0)
    if field and field.access & checked == (ACC_STATIC if wants_static else 0):
        return field
    cdef Class* owner = resolve_class(thread, cls, constant_at(cls.file, index).first)
    if owner == NULL:
        return NULL
    if field == NULL:
        field = look_up_field(thread, cls, owner, wanted_at(cls.file, index))
        if field == NULL:
            return NULL
        store_pointer(&cls.resolved[index], field)
    if wants_static != (field.access & ACC_STATIC != 0):
        throw_new(
            thread, INCOMPATIBLE, "Expected %s field %N.%s",
            static_word(wants_static), owner.name, field.name)
    elif field.access & ACC_FINAL and is_update:
        check_final_update(thread, user, owner, field)
    return NULL if thread.pending else field


# ---- Methods

cdef bint may_declare_polymorphic(const Class* cls) noexcept nogil:
    return is_boot(cls.loader) and (
        strcmp(cls.name, "java/lang/invoke/MethodHandle") == 0
        or strcmp(cls.name, "java/lang/invoke/VarHandle") == 0)


cdef public bint is_signature_polymorphic(const Method* method) noexcept nogil:
    """JVMS 2.9.3. Every native method of those two classes takes just an Object[]."""
    cdef int flags = ACC_NATIVE | ACC_VARARGS
    return method.access & flags == flags and may_declare_polymorphic(method.owner)


cdef Method* polymorphic_method(Class* cls, const char* name) noexcept nogil:
    while cls and not may_declare_polymorphic(cls):
        cls = cls.superclass
    cdef Method* method = declared_method(cls, name, NULL) if cls else NULL
    return method if method and is_signature_polymorphic(method) else NULL


cdef bint constrain_method(
    Thread* thread, Class* user, Class* owner, Method* method
) noexcept nogil:
    cdef Class* definer = method.owner
    cdef char* name = constrain_descriptor(thread.vm, method.descriptor, user, definer)
    if name == NULL:
        return True
    cdef const char* kind = "interface method" if is_interface(owner) else "method"
    throw_new(
        thread, "java/lang/LinkageError",
        "loader constraint violation: when resolving %s '%S' the class loader %O of the current "
        "class, %s, and the class loader %O for the method's defining class, %s, have different "
        "Class objects for the type %s used in the signature (%P; %P)",
        kind, owner.name, method.name, method.descriptor, user.loader, user.name,
        definer.loader, definer.name, name, user, definer)
    free(name)
    return False


cdef Method* look_up_method(
    Thread* thread, Class* user, Class* owner, Wanted wanted
) noexcept nogil:
    cdef Method* method = find_wanted_method(owner, &wanted)
    if method == NULL:
        method = polymorphic_method(owner, wanted.name)
    if method == NULL:
        throw_new(
            thread, "java/lang/NoSuchMethodError", "'%S'",
            owner.name, wanted.name, wanted.descriptor)
        return NULL
    if user and not (check_method_access(thread, user, owner, method)
                     and constrain_method(thread, user, owner, method)):
        return NULL
    return method


cdef bint check_owner_kind(Thread* thread, Class* owner, int bytecode) noexcept nogil:
    if bytecode == BC_INVOKEVIRTUAL and is_interface(owner):
        throw_new(thread, INCOMPATIBLE, "Found interface %N, but class was expected", owner.name)
    elif bytecode == BC_INVOKEINTERFACE and not is_interface(owner):
        throw_new(thread, INCOMPATIBLE, "Found class %N, but interface was expected", owner.name)
    return thread.pending == NULL


cdef inline bint suits_staticness(const Method* method, int bytecode) noexcept nogil:
    return (bytecode == BC_INVOKESTATIC) == (method.access & ACC_STATIC != 0)


cdef bint check_staticness(
    Thread* thread, Class* owner, Method* method, int bytecode
) noexcept nogil:
    if suits_staticness(method, bytecode):
        return True
    cdef const char* expected = "Expected instance not static"
    if bytecode == BC_INVOKESTATIC:
        expected = "Expected static"
    elif bytecode == BC_INVOKEVIRTUAL:
        expected = "Expecting non-static"
    throw_new(
        thread, INCOMPATIBLE, "%s method '%S'",
        expected, owner.name, method.name, method.descriptor)
    return False


cdef bint names_own_interface(Class* user, Class* owner) noexcept nogil:
    cdef int i
    for i in range(user.interface_count):
        if user.interfaces[i] == owner:
            return True
    return user == owner


cdef Method* link_special(Thread* thread, Class* user, Class* owner, Method* method) noexcept nogil:
    cdef Class* start = owner
    if method.name[0] == c'<':
        if method.owner != owner:
            throw_new(
                thread, "java/lang/NoSuchMethodError", "%N: method '%S' not found",
                owner.name, NULL, method.name, method.descriptor)
            return NULL
    elif user and is_interface(owner):
        if not names_own_interface(user, owner):
            throw_new(
                thread, INCOMPATIBLE,
                "Interface method reference: '%S', is not in a direct superinterface of %N",
                owner.name, method.name, method.descriptor, user.name)
            return NULL
    elif user and user != owner and is_subtype(user, owner):
        start = user.superclass
    if not check_staticness(thread, owner, method, BC_INVOKESPECIAL):
        return NULL
    return select_special(thread, method, start)


cdef Method* link_call(
    Thread* thread, Class* user, Class* owner, Method* method, int bytecode
) noexcept nogil:
    if bytecode == BC_INVOKESPECIAL:
        method = link_special(thread, user, owner, method)
    return method if method and check_staticness(thread, owner, method, bytecode) else NULL


cdef public Method* resolve_method_named(
    Thread* thread, Class* user, Class* owner, const char* name, const char* descriptor,
    int bytecode,
) noexcept nogil:
    if not check_owner_kind(thread, owner, bytecode):
        return NULL
    cdef Method* method = look_up_method(thread, user, owner, wanted_by(name, descriptor))
    return link_call(thread, user, owner, method, bytecode) if method else NULL


cdef public Method* resolve_method(
    Thread* thread, Class* user, u32 index, int bytecode
) noexcept nogil:
    """The verifier has seen to it that a constant's tag suits each bytecode that uses it."""
    cdef Method* method = <Method*>load_pointer(&user.resolved[index])
    if method and bytecode != BC_INVOKESPECIAL and suits_staticness(method, bytecode):
        return method
    cdef const Constant* reference = constant_at(user.file, index)
    cdef Class* owner = resolve_class(thread, user, reference.first)
    if owner == NULL or not check_owner_kind(thread, owner, bytecode):
        return NULL
    cdef const char* kind = "InterfaceMethodref" if is_interface(owner) else "Methodref"
    if is_interface(owner) != (reference.tag == CONSTANT_INTERFACE_METHOD):
        throw_new(
            thread, INCOMPATIBLE, "Method '%S' must be %s constant",
            owner.name, member_name_at(user.file, index), member_descriptor_at(user.file, index),
            kind)
        return NULL
    if method == NULL:
        method = look_up_method(thread, user, owner, wanted_at(user.file, index))
        if method == NULL:
            return NULL
        store_pointer(&user.resolved[index], method)
    return link_call(thread, user, owner, method, bytecode)
