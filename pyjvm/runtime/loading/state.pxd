"""What loading and linking keep for each VM, loader, class and thread.

No lock here is held across a safepoint. The registry's is taken before a Loader's.
"""

from libc.string cimport strcmp

from pyjvm.cache.archives cimport Archives, RecordKey
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.classes cimport Definition, ParsedClass
from pyjvm.runtime.model cimport VM, Class, Field, Loader, Thread, class_of
from pyjvm.runtime.modules cimport Module
from pyjvm.system.containers cimport NameTable, Vector
from pyjvm.system.events cimport Event
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport i64, u16, u32, u64

cdef enum:
    PRIMITIVE_COUNT = 9  # with void
    MOST_DIMENSIONS = 255
    RECENT_FIELDS = 31

cdef struct MirrorOffsets:
    u32 name
    u32 module
    u32 class_loader
    u32 class_data
    u32 modifiers
    u32 primitive
    u32 component_type
    u32 protection_domain

cdef struct Registry:
    Lock lock
    Event initialized  # some class has left the state CLASS_INITIALIZING
    Vector loaders
    u32 old_loaders  # how many of those have been through a collection
    NameTable constraints
    Vector unload_hooks
    Class* primitives[PRIMITIVE_COUNT]
    Class* array_interfaces[2]
    MirrorOffsets mirror  # `name` stays 0 until mirrors can be made
    u32 backtrace_offset  # this and the next: in Throwable
    u32 depth_offset
    u32 trace_limit
    Archives* archives  # the class cache
    bint verify_boot
    bint verify_others
    bint preview
    RecordKey boot_archive  # for what vm.hooks.read_boot_class reads
    i64 start_nanos
    u64 defined_count
    u64 unloaded_count
    u64 unloadable_bytes  # roughly, what the classes take whose loaders can die
    u64 settled_bytes  # the same, after the last full collection

cdef struct LoaderState:
    Module* unnamed
    NameTable modules
    void* places  # this and the next are lists of jdk.loaders.places
    void* class_path
    bint is_built_in  # the boot, the platform or the application class loader
    bint is_parallel_capable
    bint is_unloading

cdef struct Failure:
    Failure* next
    u64 key
    Object* error

cdef struct MethodSlot:
    u16 key_tag
    u16 number  # the position in Class.methods, plus 1; 0 if the slot is free

cdef struct ClassLinkage:
    ParsedClass parsed
    MethodSlot* method_index  # by Method.key and open addressing
    u32 method_mask
    Field** recent_fields  # NULL, or those that the VM has asked for by name
    u64 final_methods  # the key_bit of each final method of the class and its superclasses
    bint declares_defaults  # an interface with a method that is neither abstract nor static
    bint inherits_defaults  # some superinterface declares one
    bint superinterfaces_ready  # spares a diamond of interfaces a visit for each path
    Failure* failures
    Object* initialization_error
    const char* nest_error  # why the class is not in the nest that it names

# A class whose supertypes this thread is loading. Thread.linking is the newest.
cdef struct Derivation:
    Derivation* outer
    Loader* loader
    const char* name

# Made on first use, which is while the VM has one thread.
cdef extern Registry* registry_of(VM* vm) noexcept nogil
# A loader for one hidden class, which the caller registers or releases.
cdef extern Loader* new_hidden_loader(Loader* names) noexcept nogil
cdef extern void register_loader(VM* vm, Loader* loader) noexcept nogil
cdef extern void release_loader(Loader* loader) noexcept nogil
# A Class with its id and its linkage, and nothing else.
cdef extern Class* new_class(Loader* loader) noexcept nogil
# Enters a finished class in its loader's list.
cdef extern void list_class(Class* cls) noexcept nogil
# Notes what the VM needs to know of a few of the boot loader's classes.
cdef extern void note_known_class(VM* vm, Class* cls) noexcept nogil
# Throws ClassCircularityError if the thread is loading the supertypes of that class.
cdef extern bint is_circular(Thread* thread, Loader* loader, const char* name) noexcept nogil
# As define_class, but if another thread gets there first, its class is the result.
cdef extern Class* define_boot_class(Thread* thread, const Definition* definition) noexcept nogil


cdef inline LoaderState* state_of(const Loader* loader) noexcept nogil:
    return <LoaderState*>loader.linking


cdef inline ClassLinkage* linkage_of(const Class* cls) noexcept nogil:
    return <ClassLinkage*>cls.linking


cdef inline u16 key_tag(u32 key) noexcept nogil:
    return key >> 16


cdef inline u64 key_bit(u32 key) noexcept nogil:
    return 1ULL << (key >> 26)


cdef inline bint is_boot(const Loader* loader) noexcept nogil:
    return loader.object == NULL


cdef inline bint has_boot_class(const Object* obj, const char* name) noexcept nogil:
    return is_boot(class_of(obj).loader) and strcmp(class_of(obj).name, name) == 0
