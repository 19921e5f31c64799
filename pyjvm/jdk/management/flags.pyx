"""The flags, as HotSpotDiagnosticMXBean shows them. None can be changed."""

from libc.stdlib cimport atof, atoll, free
from libc.string cimport memset, strcmp

from pyjvm.heap.layout cimport Object, Value, array_length, load_element
from pyjvm.jdk.boot.state cimport VisibleFlag, boot_state
from pyjvm.jdk.jni.environment cimport new_local
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.strings cimport new_string, new_string_array, string_text
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.types cimport i32, u32, u64

# The layout is libmanagement's.
cdef struct FlagRecord:
    void* name
    Value value
    i32 type
    i32 origin
    u32 properties
    void* reserved[2]

cdef enum:
    TYPE_BOOLEAN = 1
    TYPE_LONG = 3
    TYPE_DOUBLE = 4
    ORIGIN_DEFAULT = 1
    ORIGIN_COMMAND_LINE = 2


cdef const VisibleFlag* flag_named(VM* vm, Object* name) noexcept nogil:
    cdef Vector* flags = &boot_state(vm).visible_flags
    cdef char* text = string_text(vm, name)
    cdef u32 i = 0
    while i < flags.count and strcmp((<VisibleFlag*>flags.items[i]).name, text):
        i += 1
    free(text)
    return <VisibleFlag*>flags.items[i] if i < flags.count else NULL


cdef void fill_record(Thread* thread, FlagRecord* record, const VisibleFlag* entry) noexcept nogil:
    record.name = new_local(thread, new_string(thread, entry.name))
    record.origin = ORIGIN_COMMAND_LINE if entry.is_given else ORIGIN_DEFAULT
    if entry.type == c'Z':
        record.type = TYPE_BOOLEAN
        record.value.bits = strcmp(entry.value, "true") == 0
    elif entry.type == c'J':
        record.type = TYPE_LONG
        record.value.bits = atoll(entry.value)
    else:
        record.type = TYPE_DOUBLE
        record.value.d = atof(entry.value)


cdef public i32 Management_GetVMGlobals(
    Thread* thread, Object* names, void* result, i32 capacity
) noexcept nogil:
    """Describes the flags with those names, or all. Gives how many it found."""
    cdef Vector* flags = &boot_state(thread.vm).visible_flags
    cdef FlagRecord* records = <FlagRecord*>result
    cdef const VisibleFlag* entry = NULL
    cdef i32 i, found = 0
    memset(records, 0, capacity * sizeof(FlagRecord))
    for i in range(min(capacity, array_length(names) if names else <i32>flags.count)):
        if names == NULL:
            entry = <VisibleFlag*>flags.items[i]
        elif load_element(names, i):
            entry = flag_named(thread.vm, load_element(names, i))
        else:
            throw_new(thread, "java/lang/NullPointerException", "flag name is null.")
        if thread.pending:
            return 0
        if entry:
            fill_record(thread, &records[i], entry)
            found += 1
    return found


cdef public Object* Management_GetVMGlobalNames(Thread* thread) noexcept nogil:
    cdef Vector* flags = &boot_state(thread.vm).visible_flags
    cdef Vector names = Vector(NULL, 0, 0)
    cdef u32 i
    for i in range(flags.count):
        vector_append(&names, (<VisibleFlag*>flags.items[i]).name)
    cdef Object* array = new_string_array(thread, &names)
    vector_release(&names)
    return array


cdef public void Management_SetVMGlobal(Thread* thread, Object* name, u64 value) noexcept nogil:
    throw_new(thread, "java/lang/IllegalArgumentException", "pyjvm's flags are not writeable")
