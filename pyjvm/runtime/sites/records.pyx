"""Links the call sites of ObjectMethods: equals, hashCode and toString of records."""

from bytecodes cimport (
    BC_ASTORE_1,
    BC_CHECKCAST,
    BC_GETFIELD,
    BC_IADD,
    BC_IF_ACMPNE,
    BC_IF_ICMPEQ,
    BC_IFEQ,
    BC_IFNE,
    BC_IMUL,
    BC_INSTANCEOF,
    BC_INVOKESTATIC,
    BC_LCMP,
)
from libc.stdlib cimport free
from libc.string cimport strcmp, strlen, strncmp, strpbrk

from pyjvm.classfile.format cimport (
    ACC_STATIC,
    CONSTANT_FIELD,
    CONSTANT_METHOD_HANDLE,
    CONSTANT_STRING,
    ClassFile,
    Constant,
    constant_at,
    member_descriptor_at,
    member_name_at,
)
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.bootstraps cimport REF_GET_FIELD, resolve_type, static_argument
from pyjvm.runtime.boxing cimport box_class_name
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.members cimport find_field
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Class, Field, LinkedCall, Thread
from pyjvm.runtime.sites.linkers cimport (
    MAX_CONCATENATION_SLOTS,
    SiteRequest,
    declined,
    site_argument,
    site_text,
)
from pyjvm.runtime.sites.writer cimport (
    ClassWriter,
    add_method,
    emit,
    emit_answer,
    emit_answer_unless,
    emit_call,
    emit_class,
    emit_concatenation,
    emit_int,
    emit_load,
    emit_member,
    emit_return,
    finish_class,
    start_class,
    written,
)
from pyjvm.runtime.strings cimport string_text
from pyjvm.system.buffer cimport Buffer, buffer_text, empty_buffer
from pyjvm.system.types cimport u32

# The static arguments, in order.
cdef enum:
    CLASS_ARGUMENT
    NAMES_ARGUMENT
    FIRST_GETTER

cdef enum:
    MAX_COMPONENTS = MAX_CONCATENATION_SLOTS // 2
    HASH_MULTIPLIER = 31

cdef struct Components:
    int count
    Field* fields[MAX_COMPONENTS]


cdef Field* read_getter(Thread* thread, const SiteRequest* site, u32 position) noexcept nogil:
    cdef const ClassFile* file = site.user.file
    cdef const Constant* handle = site_argument(site, position, CONSTANT_METHOD_HANDLE)
    if handle == NULL or handle.first != REF_GET_FIELD:
        return NULL
    cdef Field* field = find_field(
        site.user, member_name_at(file, handle.second), member_descriptor_at(file, handle.second)
    )
    if constant_at(file, handle.second).first != file.this_class or field == NULL:
        return NULL
    if field.owner != site.user or field.access & ACC_STATIC:
        return NULL
    return field if resolve_type(thread, site.user, field.descriptor) else NULL


cdef bint read_components(Thread* thread, const SiteRequest* site, Components* out) noexcept nogil:
    """Accepts fields of the site's own class, listed under their own names."""
    cdef const char* names = site_text(site, NAMES_ARGUMENT, CONSTANT_STRING)
    cdef size_t length
    cdef int i
    out.count = <int>site.bootstrap.argument_count - FIRST_GETTER
    if static_argument(&site.bootstrap, CLASS_ARGUMENT) != site.user.file.this_class:
        return False
    if names == NULL or out.count > MAX_COMPONENTS or not suits_recipe(names):
        return False
    for i in range(out.count):
        out.fields[i] = read_getter(thread, site, FIRST_GETTER + i)
        length = strlen(out.fields[i].name) if out.fields[i] else 0
        if length == 0 or strncmp(names, out.fields[i].name, length) != 0:
            return False
        names += length
        if i + 1 < out.count:
            if names[0] != c';':
                return False
            names += 1
    return names[0] == 0


cdef bint suits_recipe(const char* text) noexcept nogil:
    return strpbrk(text, "\x01\x02") == NULL


cdef void emit_component(ClassWriter* writer, u32 slot, const Field* field) noexcept nogil:
    emit_load(writer, c'L', slot)
    emit_member(writer, BC_GETFIELD, CONSTANT_FIELD, field.owner.name, field.name, field.descriptor)


cdef int emit_comparison(ClassWriter* writer, char type) noexcept nogil:
    """Gives the branch that is then taken if the two values were equal."""
    if type == c'L':
        emit_call(
            writer, BC_INVOKESTATIC, "java/util/Objects", "equals",
            "(Ljava/lang/Object;Ljava/lang/Object;)Z",
        )
        return BC_IFNE
    if type in b"FD":
        emit_call(
            writer, BC_INVOKESTATIC, box_class_name(type), "compare",
            written(writer, "(%c%c)I", type, type),
        )
    elif type == c'J':
        emit(writer, BC_LCMP)
    return BC_IFEQ if type in b"FDJ" else BC_IF_ICMPEQ


cdef void emit_equals(ClassWriter* writer, const Components* components) noexcept nogil:
    cdef int i
    emit_load(writer, c'L', 0)
    emit_load(writer, c'L', 1)
    emit_answer_unless(writer, BC_IF_ACMPNE, True)
    emit_load(writer, c'L', 1)
    emit_class(writer, BC_INSTANCEOF, writer.host.name)
    emit_answer_unless(writer, BC_IFNE, False)
    emit_load(writer, c'L', 1)
    emit_class(writer, BC_CHECKCAST, writer.host.name)
    emit(writer, BC_ASTORE_1)
    for i in reversed(range(components.count)):  # as the JDK does, which `equals` can observe
        emit_component(writer, 0, components.fields[i])
        emit_component(writer, 1, components.fields[i])
        emit_answer_unless(writer, emit_comparison(writer, components.fields[i].type), False)
    emit_answer(writer, True)


cdef void emit_hash_code(ClassWriter* writer, const Components* components) noexcept nogil:
    cdef char type
    cdef int i
    emit_int(writer, 0)
    for i in range(components.count):
        type = components.fields[i].type
        emit_int(writer, HASH_MULTIPLIER)
        emit(writer, BC_IMUL)
        emit_component(writer, 0, components.fields[i])
        if type == c'L':
            emit_call(
                writer, BC_INVOKESTATIC, "java/util/Objects", "hashCode", "(Ljava/lang/Object;)I"
            )
        elif type in b"ZJFD":
            emit_call(
                writer, BC_INVOKESTATIC, box_class_name(type), "hashCode",
                written(writer, "(%c)I", type),
            )
        emit(writer, BC_IADD)
    emit_return(writer, c'I')


cdef void emit_to_string(
    ClassWriter* writer, const Components* components, const char* simple_name
) noexcept nogil:
    cdef Buffer recipe = empty_buffer(), types = empty_buffer()
    cdef int i
    buffer_text(&recipe, written(writer, "%s[", simple_name))
    buffer_text(&types, "(")
    for i in range(components.count):
        if i:
            buffer_text(&recipe, ", ")
        buffer_text(&recipe, written(writer, "%s=\x01", components.fields[i].name))
        buffer_text(&types, components.fields[i].descriptor)
        emit_component(writer, 0, components.fields[i])
    buffer_text(&recipe, "]")
    buffer_text(&types, ")Ljava/lang/String;")
    emit_concatenation(writer, recipe.data, types.data)
    emit_return(writer, c'L')
    free(recipe.data)
    free(types.data)


cdef bint is_method(
    Thread* thread, const SiteRequest* site, const char* name, const char* descriptor_end
) noexcept nogil:
    cdef char* descriptor = format_message(thread.vm, "(L%s;%s", site.user.name, descriptor_end)
    cdef bint matches = strcmp(site.name, name) == 0 and strcmp(site.descriptor, descriptor) == 0
    free(descriptor)
    return matches


cdef char* simple_name_of(Thread* thread, Class* cls) noexcept nogil:
    cdef Object* name = call_virtual(
        thread, cls.shape.mirror, "getSimpleName", "()Ljava/lang/String;"
    ).p
    return NULL if thread.pending else string_text(thread.vm, name)


cdef public LinkedCall link_record_method(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef Components components
    cdef ClassWriter writer
    cdef LinkedCall call = declined()
    cdef Class* cls
    if site.user.is_hidden or not read_components(thread, site, &components):
        return call
    cdef bint is_equals = is_method(thread, site, "equals", "Ljava/lang/Object;)Z")
    cdef bint is_hash_code = is_method(thread, site, "hashCode", ")I")
    cdef char* simple_name = NULL
    if is_method(thread, site, "toString", ")Ljava/lang/String;"):
        simple_name = simple_name_of(thread, site.user)
    if is_equals or is_hash_code or (simple_name and suits_recipe(simple_name)):
        start_class(&writer, site.user, "$$Record")
        if is_equals:
            emit_equals(&writer, &components)
        elif is_hash_code:
            emit_hash_code(&writer, &components)
        else:
            emit_to_string(&writer, &components, simple_name)
        add_method(&writer, ACC_STATIC, site.name, site.descriptor, 4 + 2 * components.count)
        cls = finish_class(thread, &writer)
        call.target = &cls.methods[0] if cls else NULL
    free(simple_name)
    return call
