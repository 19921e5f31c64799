"""Links the call sites of SwitchBootstraps.typeSwitch whose labels are classes, strings and ints.

The method takes the selector and the label to start from, and gives the first label that matches:
the number of labels if none does, and -1 for null.
"""

from bytecodes cimport (
    BC_CHECKCAST,
    BC_IF_ICMPNE,
    BC_IFEQ,
    BC_IFNONNULL,
    BC_INSTANCEOF,
    BC_INVOKESTATIC,
    BC_INVOKEVIRTUAL,
    BC_POP,
)
from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    ACC_STATIC,
    CONSTANT_CLASS,
    CONSTANT_INTEGER,
    CONSTANT_STRING,
    skip_type,
)
from pyjvm.runtime.bootstraps cimport resolve_type, static_argument
from pyjvm.runtime.model cimport Class, LinkedCall, Thread
from pyjvm.runtime.resolution cimport resolve_class
from pyjvm.runtime.sites.linkers cimport SiteRequest, declined, site_argument, site_text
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
    emit_string,
    emit_switch,
    finish_class,
    start_class,
)
from pyjvm.system.types cimport i32, u32

cdef enum:
    SELECTOR_SLOT
    RESTART_SLOT

cdef enum:
    MAX_LABELS = 1000  # so that the method's code fits


cdef bint is_plain(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef const char* selector = site.descriptor + 1
    cdef u32 i
    if site.user.is_hidden or site.bootstrap.argument_count > MAX_LABELS:
        return False
    if selector[0] not in b"L[" or strcmp(skip_type(selector), "I)I") != 0:
        return False
    if resolve_type(thread, site.user, selector) == NULL:
        return False
    for i in range(site.bootstrap.argument_count):
        if site_argument(site, i, CONSTANT_CLASS):
            if resolve_class(thread, site.user, static_argument(&site.bootstrap, i)) == NULL:
                return False
        elif not (
            site_argument(site, i, CONSTANT_STRING) or site_argument(site, i, CONSTANT_INTEGER)
        ):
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
        value = <i32>site_argument(site, label, CONSTANT_INTEGER).value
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


cdef public LinkedCall link_type_switch(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef i32 label, count = site.bootstrap.argument_count
    cdef ClassWriter writer
    if not is_plain(thread, site):
        return declined()
    start_class(&writer, site.user, "$$TypeSwitch")
    emit_load(&writer, c'L', SELECTOR_SLOT)
    cdef u32 not_null = emit_branch(&writer, BC_IFNONNULL)
    emit_restart_check(&writer, count)
    bind_branch(&writer, not_null)
    emit_load(&writer, c'I', RESTART_SLOT)
    cdef u32 restart = emit_switch(&writer, count)
    for label in range(count):
        bind_case(&writer, restart, label)
        emit_label(&writer, site, label)
    bind_case(&writer, restart, count)
    emit_answer(&writer, count)
    bind_case(&writer, restart, -1)
    emit_restart_check(&writer, count)
    add_method(&writer, ACC_STATIC, "typeSwitch", "(Ljava/lang/Object;I)I", 2)
    cdef Class* cls = finish_class(thread, &writer)
    return LinkedCall(&cls.methods[0], NULL) if cls else declined()


cdef void emit_restart_check(ClassWriter* writer, i32 count) noexcept nogil:
    """Throws if the label to start from is out of range, and else answers as for null."""
    emit_load(writer, c'I', RESTART_SLOT)
    emit_int(writer, count + 1)
    emit_call(writer, BC_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I")
    emit(writer, BC_POP)
    emit_answer(writer, -1)
