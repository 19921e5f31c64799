"""Collects a new VM's configuration."""

from libc.string cimport strdup
from posix.time cimport CLOCK_REALTIME, clock_gettime, timespec

from pyjvm.system.containers cimport vector_append
from pyjvm.system.events cimport NANOS_PER_MILLI, NANOS_PER_SECOND
from pyjvm.system.ledger cimport current_ledger
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.memory cimport allocate


cdef public i64 epoch_nanos() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_REALTIME, &now)
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec


cdef public VM* new_vm() noexcept nogil:
    cdef VM* vm = <VM*>allocate(sizeof(VM))
    vm.jdk = allocate(sizeof(BootState))
    boot_state(vm).ledger = <Ledger*>current_ledger()
    boot_state(vm).start_nanos = monotonic_nanos()
    boot_state(vm).start_millis = epoch_nanos() // NANOS_PER_MILLI
    return vm


cdef public void add_property(VM* vm, const char* key, const char* value) noexcept nogil:
    vector_append(&boot_state(vm).properties, strdup(key))
    vector_append(&boot_state(vm).properties, strdup(value))


cdef public void add_vm_argument(VM* vm, const char* argument) noexcept nogil:
    vector_append(&boot_state(vm).arguments, strdup(argument))


cdef public void add_boot_path(VM* vm, const char* module, const char* path) noexcept nogil:
    cdef BootPathEntry* entry = <BootPathEntry*>allocate(sizeof(BootPathEntry))
    if module[0]:
        entry.module = strdup(module)
    entry.path = strdup(path)
    vector_append(&boot_state(vm).boot_path, entry)


cdef public void add_visible_flag(
    VM* vm, const char* name, const char* value, char type, bint is_given
) noexcept nogil:
    cdef VisibleFlag* entry = <VisibleFlag*>allocate(sizeof(VisibleFlag))
    entry.name = strdup(name)
    entry.value = strdup(value)
    entry.type = type
    entry.is_given = is_given
    vector_append(&boot_state(vm).visible_flags, entry)
