"""Access to classes and members, and nests (JVMS 5.4.4)."""

from libc.stdlib cimport free
from libc.string cimport strcmp, strlen

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC, ClassFile, class_name_at,
    file_at, read_u16,
)
from pyjvm.heap.layout cimport Object, load_reference
from pyjvm.runtime.exceptions cimport is_pending, take_pending, throw_new
from pyjvm.runtime.loading.hierarchy cimport is_abstract, is_interface
from pyjvm.runtime.loading.state cimport linkage_of, registry_of, state_of
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport VM, class_of, is_subtype
from pyjvm.runtime.modules cimport Module, is_exported, module_of, module_reads, package_of
from pyjvm.runtime.monitors cimport identity_hash
from pyjvm.runtime.resolution cimport resolve_class
from pyjvm.runtime.strings cimport string_text
from pyjvm.system.atomics cimport compare_and_set_pointer
from pyjvm.system.memory cimport arena_copy_text
from pyjvm.system.types cimport u8, u32

cdef enum:
    STRICT_ACCESS_VERSION = 49


cdef bint is_relaxed(VM* vm, Class* user, Class* target) noexcept nogil:
    """Old compilers broke the rules within one program, so HotSpot lets their classes off."""
    if user.file == NULL or user.loader != target.loader or not state_of(user.loader).is_built_in:
        return False
    cdef u32 domain = registry_of(vm).mirror.protection_domain
    return (min(user.file.major, target.file.major) < STRICT_ACCESS_VERSION
            and load_reference(user.shape.mirror, domain)
            == load_reference(target.shape.mirror, domain))


# ---- Classes

cdef Class* element_of(Class* cls) noexcept nogil:
    while cls.component:
        cls = cls.component
    return cls


cdef public bint can_access_class(Thread* thread, Class* user, Class* target) noexcept nogil:
    target = element_of(target)
    if target.primitive or same_package(user, target):
        return True
    if not target.access & ACC_PUBLIC:
        return user.shape.mirror != NULL and is_relaxed(thread.vm, user, target)
    cdef Module* module = module_of(user)
    return module == module_of(target) or (
        module_reads(thread.vm, module, module_of(target))
        and is_exported(package_of(target), module))


cdef char* describe_module(Thread* thread, Module* module) noexcept nogil:
    if module.name:
        return format_message(thread.vm, "module %s", module.name)
    cdef Object* obj = module.object
    if obj == NULL and module.loader.object:
        obj = get_reference(module.loader.object, "unnamedModule")
    return format_message(
        thread.vm, "unnamed module @0x%x", identity_hash(thread, obj) if obj else 0)


cdef void throw_module_barrier(
    Thread* thread, const char* prefix, Class* user, Class* target
) noexcept nogil:
    cdef char* ours = describe_module(thread, module_of(user))
    cdef char* theirs = describe_module(thread, module_of(target))
    cdef char* reason
    if module_reads(thread.vm, module_of(user), module_of(target)):
        reason = format_message(
            thread.vm, "%s does not export %N to %s", theirs, package_of(target).name, ours)
    else:
        reason = format_message(thread.vm, "%s does not read %s", ours, theirs)
    throw_new(
        thread, "java/lang/IllegalAccessError",
        "%sclass %N (in %s) cannot access class %N (in %s) because %s",
        prefix, user.name, ours, target.name, theirs, reason)
    free(ours)
    free(theirs)
    free(reason)


cdef public bint check_class_access(Thread* thread, Class* user, Class* target) noexcept nogil:
    if can_access_class(thread, user, target):
        return True
    target = element_of(target)
    if target.access & ACC_PUBLIC:
        throw_module_barrier(thread, "", user, target)
    else:
        throw_new(
            thread, "java/lang/IllegalAccessError", "failed to access class %N from class %N (%J)",
            target.name, user.name, target, user)
    return False


cdef public bint check_supertype_access(Thread* thread, Class* cls, Class* parent) noexcept nogil:
    if can_access_class(thread, cls, parent):
        return True
    cdef const char* role = "superinterface"
    cdef const char* prefix = "superinterface check failed: "
    if not is_interface(parent):
        role = "abstract superclass" if is_abstract(parent) else "superclass"
        prefix = "superclass access check failed: "
    if parent.access & ACC_PUBLIC:
        throw_module_barrier(thread, prefix, cls, parent)
    else:
        throw_new(
            thread, "java/lang/IllegalAccessError", "class %N cannot access its %s %N (%J)",
            cls.name, role, parent.name, cls, parent)
    return False


# ---- Nests

cdef bint lists_member(const ClassFile* host, Class* cls) noexcept nogil:
    cdef const u8* entries = file_at(host, host.nest_members.offset)
    cdef int i
    for i in range(1, read_u16(entries) + 1 if host.nest_members.offset else 0):
        if strcmp(class_name_at(host, read_u16(entries + 2 * i)), cls.name) == 0:
            return True
    return False


cdef char* describe_unresolved_host(Thread* thread, Class* cls, Object* error) noexcept nogil:
    cdef Object* detail = get_reference(error, "detailMessage")
    cdef char* text = string_text(thread.vm, detail) if detail else NULL
    cdef char* description = format_message(
        thread.vm, "Nest host resolution of %N with host %s failed: %N%s%s", cls.name,
        class_name_at(cls.file, cls.file.nest_host), class_of(error).name,
        <const char*>(": " if text else ""), <const char*>text if text else <const char*>"")
    free(text)
    return description


cdef Class* validated_host(Thread* thread, Class* cls) noexcept nogil:
    """The class itself if the host that it names does not hold, and then it notes why."""
    cdef Class* host = resolve_class(thread, cls, cls.file.nest_host)
    cdef const char* reason = "types are in different packages"
    cdef char* error
    if host == NULL:
        if thread.unwinding or is_pending(thread, "java/lang/VirtualMachineError"):
            return NULL
        error = describe_unresolved_host(thread, cls, take_pending(thread))
    else:
        if host.file and same_package(host, cls):
            if lists_member(host.file, cls):
                return host
            reason = "current type is not listed as a nest member"
        error = format_message(
            thread.vm, "Type %N (loader: %O) is not a nest member of type %N (loader: %O): %s",
            cls.name, cls.loader, host.name, host.loader, reason)
    linkage_of(cls).nest_error = arena_copy_text(&cls.loader.arena, error, strlen(error))
    free(error)
    return cls


cdef public Class* nest_host_of(Thread* thread, Class* cls) noexcept nogil:
    cdef Class* host = cls
    if cls.nest_host == NULL:
        if cls.file != NULL and cls.file.nest_host != 0 and not cls.is_hidden:
            host = validated_host(thread, cls)
        compare_and_set_pointer(&cls.nest_host, NULL, host)
    return cls.nest_host if host else NULL


cdef public bint are_nestmates(Thread* thread, Class* first, Class* second) noexcept nogil:
    cdef Class* host = nest_host_of(thread, first)
    return host != NULL and host == nest_host_of(thread, second)


# ---- Members

cdef bint can_access_protected(
    Class* user, Class* referenced, Class* owner, u16 access
) noexcept nogil:
    if is_interface(owner) or not is_subtype(user, owner):
        return False
    return access & ACC_STATIC or is_subtype(user, referenced) or is_subtype(referenced, user)


cdef public bint can_access_member(
    Thread* thread, Class* user, Class* referenced, Class* owner, u16 access
) noexcept nogil:
    if access & ACC_PUBLIC or user == owner:
        return True
    if access & ACC_PROTECTED and can_access_protected(user, referenced, owner, access):
        return True
    if are_nestmates(thread, user, owner) if access & ACC_PRIVATE else same_package(user, owner):
        return True
    return thread.pending == NULL and is_relaxed(thread.vm, user, owner)


cdef char* describe_nest_errors(VM* vm, Class* user, Class* owner, u16 access) noexcept nogil:
    cdef const char* ours = linkage_of(user).nest_error
    cdef const char* theirs = linkage_of(owner).nest_error
    if not access & ACC_PRIVATE or not (ours or theirs):
        return format_message(vm, "")
    if ours and theirs:
        return format_message(vm, ", (%s, %s)", ours, theirs)
    return format_message(vm, ", (%s)", ours if ours else theirs)


cdef void throw_inaccessible(
    Thread* thread, Class* user, Class* owner, u16 access, char* member
) noexcept nogil:
    """Frees `member`."""
    cdef const char* visibility = "private " if access & ACC_PRIVATE else ""
    cdef char* nest_errors = describe_nest_errors(thread.vm, user, owner, access)
    if access & ACC_PROTECTED:
        visibility = "protected "
    if thread.pending == NULL:
        throw_new(
            thread, "java/lang/IllegalAccessError", "class %N tried to access %s%s%s (%J)%s",
            user.name, <const char*>("abstract " if access & ACC_ABSTRACT else ""), visibility,
            member, user, owner, nest_errors)
    free(nest_errors)
    free(member)


cdef public bint check_field_access(
    Thread* thread, Class* user, Class* referenced, Field* field
) noexcept nogil:
    if can_access_member(thread, user, referenced, field.owner, field.access):
        return True
    throw_inaccessible(
        thread, user, field.owner, field.access & ~ACC_ABSTRACT,
        format_message(thread.vm, "field %N.%s", field.owner.name, field.name))
    return False


cdef public bint check_method_access(
    Thread* thread, Class* user, Class* referenced, Method* method
) noexcept nogil:
    if referenced.component and strcmp(method.name, "clone") == 0:  # JLS 10.7
        return True
    if can_access_member(thread, user, referenced, method.owner, method.access):
        return True
    throw_inaccessible(
        thread, user, method.owner, method.access, format_message(thread.vm, "method '%M'", method))
    return False
