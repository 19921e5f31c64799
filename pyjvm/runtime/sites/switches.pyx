"""Links the call sites of SwitchBootstraps.typeSwitch whose labels are classes, strings and ints.

The method takes the selector and the label to start from, and gives the first label that matches:
the number of labels if none does, and -1 for null. A primitive selector, which a record pattern
gives, may have only its own type for labels.
"""

from bytecodes cimport (
    BC_CHECKCAST,
    BC_IF_ICMPNE,
    BC_IFEQ,
    BC_IFNULL,
    BC_INSTANCEOF,
    BC_INVOKESTATIC,
    BC_INVOKEVIRTUAL,
    BC_POP,
)
from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    ACC_STATIC, CONSTANT_CLASS, CONSTANT_DYNAMIC, CONSTANT_INTEGER, CONSTANT_STRING, ClassFile,
    member_descriptor_at, member_name_at, number_bits, skip_type, type_code,
)
from pyjvm.runtime.bootstraps cimport Bootstrap, bootstrap_of, resolve_type, static_argument
from pyjvm.runtime.model cimport Class, LinkedCall, Thread
from pyjvm.runtime.resolution cimport resolve_class
from pyjvm.runtime.sites.linkers cimport (
    PRIMITIVE_CLASS_DESCRIPTOR,
    SiteRequest,
    declined,
    is_static_handle,
    site_argument,
    site_text,
)
from pyjvm.runtime.sites.writer cimport (
    ClassWriter,
    add_method,
    bind_branch,
    bind_case,
    emit,
    emit_answer,
    emit_answer_unless,
    emit_branch,
    emit_call,
    emit_class,
    emit_int,
    emit_load,
    emit_return,
    emit_string,
    emit_switch,
    finish_class,
    slots_of_parameters,
    start_class,
)
from pyjvm.system.types cimport i32, u32

cdef enum:
    SELECTOR_SLOT
    RESTART_SLOT

cdef enum:
    MAX_LABELS = 500  # so that a branch can span the method


cdef bint is_primitive_label(const SiteRequest* site, u32 label, char type) noexcept nogil:
    """javac writes a primitive class as a dynamic constant that is named by its type code."""
    if site_argument(site, label, CONSTANT_DYNAMIC) == NULL:
        return False
    cdef const ClassFile* file = site.user.file
    cdef u32 index = static_argument(&site.bootstrap, label)
    cdef Bootstrap bootstrap = bootstrap_of(file, index)
    cdef const char* name = member_name_at(file, index)
    return (
        name[0] == type and name[1] == 0 and bootstrap.argument_count == 0
        and strcmp(member_descriptor_at(file, index), "Ljava/lang/Class;") == 0
        and is_static_handle(
            file, bootstrap.handle, "java/lang/invoke/ConstantBootstraps", "primitiveClass",
            PRIMITIVE_CLASS_DESCRIPTOR,
        )
    )


cdef bint is_plain_label(Thread* thread, const SiteRequest* site, u32 label) noexcept nogil:
    cdef char selector = type_code(site.descriptor + 1)
    if selector != c'L':
        return is_primitive_label(site, label, selector)
    if site_argument(site, label, CONSTANT_CLASS):
        return resolve_class(thread, site.user, static_argument(&site.bootstrap, label)) != NULL
    return (
        site_argument(site, label, CONSTANT_STRING) != NULL
        or site_argument(site, label, CONSTANT_INTEGER) != NULL
    )


cdef bint is_plain(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef const char* selector = site.descriptor + 1
    cdef u32 label
    if site.user.is_hidden or site.bootstrap.argument_count > MAX_LABELS:
        return False
    if selector[0] == c')' or strcmp(skip_type(selector), "I)I") != 0:
        return False
    if resolve_type(thread, site.user, selector) == NULL:
        return False
    for label in range(site.bootstrap.argument_count):
        if not is_plain_label(thread, site, label):
            return False
    return True


cdef void emit_selector_as(ClassWriter* writer, int bytecode, const char* name) noexcept nogil:
    emit_load(writer, c'L', SELECTOR_SLOT)
    emit_class(writer, bytecode, name)


cdef void emit_number_test(
    ClassWriter* writer, const char* box, const char* getter, const char* descriptor, i32 value,
    i32 label,
) noexcept nogil:
    emit_selector_as(writer, BC_INSTANCEOF, box)
    cdef u32 branch = emit_branch(writer, BC_IFEQ)
    emit_selector_as(writer, BC_CHECKCAST, box)
    emit_call(writer, BC_INVOKEVIRTUAL, box, getter, descriptor)
    emit_int(writer, value)
    emit_answer_unless(writer, BC_IF_ICMPNE, label)
    bind_branch(writer, branch)


cdef void emit_label(ClassWriter* writer, const SiteRequest* site, i32 label) noexcept nogil:
    cdef i32 value
    if site_argument(site, label, CONSTANT_INTEGER):
        value = <i32>number_bits(site.user.file, site_argument(site, label, CONSTANT_INTEGER))
        emit_number_test(writer, "java/lang/Number", "intValue", "()I", value, label)
        emit_number_test(writer, "java/lang/Character", "charValue", "()C", value, label)
        return
    if site_argument(site, label, CONSTANT_CLASS):
        emit_selector_as(writer, BC_INSTANCEOF, site_text(site, label, CONSTANT_CLASS))
    else:
        emit_string(writer, site_text(site, label, CONSTANT_STRING))
        emit_load(writer, c'L', SELECTOR_SLOT)
        emit_call(writer, BC_INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z")
    emit_answer_unless(writer, BC_IFEQ, label)


cdef void emit_checked_restart(ClassWriter* writer, u32 slot, i32 count) noexcept nogil:
    """Loads the label to start from, or throws if it is out of range."""
    emit_load(writer, c'I', slot)
    emit_int(writer, count + 1)
    emit_call(writer, BC_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I")


cdef void emit_reference_switch(ClassWriter* writer, const SiteRequest* site) noexcept nogil:
    cdef i32 label, count = site.bootstrap.argument_count
    emit_load(writer, c'L', SELECTOR_SLOT)
    cdef u32 is_null = emit_branch(writer, BC_IFNULL)
    emit_load(writer, c'I', RESTART_SLOT)
    cdef u32 restart = emit_switch(writer, count)
    for label in range(count):
        bind_case(writer, restart, label)
        emit_label(writer, site, label)
    bind_case(writer, restart, count)
    emit_answer(writer, count)
    bind_case(writer, restart, -1)
    bind_branch(writer, is_null)
    emit_checked_restart(writer, RESTART_SLOT, count)
    emit(writer, BC_POP)
    emit_answer(writer, -1)


cdef public LinkedCall link_type_switch(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef ClassWriter writer
    if not is_plain(thread, site):
        return declined()
    start_class(&writer, site.user, "$$TypeSwitch")
    if type_code(site.descriptor + 1) == c'L':
        emit_reference_switch(&writer, site)
    else:  # every label matches
        emit_checked_restart(
            &writer, slots_of_parameters(site.descriptor) - 1, site.bootstrap.argument_count
        )
        emit_return(&writer, c'I')
    add_method(&writer, ACC_STATIC, "typeSwitch", site.descriptor, 2)
    cdef Class* cls = finish_class(thread, &writer)
    return LinkedCall(&cls.methods[0], NULL) if cls else declined()
