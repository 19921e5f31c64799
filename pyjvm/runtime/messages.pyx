"""Formatting messages that name classes, members, loaders and modules as HotSpot's do."""

from libc.stdlib cimport free
from libc.string cimport memcpy, strchr, strcspn, strlen, strncmp, strspn

from pyjvm.classfile.format cimport result_type, skip_type
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.classes cimport primitive_class
from pyjvm.runtime.loading.hierarchy cimport is_abstract, is_interface
from pyjvm.runtime.loading.state cimport state_of
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport Class, Loader, Method, class_of
from pyjvm.runtime.modules cimport Module, module_of
from pyjvm.runtime.strings cimport string_text
from pyjvm.system.memory cimport allocate, reallocate
from pyjvm.system.varargs cimport va_copy, va_double, va_end, va_int, va_long, va_pointer, va_start

cdef extern from "<stdio.h>" nogil:
    int vsnprintf(char* text, size_t size, const char* format, va_list arguments)

cdef enum:
    HIDDEN_SUFFIX = 19  # "+0x" and 16 digits
    LONGEST_CONVERSION = 15
    FIRST_CAPACITY = 256

cdef struct Writer:
    VM* vm
    char* text
    size_t length
    size_t capacity  # always more than the length
    va_list arguments


cdef public char* copy_text(const char* text, size_t length) noexcept nogil:
    return <char*>memcpy(allocate(length + 1), text, length)


cdef char* extend(Writer* out, size_t length) noexcept nogil:
    """Gives the place of that many more characters."""
    out.length += length
    if out.length >= out.capacity:
        out.capacity = 2 * out.length
        out.text = <char*>reallocate(out.text, out.capacity)
    return out.text + out.length - length


cdef void write_text(Writer* out, const char* text) noexcept nogil:
    cdef size_t length = strlen(text)
    memcpy(extend(out, length), text, length)


cdef void write_printf(Writer* out, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    cdef size_t room = out.capacity - out.length, length
    va_start(arguments, format)
    length = max(vsnprintf(out.text + out.length, room, format, arguments), 0)
    va_end(arguments)
    cdef char* place = extend(out, length)
    if length >= room:
        va_start(arguments, format)
        vsnprintf(place, length + 1, format, arguments)
        va_end(arguments)


cdef void write_name(Writer* out, const char* name, size_t length) noexcept nogil:
    """With dots, and with the slash that Java shows before the suffix of a hidden class."""
    cdef char* place = extend(out, length)
    cdef size_t end = length - (length > 0 and name[length - 1] == c';'), i
    for i in range(length):
        place[i] = c'.' if name[i] == c'/' else name[i]
    if end > HIDDEN_SUFFIX and strncmp(name + end - HIDDEN_SUFFIX, "+0x", strlen("+0x")) == 0:
        place[end - HIDDEN_SUFFIX] = c'/'


cdef void write_class(Writer* out, const char* name) noexcept nogil:
    write_name(out, name, strlen(name))


cdef void write_type(Writer* out, const char* descriptor) noexcept nogil:
    cdef size_t dimensions = strspn(descriptor, "["), _
    descriptor += dimensions
    if descriptor[0] == c'L':
        write_name(out, descriptor + 1, strcspn(descriptor + 1, ";"))
    else:
        write_text(out, primitive_class(out.vm, descriptor[0]).name)
    for _ in range(dimensions):
        write_text(out, "[]")


cdef void write_signature(
    Writer* out, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    write_type(out, result_type(descriptor))
    write_text(out, " ")
    if owner:
        write_class(out, owner)
        write_text(out, ".")
    write_printf(out, "%s(", name)
    descriptor += 1
    while descriptor[0] != c')':
        write_type(out, descriptor)
        descriptor = skip_type(descriptor)
        if descriptor[0] != c')':
            write_text(out, ", ")
    write_text(out, ")")


cdef void write_loader(Writer* out, Object* loader) noexcept nogil:
    if loader == NULL:
        write_text(out, "'bootstrap'")
        return
    cdef Object* label = get_reference(loader, "nameAndId")
    if label == NULL:
        write_class(out, class_of(loader).name)
        return
    cdef char* text = string_text(out.vm, label)
    write_text(out, text)
    free(text)


cdef bint shows_version(const Module* module) noexcept nogil:
    if module.version == NULL:
        return False
    return module.location == NULL or not (
        strncmp(module.location, "jrt:/java.", strlen("jrt:/java.")) == 0
        or strncmp(module.location, "jrt:/jdk.", strlen("jrt:/jdk.")) == 0)


cdef void write_place(Writer* out, Class* cls, const char* verb, bint with_parent) noexcept nogil:
    cdef Module* module = module_of(cls)
    write_class(out, cls.name)
    if module.name == NULL:
        write_printf(out, " %s in unnamed module", verb)
    else:
        write_printf(out, " %s in module %s", verb, module.name)
    if shows_version(module):
        write_printf(out, "@%s", module.version)
    write_text(out, " of loader ")
    write_loader(out, cls.loader.object)
    if with_parent and not state_of(cls.loader.names).is_built_in:
        write_text(out, ", parent loader ")
        write_loader(out, get_reference(cls.loader.object, "parent"))


cdef void write_places(Writer* out, Class* first, Class* second) noexcept nogil:
    if module_of(first) == module_of(second):
        write_class(out, first.name)
        write_text(out, " and ")
        write_place(out, second, "are", False)
    else:
        write_place(out, first, "is", False)
        write_text(out, "; ")
        write_place(out, second, "is", False)


cdef const char* kind_of(const Class* cls) noexcept nogil:
    if is_interface(cls):
        return "interface"
    if cls.file and is_abstract(cls):
        return "abstract class"
    return "class"


cdef void write_java_conversion(Writer* out, char conversion) noexcept nogil:
    cdef void* first = va_pointer(out.arguments)
    cdef Method* method = <Method*>first
    cdef const char* name
    if conversion == c'N':
        write_class(out, <char*>first)
    elif conversion == c'T':
        write_type(out, <char*>first)
    elif conversion == c'M':
        write_signature(out, method.owner.name, method.name, method.descriptor)
    elif conversion == c'S':
        name = <char*>va_pointer(out.arguments)
        write_signature(out, <char*>first, name, <char*>va_pointer(out.arguments))
    elif conversion == c'K':
        write_text(out, kind_of(<Class*>first))
    elif conversion == c'O':
        write_loader(out, (<Loader*>first).object)
    elif conversion == c'J':
        write_places(out, <Class*>first, <Class*>va_pointer(out.arguments))
    else:
        write_place(out, <Class*>first, "is", conversion == c'P')


cdef void write_c_conversion(Writer* out, const char* conversion) noexcept nogil:
    cdef char last = conversion[strlen(conversion) - 1]
    cdef int width
    if last == c'%':
        write_text(out, "%")
    elif last == c's' and strchr(conversion, c'*'):
        width = va_int(out.arguments)
        write_printf(out, conversion, width, va_pointer(out.arguments))
    elif last == c's' or last == c'p':
        write_printf(out, conversion, va_pointer(out.arguments))
    elif strchr("efg", last):
        write_printf(out, conversion, va_double(out.arguments))
    elif strchr(conversion, c'l') or strchr(conversion, c'z'):
        write_printf(out, conversion, va_long(out.arguments))
    else:
        write_printf(out, conversion, va_int(out.arguments))


cdef const char* write_conversion(Writer* out, const char* format) noexcept nogil:
    """Gives the rest of the format."""
    cdef char conversion[LONGEST_CONVERSION + 1]
    cdef size_t length = min(strspn(format + 1, "-+ #.*0123456789hlz") + 2, LONGEST_CONVERSION)
    if strchr("NTMSKOWPJ", format[1]):
        write_java_conversion(out, format[1])
    else:
        memcpy(conversion, format, length)
        conversion[length] = 0
        write_c_conversion(out, conversion)
    return format + length


cdef public char* format_arguments(VM* vm, const char* format, va_list arguments) noexcept nogil:
    cdef size_t plain
    cdef Writer out
    out.vm = vm
    out.text = <char*>reallocate(NULL, FIRST_CAPACITY)
    out.length = 0
    out.capacity = FIRST_CAPACITY
    va_copy(out.arguments, arguments)
    while format[0]:
        plain = strcspn(format, "%")
        memcpy(extend(&out, plain), format, plain)
        format = write_conversion(&out, format + plain) if format[plain] else format + plain
    va_end(out.arguments)
    out.text[out.length] = 0
    return out.text


cdef public char* format_message(VM* vm, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    cdef char* text = format_arguments(vm, format, arguments)
    va_end(arguments)
    return text
