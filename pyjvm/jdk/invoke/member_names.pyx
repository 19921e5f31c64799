"""Resolving MemberNames. The hidden word of a resolved one is its Method* or its Field*."""

from libc.stdlib cimport free
from libc.string cimport strcmp, strncmp

from pyjvm.classfile.format cimport (
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PRIVATE,
    ACC_STATIC,
    ACC_VARARGS,
    MARK_CALLER_SENSITIVE,
)
from pyjvm.heap.layout cimport Object, Value, array_length, load_element
from pyjvm.jdk.reflection.objects cimport (
    is_trusted_final,
    new_array_named,
    reflected_field,
    reflected_method,
)
from pyjvm.runtime.bootstraps cimport (
    REF_GET_FIELD,
    REF_GET_STATIC,
    REF_INVOKE_INTERFACE,
    REF_INVOKE_SPECIAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    invocation_of,
)
from pyjvm.runtime.boxing cimport box
from pyjvm.runtime.exceptions cimport is_pending, throw_new
from pyjvm.runtime.initialization cimport link_class
from pyjvm.runtime.members cimport field_named, find_method, get_reference, set_reference
from pyjvm.runtime.model cimport (
    Class,
    Field,
    Method,
    Thread,
    class_of,
    hidden_word,
    mirrored_class,
    set_hidden_word,
    static_base,
    store_element,
)
from pyjvm.runtime.resolution cimport (
    is_signature_polymorphic,
    resolve_field_named,
    resolve_method_named,
)
from pyjvm.runtime.sites.shared cimport invoker_adapter
from pyjvm.runtime.strings cimport intern_text, string_text
from pyjvm.system.buffer cimport Buffer, buffer_text, buffer_u8, empty_buffer
from pyjvm.system.types cimport i32, i64

# MemberName.flags, above the modifiers.
cdef enum:
    IS_METHOD = 0x10000
    IS_CONSTRUCTOR = 0x20000
    IS_FIELD = 0x40000
    CALLER_SENSITIVE = 0x100000
    TRUSTED_FINAL = 0x200000
    KIND_SHIFT = 24
    KIND_MASK = 0xF

cdef enum:
    LOOKUP_UNCONDITIONAL = 0x20  # in the modes of the public Lookup, which has no class of its own


cdef i32* flags_of(Object* member) noexcept nogil:
    return <i32*>field_named(member, "flags")


cdef int kind_of(Object* member) noexcept nogil:
    return flags_of(member)[0] >> KIND_SHIFT & KIND_MASK


cdef void fill_in(
    Thread* thread, Object* member, Class* holder, void* target, i32 flags, int kind
) noexcept nogil:
    flags_of(member)[0] = flags | kind << KIND_SHIFT
    set_reference(thread, member, "clazz", holder.shape.mirror)
    set_hidden_word(member, target)


cdef void fill_in_field(Thread* thread, Object* member, Field* field, bint setter) noexcept nogil:
    cdef int kind = REF_PUT_FIELD if setter else REF_GET_FIELD
    if field.access & ACC_STATIC:
        kind = REF_PUT_STATIC if setter else REF_GET_STATIC
    cdef i32 flags = field.access | IS_FIELD | (TRUSTED_FINAL if is_trusted_final(field) else 0)
    fill_in(thread, member, field.owner, field, flags, kind)


cdef int invocation_kind(const Method* method, const Class* holder, bint special) noexcept nogil:
    if method.access & ACC_STATIC:
        return REF_INVOKE_STATIC
    if special or method.access & (ACC_PRIVATE | ACC_FINAL) or method.owner.access & ACC_FINAL:
        return REF_INVOKE_SPECIAL
    return REF_INVOKE_INTERFACE if holder.access & ACC_INTERFACE else REF_INVOKE_VIRTUAL


cdef void fill_in_method(
    Thread* thread, Object* member, Method* method, Class* referenced, bint special
) noexcept nogil:
    cdef bint is_constructor = strcmp(method.name, "<init>") == 0
    cdef i32 flags = method.access | (IS_CONSTRUCTOR if is_constructor else IS_METHOD)
    if method.marks & MARK_CALLER_SENSITIVE:
        flags |= CALLER_SENSITIVE
    # An interface's method that is called virtually counts as a member of the inheriting class.
    cdef Class* holder = method.owner
    if holder.access & ACC_INTERFACE and not referenced.access & ACC_INTERFACE and not special:
        holder = referenced
    cdef int kind = invocation_kind(method, holder, special or is_constructor)
    fill_in(thread, member, holder, method, flags, kind)


cdef public void Native_java_lang_invoke_MethodHandleNatives_init(
    Thread* thread, Object* member, Object* reflected
) noexcept nogil:
    if strcmp(class_of(reflected).name, "java/lang/reflect/Field") == 0:
        fill_in_field(thread, member, reflected_field(reflected), False)
        return
    cdef Method* method = reflected_method(reflected)
    if not is_signature_polymorphic(method):
        fill_in_method(thread, member, method, method.owner, False)


cdef void append_type(Buffer* descriptor, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    if cls.primitive:
        buffer_u8(descriptor, cls.primitive)
    elif cls.component:
        buffer_text(descriptor, cls.name)
    else:
        buffer_text(descriptor, "L")
        buffer_text(descriptor, cls.name)
        buffer_text(descriptor, ";")


cdef char* descriptor_of(Thread* thread, Object* type) noexcept nogil:
    """From a String, a Class or a MethodType. The caller frees it."""
    cdef Buffer descriptor = empty_buffer()
    cdef Object* parameters
    cdef i32 i
    if class_of(type) == thread.vm.known.string_class:
        return string_text(thread.vm, type)
    if class_of(type) != thread.vm.known.class_class:
        parameters = get_reference(type, "ptypes")
        buffer_text(&descriptor, "(")
        for i in range(array_length(parameters)):
            append_type(&descriptor, load_element(parameters, i))
        buffer_text(&descriptor, ")")
        type = get_reference(type, "rtype")
    append_type(&descriptor, type)
    return descriptor.data


cdef bint is_low_level_invoker(const char* name) noexcept nogil:
    return strcmp(name, "invokeBasic") == 0 or strncmp(name, "linkTo", 6) == 0


cdef void resolve_member(
    Thread* thread, Object* member, Class* user, Class* owner, const char* name,
    const char* descriptor, bint speculative,
) noexcept nogil:
    """Leaves the member as it is, with or without an exception, if it cannot be resolved."""
    cdef int kind = kind_of(member)
    cdef Field* field
    if flags_of(member)[0] & IS_FIELD:
        field = resolve_field_named(thread, NULL, owner, name, descriptor)  # Lookup checks access
        if field:
            fill_in_field(thread, member, field, kind == REF_PUT_FIELD or kind == REF_PUT_STATIC)
        return
    if strcmp(name, "<clinit>") == 0:
        return
    # The JDK probes for many pregenerated lambda forms that are not there.
    if speculative and not is_low_level_invoker(name) and not find_method(owner, name, descriptor):
        return
    cdef Method* method = resolve_method_named(
        thread, user, owner, name, descriptor, invocation_of(kind)
    )
    if method == NULL:
        return
    if not is_signature_polymorphic(method):
        fill_in_method(thread, member, method, owner, kind == REF_INVOKE_SPECIAL)
    elif is_low_level_invoker(name):
        fill_in_method(thread, member, method, owner, True)
        flags_of(member)[0] &= ~ACC_VARARGS
        set_hidden_word(member, invoker_adapter(thread, method, descriptor))


cdef void throw_unresolved(Thread* thread, Object* member) noexcept nogil:
    if flags_of(member)[0] & IS_FIELD:
        throw_new(thread, "java/lang/NoSuchFieldError", "field resolution failed")
    else:
        throw_new(thread, "java/lang/NoSuchMethodError", "method resolution failed")


cdef public Object* Native_java_lang_invoke_MethodHandleNatives_resolve(
    Thread* thread, Object* member, Object* caller, i32 modes, bint speculative
) noexcept nogil:
    if hidden_word(member):
        return member
    cdef Object* mirror = get_reference(member, "clazz")
    cdef Object* name_string = get_reference(member, "name")
    cdef Object* type = get_reference(member, "type")
    if mirror == NULL or name_string == NULL or type == NULL:
        throw_new(thread, "java/lang/IllegalArgumentException", "nothing to resolve")
        return NULL
    cdef Class* owner = mirrored_class(mirror)
    cdef bint is_checked = caller != NULL and not modes & LOOKUP_UNCONDITIONAL
    cdef Class* user = mirrored_class(caller) if is_checked else NULL
    cdef char* name = string_text(thread.vm, name_string)
    cdef char* descriptor = descriptor_of(thread, type)
    if owner.component:
        owner = thread.vm.known.object_class
    if owner.file and link_class(thread, owner):
        resolve_member(thread, member, user, owner, name, descriptor, speculative)
    free(name)
    free(descriptor)
    if hidden_word(member):
        return member
    if not speculative and not thread.pending:
        throw_unresolved(thread, member)
    elif speculative and is_pending(thread, "java/lang/LinkageError"):
        thread.pending = NULL
    return NULL


cdef void fill_text(
    Thread* thread, Object* member, const char* name, const char* text
) noexcept nogil:
    if not thread.pending and get_reference(member, name) == NULL:
        set_reference(thread, member, name, intern_text(thread, text))


cdef public void Native_java_lang_invoke_MethodHandleNatives_expand(
    Thread* thread, Object* member
) noexcept nogil:
    cdef Field* field = <Field*>hidden_word(member)
    cdef Method* method = <Method*>hidden_word(member)
    cdef bint is_field = flags_of(member)[0] & IS_FIELD
    if method == NULL:
        throw_new(thread, "java/lang/InternalError", "nothing to expand")
        return
    if get_reference(member, "clazz") == NULL:
        set_reference(
            thread, member, "clazz", (field.owner if is_field else method.owner).shape.mirror
        )
    fill_text(thread, member, "name", field.name if is_field else method.name)
    fill_text(thread, member, "type", field.descriptor if is_field else method.descriptor)


cdef Field* resolved_field(Thread* thread, Object* member) noexcept nogil:
    if hidden_word(member) and flags_of(member)[0] & IS_FIELD:
        return <Field*>hidden_word(member)
    throw_new(thread, "java/lang/InternalError", "not a resolved field")
    return NULL


cdef public i64 Native_java_lang_invoke_MethodHandleNatives_objectFieldOffset(
    Thread* thread, Object* member
) noexcept nogil:
    cdef Field* field = resolved_field(thread, member)
    return field.offset if field else 0


cdef public i64 Native_java_lang_invoke_MethodHandleNatives_staticFieldOffset(
    Thread* thread, Object* member
) noexcept nogil:
    return Native_java_lang_invoke_MethodHandleNatives_objectFieldOffset(thread, member)


cdef public Object* Native_java_lang_invoke_MethodHandleNatives_staticFieldBase(
    Thread* thread, Object* member
) noexcept nogil:
    cdef Field* field = resolved_field(thread, member)
    return static_base(field) if field else NULL


cdef public Object* Native_java_lang_invoke_MethodHandleNatives_getMemberVMInfo(
    Thread* thread, Object* member
) noexcept nogil:
    """For the JDK's assertions: an index, negative for a direct call, and what holds the target."""
    cdef Object* info = new_array_named(thread, "java/lang/Object", 2)
    cdef Object* holder = member
    cdef Value index
    index.bits = <i64>(0 if kind_of(member) in (REF_INVOKE_VIRTUAL, REF_INVOKE_INTERFACE) else -1)
    if flags_of(member)[0] & IS_FIELD:
        index.bits = (<Field*>hidden_word(member)).offset
        holder = get_reference(member, "clazz")
    if info:
        store_element(thread, info, 0, box(thread, c'J', index))
        store_element(thread, info, 1, holder)
    return info
