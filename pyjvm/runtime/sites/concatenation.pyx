"""Links the call sites of StringConcatFactory.

All sites with the same erased descriptor share a hidden class, and each has its constants in its
appendix. The class has a native method, join_pieces, for integers and Strings; if there are other
arguments, a method of bytecode first makes Strings of them.
"""

from bytecodes cimport BC_INVOKESTATIC
from libc.stdlib cimport free
from libc.string cimport memcpy, strcmp, strncmp

from pyjvm.classfile.format cimport (
    ACC_NATIVE,
    ACC_STATIC,
    CONSTANT_STRING,
    result_type,
    skip_type,
    type_code,
)
from pyjvm.heap.layout cimport Object, array_data, array_length, field_address, load_reference
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.bootstraps cimport resolve_type
from pyjvm.runtime.model cimport Class, Known, LinkedCall, Method, Thread, class_of
from pyjvm.runtime.sites.joining cimport Piece, Plan, join_pieces
from pyjvm.runtime.sites.linkers cimport MAX_CONCATENATION_SLOTS, SiteRequest, declined, site_text
from pyjvm.runtime.sites.shared cimport find_shared_method, share_method
from pyjvm.runtime.sites.writer cimport (
    ClassWriter,
    add_method,
    emit_call,
    emit_load,
    emit_return,
    finish_class,
    first_type,
    slots_of_parameters,
    start_class,
    written,
)
from pyjvm.runtime.strings cimport new_string, string_length
from pyjvm.system.buffer cimport Buffer, buffer_append, buffer_text, buffer_u8, empty_buffer
from pyjvm.system.types cimport i32, u8, u32

cdef enum:  # in a recipe
    ARGUMENT_TAG = 1
    CONSTANT_TAG = 2


cdef bint is_string(const char* type) noexcept nogil:
    return strncmp(type, "Ljava/lang/String;", skip_type(type) - type) == 0


cdef bint needs_conversion(const char* type) noexcept nogil:
    return type[0] in b"FDL[" and not is_string(type)


cdef Buffer erase(const char* descriptor, bint converted) noexcept nogil:
    """The descriptor of a site's target; or of the native method, whose arguments are converted."""
    cdef Buffer erased = empty_buffer()
    cdef const char* type = descriptor + 1
    buffer_text(&erased, "(")
    while type[0] != c')':
        if is_string(type) or (converted and needs_conversion(type)):
            buffer_text(&erased, "Ljava/lang/String;")
        elif type_code(type) == c'L':
            buffer_text(&erased, "Ljava/lang/Object;")
        else:
            buffer_u8(&erased, type[0] if type[0] in b"JFD" else c'I')
        type = skip_type(type)
    buffer_text(&erased, "[B)Ljava/lang/String;")
    return erased


cdef void write_converter(
    ClassWriter* writer, const char* descriptor, const char* joining
) noexcept nogil:
    cdef const char* type = descriptor + 1
    cdef u32 slot = 0
    while type[0] != c')':
        slot = emit_load(writer, type_code(type), slot)
        if type[0] != c'[' and needs_conversion(type):  # the one array is the appendix
            emit_call(
                writer, BC_INVOKESTATIC, "java/lang/StringConcatHelper", "stringOf",
                written(writer, "(%s)Ljava/lang/String;", first_type(writer, type)),
            )
        type = skip_type(type)
    emit_call(writer, BC_INVOKESTATIC, writer.name, "concat", joining)
    emit_return(writer, c'L')
    add_method(writer, ACC_STATIC, "concat", descriptor, slot)


cdef Method* define_joiner(
    Thread* thread, const SiteRequest* site, const char* descriptor
) noexcept nogil:
    cdef Buffer joining = erase(site.descriptor, True)
    cdef ClassWriter writer
    start_class(&writer, thread.vm.known.string_class, "$$StringConcat")
    add_method(&writer, ACC_STATIC | ACC_NATIVE, "concat", joining.data, 0)
    if strcmp(descriptor, joining.data) != 0:
        write_converter(&writer, descriptor, joining.data)
    free(joining.data)
    cdef Class* cls = finish_class(thread, &writer)
    if cls == NULL:
        return NULL
    cls.methods[0].native_body = join_pieces
    share_method(thread.vm, &cls.methods[cls.method_count - 1])
    return &cls.methods[cls.method_count - 1]


cdef void add_piece(Buffer* pieces, const Buffer* text, u32 start, char type) noexcept nogil:
    """Its constant is the text from `start` on. In modified UTF-8, a unit has one leading byte."""
    cdef Piece piece = Piece(0, type)
    cdef u32 i
    for i in range(start, text.length):
        piece.constant_length += <u8>text.data[i] & 0xC0 != 0x80
    buffer_append(pieces, &piece, sizeof(Piece))


cdef char joined_type(const char* type) noexcept nogil:
    if type[0] in b"ZCJ":
        return type[0]
    return c'I' if type[0] in b"BSI" else c'L'


cdef bint parse_recipe(
    Thread* thread, const SiteRequest* site, Buffer* pieces, Buffer* text
) noexcept nogil:
    cdef const char* recipe = site_text(site, 0, CONSTANT_STRING)
    cdef const char* type = site.descriptor + 1
    cdef u32 start = 0, constants = 1
    buffer_text(text, "")
    while recipe and recipe[0]:
        if recipe[0] == ARGUMENT_TAG:
            if type[0] == c')' or resolve_type(thread, site.user, type) == NULL:
                return False
            add_piece(pieces, text, start, joined_type(type))
            start = text.length
            type = skip_type(type)
        elif recipe[0] == CONSTANT_TAG:
            if site_text(site, constants, CONSTANT_STRING) == NULL:
                return False
            buffer_text(text, site_text(site, constants, CONSTANT_STRING))
            constants += 1
        else:
            buffer_u8(text, recipe[0])
        recipe += 1
    add_piece(pieces, text, start, 0)
    return recipe != NULL and type[0] == c')' and constants == site.bootstrap.argument_count


cdef Object* new_plan(Thread* thread, const Buffer* pieces, Object* constants) noexcept nogil:
    cdef const Known* known = &thread.vm.known
    cdef Object* bytes = load_reference(constants, known.string_value)
    cdef i32 size = sizeof(Plan) - sizeof(Piece) + pieces.length + array_length(bytes)
    cdef Object* array = new_array(thread, class_of(bytes), size)
    if array == NULL:
        return NULL
    cdef Plan* plan = <Plan*>array_data(array)
    plan.constant_length = string_length(thread.vm, constants)
    plan.coder = (<u8*>field_address(constants, known.string_coder))[0]
    memcpy(plan.pieces, pieces.data, pieces.length)
    memcpy(<char*>plan.pieces + pieces.length, array_data(bytes), array_length(bytes))
    return array


cdef Object* plan_of(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef Buffer pieces = empty_buffer(), text = empty_buffer()
    cdef Object* constants = NULL
    if parse_recipe(thread, site, &pieces, &text):
        constants = new_string(thread, text.data)
    cdef Object* plan = new_plan(thread, &pieces, constants) if constants else NULL
    free(pieces.data)
    free(text.data)
    return plan


cdef public LinkedCall link_concatenation(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef LinkedCall call = declined()
    cdef Buffer descriptor
    if slots_of_parameters(site.descriptor) > MAX_CONCATENATION_SLOTS:
        return call
    if is_string(result_type(site.descriptor)):
        call.appendix = plan_of(thread, site)
    if call.appendix:
        descriptor = erase(site.descriptor, False)
        call.target = find_shared_method(thread.vm, "concat", descriptor.data)
        if call.target == NULL:
            call.target = define_joiner(thread, site, descriptor.data)
        free(descriptor.data)
    return call
