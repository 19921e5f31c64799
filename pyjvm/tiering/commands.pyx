"""Each command is a setting of globs with spaces between: see launcher/compile_commands.py."""

from libc.stdlib cimport free
from libc.string cimport strdup

from pyjvm.runtime.flags cimport flag_text
from pyjvm.runtime.messages cimport format_message

cdef extern from "<fnmatch.h>" nogil:
    int fnmatch(const char* pattern, const char* text, int flags)

cdef extern from "<string.h>" nogil:
    char* strsep(char** rest, const char* separators)


cdef bint is_named(VM* vm, const char* setting, const Method* method) noexcept nogil:
    cdef bint is_found = False
    if not flag_text(vm, setting)[0]:
        return False
    cdef char* name = format_message(
        vm, "%s::%s%s", method.owner.name, method.name, method.descriptor
    )
    cdef char* globs = strdup(flag_text(vm, setting))
    cdef char* rest = globs
    while rest and not is_found:
        is_found = fnmatch(strsep(&rest, " "), name, 0) == 0
    free(globs)
    free(name)
    return is_found


cdef public bint is_excluded(VM* vm, const Method* method) noexcept nogil:
    return is_named(vm, "ExcludedMethods", method) or (
        flag_text(vm, "OnlyMethods")[0] != 0 and not is_named(vm, "OnlyMethods", method)
    )


cdef public bint is_kept_out_of_line(VM* vm, const Method* method) noexcept nogil:
    return is_named(vm, "OutOfLineMethods", method)


cdef public bint is_printed(VM* vm, const Method* method) noexcept nogil:
    return is_named(vm, "PrintedMethods", method)
