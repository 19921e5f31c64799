"""A plan has a ClassEntry for each class, followed by its name and by a MethodEntry for each
method that has run. That is followed by a byte for each instruction: whether it was linked.
"""

from libc.stdlib cimport free
from libc.string cimport memcpy, strlen

from bytecodes cimport BC_INVOKEDYNAMIC, BC_NEWARRAY
from operation_table cimport (
    LINK_CONSTANT, LINK_METHOD, LINK_NEW, LINK_NONE, LINK_STATIC, OPERATIONS,
)

from pyjvm.cache.digest cimport Digest, digest_of
from pyjvm.cache.store cimport read_sealed, write_sealed
from pyjvm.classfile.format cimport (
    ACC_STATIC, CONSTANT_CLASS, ClassFile, class_name_at, constant_at,
)
from pyjvm.interpreter.entries cimport bytecode_of, code_of, source_of
from pyjvm.interpreter.linker cimport link_instruction
from pyjvm.interpreter.register_code cimport Step
from pyjvm.jdk.detours cimport has_detour
from pyjvm.jdk.snapshot.files cimport NAME_SIZE, name_file, remove_file
from pyjvm.runtime.classes cimport find_boot_class
from pyjvm.runtime.initialization cimport link_class
from pyjvm.runtime.loading.state cimport linkage_of
from pyjvm.runtime.model cimport CLASS_LOADED, UNLINKED, Class, Code, Method
from pyjvm.runtime.modules cimport module_of
from pyjvm.runtime.resolution cimport (
    is_signature_polymorphic, resolve_class, resolve_field, resolve_method,
)
from pyjvm.system.buffer cimport Buffer, buffer_append, buffer_u8, empty_buffer
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u16

cdef struct ClassEntry:
    u16 is_linked
    u16 method_count

cdef struct MethodEntry:
    u32 index
    u32 instruction_count


cdef char* name_plan(const Snapshot* snapshot, char* name) noexcept nogil:
    """Positions mean nothing in another image."""
    return name_file(digest_of(snapshot.key, &snapshot.image_stamp, sizeof(Digest)), ".plan", name)


# ---- Writing

cdef bint is_plannable(VM* vm, const Class* cls) noexcept nogil:
    """A class that was made at run time has no place in the class cache."""
    return module_of(cls) == vm.modules and linkage_of(cls).parsed.key.archive != NULL


cdef public u32 count_plannable(VM* vm, u32 first) noexcept nogil:
    cdef Vector* classes = &vm.boot_loader.defined
    cdef u32 count = 0, i
    for i in range(first, classes.count):
        count += is_plannable(vm, <Class*>classes.items[i])
    return count


cdef void note_method(Buffer* plan, const Code* code, u32 index) noexcept nogil:
    cdef MethodEntry entry = MethodEntry(index, source_of(code).count)
    cdef u32 i
    buffer_append(plan, &entry, sizeof(entry))
    for i in range(entry.instruction_count):
        buffer_u8(plan, code.instructions[i].state != UNLINKED)


cdef void note_class(Buffer* plan, const Class* cls) noexcept nogil:
    cdef ClassEntry entry = ClassEntry(cls.state != CLASS_LOADED, 0)
    cdef u32 i
    for i in range(cls.method_count):
        entry.method_count += cls.methods[i].code != NULL
    buffer_append(plan, &entry, sizeof(entry))
    buffer_append(plan, cls.name, strlen(cls.name) + 1)
    for i in range(cls.method_count):
        if cls.methods[i].code:
            note_method(plan, cls.methods[i].code, i)


cdef public void write_plan(VM* vm, const Snapshot* snapshot) noexcept nogil:
    cdef Vector* classes = &vm.boot_loader.defined
    cdef Buffer plan = empty_buffer()
    cdef char name[NAME_SIZE]
    cdef u32 i
    for i in range(classes.count):
        if is_plannable(vm, <Class*>classes.items[i]):
            note_class(&plan, <Class*>classes.items[i])
    write_sealed(snapshot.folder, name_plan(snapshot, name), plan.data, plan.length)
    free(plan.data)


# ---- Carrying out. The run that was recorded got past all of this, so nothing throws.

cdef public Plan take_plan(const Snapshot* snapshot) noexcept nogil:
    cdef Plan plan = Plan(NULL, 0)
    cdef char name[NAME_SIZE]
    plan.data = read_sealed(snapshot.folder, name_plan(snapshot, name), &plan.size)
    if plan.data and not remove_file(snapshot, name):
        free(plan.data)
        plan.data = NULL
    return plan


cdef bint names_image_class(Thread* thread, const ClassFile* file, u32 index) noexcept nogil:
    """Whether the class that a constant is, or is a member of, is one of the image's."""
    if constant_at(file, index).tag != CONSTANT_CLASS:
        index = constant_at(file, index).first
    return find_boot_class(thread, class_name_at(file, index)) != NULL


cdef bint resolve_step(Thread* thread, Method* user, const Step* step) noexcept nogil:
    """Resolves what can be. True if linking needs no more than that."""
    cdef int link = OPERATIONS[step.op].link, bytecode = bytecode_of(user, step)
    cdef Method* callee
    if link == LINK_NONE or bytecode == BC_NEWARRAY:
        return True
    if link == LINK_CONSTANT or bytecode == BC_INVOKEDYNAMIC:
        return False
    if not names_image_class(thread, user.owner.file, step.k):
        return False
    if link == LINK_METHOD:
        callee = resolve_method(thread, user.owner, step.k, bytecode)
        return not (
            callee.access & ACC_STATIC or is_signature_polymorphic(callee)
            or has_detour(user.owner, callee))
    if link == LINK_NEW:
        resolve_class(thread, user.owner, step.k)
    elif link == LINK_STATIC:
        resolve_field(thread, user, step.k, bytecode)
    return link != LINK_NEW and link != LINK_STATIC


cdef void link_reached(Thread* thread, Method* method, const char* reached) noexcept nogil:
    cdef Code* code = code_of(thread.vm, method)
    cdef u32 i
    for i in range(source_of(code).count):
        if reached[i] and code.instructions[i].state == UNLINKED:
            if resolve_step(thread, method, &source_of(code).steps[i]):
                link_instruction(thread, code, &code.instructions[i])


cdef void go_through(Thread* thread, Plan plan, bint with_methods) noexcept nogil:
    cdef const char* next = plan.data
    cdef ClassEntry entry = ClassEntry(False, 0)
    cdef MethodEntry method = MethodEntry(0, 0)
    cdef Class* cls
    cdef int _
    while next < plan.data + plan.size:
        memcpy(&entry, next, sizeof(entry))
        next += sizeof(entry)
        cls = find_boot_class(thread, next)
        next += strlen(next) + 1
        if entry.is_linked:
            link_class(thread, cls)
        for _ in range(entry.method_count):
            memcpy(&method, next, sizeof(method))
            next += sizeof(method)
            if with_methods:
                link_reached(thread, &cls.methods[method.index], next)
            next += method.instruction_count


cdef public void carry_out_plan(Thread* thread, Plan plan) noexcept nogil:
    """The classes come first, so that each call is linked in view of all that overrides it."""
    go_through(thread, plan, False)
    go_through(thread, plan, True)
