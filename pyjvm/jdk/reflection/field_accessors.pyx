"""An access that does not fit its field gets the handles at once, so the error is the JDK's own."""

from libc.stdio cimport snprintf
from libc.string cimport strrchr

from pyjvm.classfile.format cimport ACC_STATIC, ACC_VOLATILE, skip_type, type_code
from pyjvm.heap.layout cimport Object, field_address, load_reference
from pyjvm.jdk.reflection.accessors cimport FACTORY, canonical_box, has_become_hot
from pyjvm.jdk.reflection.objects cimport reflected_field
from pyjvm.runtime.boxing cimport box_class_name, fit_value, read_value, widen, write_value
from pyjvm.runtime.calls cimport call_method, call_static, call_virtual, construct
from pyjvm.runtime.members cimport find_method, get_reference, set_reference
from pyjvm.runtime.model cimport (
    Field, class_of, is_instance, mirrored_class, static_base, store_reference,
)
from pyjvm.system.atomics cimport acquire_fence, full_fence, release_fence

cdef enum:
    LONGEST_TEXT = 96  # of an accessor's class name, or of the descriptor of one of its methods


cdef public u64 new_lazy_field_accessor(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil:
    cdef char name[LONGEST_TEXT]
    cdef Field* field = reflected_field(arguments[0].p)
    cdef const char* kind = "Object"
    if field.type != c'L':
        kind = strrchr(box_class_name(field.type), c'/') + 1
    snprintf(name, sizeof(name), "jdk/internal/reflect/MethodHandle%sFieldAccessorImpl", kind)
    call_static(thread, FACTORY, "ensureClassInitialized", NULL, field.owner.shape.mirror)
    if thread.pending:
        return 0
    return <u64>construct(
        thread, name, NULL, arguments[0].p, NULL, NULL, arguments[1].i,
        <int>(field.access & ACC_STATIC != 0))


cdef inline bint is_read_only(Thread* thread, Object* accessor) noexcept nogil:
    return call_virtual(thread, accessor, "isReadOnly", "()Z").i


cdef void add_handles(Thread* thread, Object* accessor) noexcept nogil:
    cdef int read_only = is_read_only(thread, accessor)
    if thread.pending:
        return
    cdef Object* eager = call_static(
        thread, FACTORY, "newFieldAccessor", NULL, get_reference(accessor, "field"), read_only).p
    if eager:
        release_fence()
        set_reference(thread, accessor, "setter", get_reference(eager, "setter"))
        set_reference(thread, accessor, "getter", get_reference(eager, "getter"))


cdef u64 access_with_handle(Thread* thread, Value* arguments, Method* detour) noexcept nogil:
    """The detour's descriptor is the original's, with the accessor in front."""
    cdef char descriptor[LONGEST_TEXT]
    cdef Object* accessor = arguments[0].p
    if thread.pending == NULL and get_reference(accessor, "getter") == NULL:
        add_handles(thread, accessor)
    if thread.pending:
        return 0
    snprintf(descriptor, sizeof(descriptor), "(%s", skip_type(detour.descriptor + 1))
    cdef Method* original = find_method(class_of(accessor), detour.name, descriptor)
    return call_method(thread, original, arguments).bits


cdef bint try_getting(
    Thread* thread, const Field* field, Object* holder, char wanted, Value* value
) noexcept nogil:
    if field.type == c'L':
        value.p = load_reference(holder, field.offset)
    else:
        value[0] = read_value(field_address(holder, field.offset), field.type)
    acquire_fence()
    if wanted != c'L':
        return widen(value, field.type, wanted)
    value.p = canonical_box(thread, field.type, value[0])
    return True


cdef bint try_setting(
    Thread* thread, Object* reflected, Object* holder, char given, Value value
) noexcept nogil:
    cdef const Field* field = reflected_field(reflected)
    if not (fit_value(mirrored_class(get_reference(reflected, "type")), value.p, &value)
            if given == c'L' else widen(&value, given, field.type)):
        return False
    release_fence()
    if field.type == c'L':
        store_reference(thread, holder, field.offset, value.p)
    else:
        write_value(field_address(holder, field.offset), field.type, value)
    if field.access & ACC_VOLATILE:
        full_fence()
    return True


cdef bint try_accessing(
    Thread* thread, const Value* arguments, const Method* detour, Value* result
) noexcept nogil:
    cdef Object* reflected = get_reference(arguments[0].p, "field")
    cdef const Field* field = reflected_field(reflected)
    cdef Object* holder = static_base(field) if field.access & ACC_STATIC else arguments[1].p
    if not (field.access & ACC_STATIC or is_instance(holder, field.owner)):
        return False
    if detour.result != c'V':
        return try_getting(thread, field, holder, detour.result, result)
    if is_read_only(thread, arguments[0].p) or thread.pending:
        return False
    cdef char given = type_code(skip_type(skip_type(detour.descriptor + 1)))
    return try_setting(thread, reflected, holder, given, arguments[2])


cdef public u64 access_without_handle(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil:
    cdef Value result
    result.bits = 0
    if not has_become_hot(arguments[0].p) and try_accessing(thread, arguments, detour, &result):
        return result.bits
    return access_with_handle(thread, arguments, detour)
