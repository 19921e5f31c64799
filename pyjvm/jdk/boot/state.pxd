"""What the host, which is the command or a Python program, tells a VM before it boots."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM
from pyjvm.system.containers cimport Vector
from pyjvm.system.ledger cimport Ledger
from pyjvm.system.types cimport i32, i64

# Called with the world stopped when Java asks to end the process. It must not return.
ctypedef void (*HaltFunction)(void* host, i32 status) noexcept nogil

# A folder or a jar in which the boot loader looks.
cdef struct BootPathEntry:
    char* module  # the one that it patches, or NULL if it is on -Xbootclasspath/a
    char* path
    void* jar  # libzip's; NULL for a folder

# A flag as the management beans show it.
cdef struct VisibleFlag:
    char* name
    char* value
    char type  # Z, J or D
    bint is_given

cdef struct BootState:
    Ledger* ledger  # NULL if the process is the VM's own
    HaltFunction halt  # for such a VM alone
    void* host
    Vector properties  # a key, its value, the next key...
    Vector arguments  # the options, as text
    Vector boot_path  # of BootPathEntry
    Vector visible_flags  # of VisibleFlag
    i64 start_nanos  # by monotonic_nanos
    i64 start_millis  # since the epoch
    Object* system_group
    void* image
    void* snapshot

# A VM that has not booted. Every flag must be set before it does. All text is copied.
cdef extern VM* new_vm() noexcept nogil
cdef extern void add_property(VM* vm, const char* key, const char* value) noexcept nogil
cdef extern void add_vm_argument(VM* vm, const char* argument) noexcept nogil
# `module` is empty for -Xbootclasspath/a.
cdef extern void add_boot_path(VM* vm, const char* module, const char* path) noexcept nogil
cdef extern void add_visible_flag(
    VM* vm, const char* name, const char* value, char type, bint is_given
) noexcept nogil
cdef extern i64 epoch_nanos() noexcept nogil


cdef inline BootState* boot_state(VM* vm) noexcept nogil:
    return <BootState*>vm.jdk
