"""Which classes have assertions enabled, by the options -ea, -da, -esa and -dsa.

An option for a class wins over one for a package, and that over one for its parent package. Of
options with the same scope the last wins.
"""

from libc.stdlib cimport free
from libc.string cimport strcspn, strlen, strncmp

from pyjvm.heap.layout cimport Object, array_data
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.classes cimport boot_class, primitive_class
from pyjvm.runtime.flags cimport flag_text
from pyjvm.runtime.members cimport field_named, set_reference
from pyjvm.runtime.messages cimport copy_text, format_message
from pyjvm.runtime.model cimport VM, Class, Thread, mirrored_class
from pyjvm.runtime.strings cimport new_string_array
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.types cimport u8, u32

cdef enum Scope:
    USER_DEFAULT
    SYSTEM_DEFAULT
    PACKAGE
    CLASS

cdef struct Directive:
    Scope scope
    bint enables
    const char* name  # with dots, and not NUL-ended
    size_t length


cdef bint next_directive(const char** options, Directive* directive) noexcept nogil:
    cdef const char* line = options[0]
    if line[0] == 0:
        return False
    cdef const char* end = line + strcspn(line, "\n")
    cdef size_t dots = strlen("...")
    options[0] = end + (end[0] != 0)
    directive.enables = line[1] == c'e'
    directive.name = min(line + strlen("-ea:"), end)
    directive.length = end - directive.name
    if line[2] == c's':
        directive.scope = SYSTEM_DEFAULT
    elif directive.length == 0:
        directive.scope = USER_DEFAULT
    elif directive.length >= dots and strncmp(end - dots, "...", dots) == 0:
        directive.scope = PACKAGE
        directive.length -= dots
    else:
        directive.scope = CLASS
    return True


cdef int specificity(const Directive* directive, const char* name, Scope default) noexcept nogil:
    """How closely the directive names the class; negative if it does not apply."""
    cdef size_t length = directive.length
    if directive.scope == USER_DEFAULT or directive.scope == SYSTEM_DEFAULT:
        return 0 if directive.scope == default else -1
    if strncmp(name, directive.name, length):
        return -1
    if directive.scope == CLASS:
        return length + 1 if name[length] == 0 else -1
    if length == 0:
        return 1 if name[strcspn(name, ".")] == 0 else -1
    return length if name[length] == c'.' else -1


cdef bint is_enabled(VM* vm, const char* name, Scope default) noexcept nogil:
    cdef const char* options = flag_text(vm, "Assertions")
    cdef Directive directive
    cdef bint enabled = False
    cdef int best = 0
    while next_directive(&options, &directive):
        if specificity(&directive, name, default) >= best:
            best = specificity(&directive, name, default)
            enabled = directive.enables
    return enabled


cdef public bint JVM_DesiredAssertionStatus(
    Thread* thread, Object* _class, Object* mirror
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    if cls.file == NULL or flag_text(thread.vm, "Assertions")[0] == 0:
        return False
    cdef char* name = format_message(thread.vm, "%N", cls.name)
    cdef bint enabled = is_enabled(
        thread.vm, name, USER_DEFAULT if cls.loader.object else SYSTEM_DEFAULT)
    free(name)
    return enabled


cdef void list_directives(
    Thread* thread, Object* result, Scope scope, const char* names_field, const char* states_field
) noexcept nogil:
    cdef const char* options = flag_text(thread.vm, "Assertions")
    cdef Vector names = Vector(NULL, 0, 0), states = Vector(NULL, 0, 0)
    cdef Directive directive
    cdef u32 i
    while next_directive(&options, &directive):
        if directive.scope == scope:
            vector_append(&names, copy_text(directive.name, directive.length))
            vector_append(&states, <void*><size_t>directive.enables)
    set_reference(thread, result, names_field, new_string_array(thread, &names))
    cdef Object* array = new_array(
        thread, primitive_class(thread.vm, c'Z').array_class, states.count)
    set_reference(thread, result, states_field, array)
    for i in range(names.count):
        free(names.items[i])
        if array:
            (<u8*>array_data(array))[i] = states.items[i] != NULL
    vector_release(&names)
    vector_release(&states)


cdef bint user_default(VM* vm) noexcept nogil:
    cdef const char* options = flag_text(vm, "Assertions")
    cdef Directive directive
    cdef bint enabled = False
    while next_directive(&options, &directive):
        if directive.scope == USER_DEFAULT:
            enabled = directive.enables
    return enabled


cdef public Object* JVM_AssertionStatusDirectives(Thread* thread, Object* _class) noexcept nogil:
    cdef Class* cls = boot_class(thread, "java/lang/AssertionStatusDirectives")
    cdef Object* result = new_instance(thread, cls) if cls else NULL
    if result == NULL:
        return NULL
    (<u8*>field_named(result, "deflt"))[0] = user_default(thread.vm)
    list_directives(thread, result, CLASS, "classes", "classEnabled")
    if thread.pending == NULL:
        list_directives(thread, result, PACKAGE, "packages", "packageEnabled")
    return result
