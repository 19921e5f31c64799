"""The values of the VM's options."""

from libc.stdlib cimport atoll
from libc.string cimport strdup

from pyjvm.system.containers cimport table_get, table_put
from pyjvm.system.memory cimport fatal


cdef public void set_flag(VM* vm, const char* name, const char* value) noexcept nogil:
    table_put(&vm.flags, strdup(name), strdup(value))


cdef public const char* flag_text(VM* vm, const char* name) noexcept nogil:
    cdef const char* value = <const char*>table_get(&vm.flags, name)
    if value == NULL:
        fatal("there is no option named %s", name)
    return value


cdef public i64 flag(VM* vm, const char* name) noexcept nogil:
    return atoll(flag_text(vm, name))
