"""Loads modules. Each unit has a single owner in the process; a second one gets a copy."""

from libc.stdio cimport EOF, FILE, fclose, fgetc, fopen, snprintf
from libc.stdlib cimport free, qsort
from libc.string cimport memcpy, strdup
from posix.dlfcn cimport RTLD_NOW, dlclose, dlopen, dlsym
from posix.fcntl cimport O_CLOEXEC
from posix.unistd cimport close, unlink, write

from tiering_protocol cimport BUILD_KEY, LIMIT_SITE_BITS

from pyjvm.cache.index cimport find_entry, open_index
from pyjvm.cache.store cimport (
    PATH_MAX, Mapping, check_sealed, extend_key, map_trusted, open_store, unmap_file,
)
from pyjvm.runtime.flags cimport flag_text
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer, store_pointer
from pyjvm.system.buffer cimport Buffer, buffer_append, buffer_text, buffer_u8, empty_buffer
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.processor cimport ARCHITECTURE, PROCESSOR_LEVELS, processor_level
from pyjvm.system.types cimport i32, u32, u64
from pyjvm.tiering.code_cache cimport admit_module, dismiss_module
from pyjvm.tiering.linkage cimport ModuleTable, SiteMarker
from pyjvm.tiering.probes cimport class_fingerprint
from pyjvm.tiering.requests cimport write_options
from pyjvm.tiering.state cimport MODULE_DEMANDS, WALKED_SITE_LISTS, Tiering, tiering_of, words_of

cdef extern from "<stdlib.h>" nogil:
    int mkostemp(char* template, int flags)

cdef extern from "<dlfcn.h>" nogil:
    ctypedef struct Dl_info:
        void* dli_fbase
    int dladdr(const void* address, Dl_info* place)

cdef enum:
    ENOUGH_DEMAND = 2000

cdef struct Module:
    u64 key
    void* library
    char* start
    char* end  # its last marker
    ModuleUnit* units
    u64* sites  # sorted: the distance from `start`, above the site's number
    u32 site_count
    u32 claimed_units  # none from this one on has ever been ours
    size_t size

# A return address that a stack walk has met. It never changes, so reading it takes no lock.
cdef struct WalkedSite:
    WalkedSite* next
    void* address
    ModuleUnit* unit  # NULL if the address is not in compiled code
    u32 offset  # of its words


cdef u64 store_key(VM* vm) noexcept nogil:
    """Code is kept apart by all that it assumes without a fact."""
    cdef Buffer traits = empty_buffer()
    cdef u64 library = class_fingerprint(vm.known.string_class)
    cdef FILE* extra_pass = fopen(flag_text(vm, "ExtraPass"), "re")
    cdef int byte
    buffer_append(&traits, &library, sizeof(library))
    buffer_text(&traits, ARCHITECTURE)
    write_options(vm, &traits)
    if extra_pass:
        byte = fgetc(extra_pass)
        while byte != EOF:
            buffer_u8(&traits, byte)
            byte = fgetc(extra_pass)
        fclose(extra_pass)
    cdef u64 key = extend_key(BUILD_KEY, traits.data, traits.length)
    free(traits.data)
    return key


cdef public const char* store_folder(VM* vm) noexcept nogil:
    cdef Tiering* tiering = tiering_of(vm)
    cdef const char* cache = flag_text(vm, "CacheDirectory")
    cdef char parent[PATH_MAX]
    cdef char path[PATH_MAX]
    if tiering.folder == NULL:
        snprintf(parent, sizeof(parent), "%s/code", cache)
        snprintf(path, sizeof(path), "%s/%016lx", parent, store_key(vm))
        if cache[0] and open_store(parent) and open_store(path):
            open_index(&tiering.index, path)
        else:
            path[0] = 0
        tiering.folder = strdup(path)
    return tiering.folder


cdef public const char* find_variants(
    VM* vm, u64 key, bint is_fresh, size_t* size, bint* is_copy
) noexcept nogil:
    cdef const char* folder = store_folder(vm)
    cdef Tiering* tiering = tiering_of(vm)
    cdef const char* entry = find_entry(&tiering.index, key, size)
    is_copy[0] = folder[0] != 0 and (is_fresh or entry == NULL and size[0] != 0)
    if not is_copy[0]:
        return entry
    open_index(&tiering.newer_index, folder)
    entry = find_entry(&tiering.newer_index, key, size)
    return <char*>memcpy(allocate(size[0]), entry, size[0]) if entry else NULL


cdef int compare_words(const void* first, const void* second) noexcept nogil:
    return ((<u64*>first)[0] > (<u64*>second)[0]) - ((<u64*>first)[0] < (<u64*>second)[0])


cdef Module* add_module(
    Tiering* tiering, u64 key, void* library, const ModuleTable* table
) noexcept nogil:
    cdef Module* module = <Module*>allocate(sizeof(Module))
    cdef Vector* modules = &tiering.modules
    cdef const SiteMarker* marker
    cdef Dl_info place
    cdef u32 i
    dladdr(table, &place)
    module.key = key
    module.library = library
    module.start = module.end = <char*>place.dli_fbase
    module.units = table.units
    module.site_count = table.markers_end - table.markers
    module.sites = <u64*>allocate((module.site_count + 1) * sizeof(u64))
    for i in range(module.site_count):
        marker = &table.markers[i]
        module.sites[i] = <u64>(<char*>marker + marker.distance - module.start) << 32 | marker.site
        module.end = max(module.end, <char*>marker + marker.distance)
    qsort(module.sites, module.site_count, sizeof(u64), compare_words)
    lock_acquire(&tiering.modules_lock)
    i = modules.count
    vector_append(modules, module)
    while i and (<Module*>modules.items[i - 1]).start > module.start:
        modules.items[i] = modules.items[i - 1]
        i -= 1
    modules.items[i] = module
    lock_release(&tiering.modules_lock)
    return module


cdef void* open_copy(const char* path, const char* contents, size_t size) noexcept nogil:
    cdef char copy[PATH_MAX]
    cdef void* library = NULL
    snprintf(copy, sizeof(copy), "%s.XXXXXX", path)
    cdef int descriptor = mkostemp(copy, O_CLOEXEC)
    if descriptor >= 0:
        if write(descriptor, contents, size) == <ssize_t>size:
            library = dlopen(copy, RTLD_NOW)
        unlink(copy)
        close(descriptor)
    return library


cdef Module* load_module(VM* vm, u64 key, bint as_copy) noexcept nogil:
    """A key's lowest bits are the level of processor that the module needs."""
    cdef char name[32]
    cdef char path[PATH_MAX]
    cdef void* library = NULL
    if <int>(key % <u64>PROCESSOR_LEVELS) > processor_level():
        return NULL
    snprintf(name, sizeof(name), "jit_%016lx.so", key)
    snprintf(path, sizeof(path), "%s/%s", store_folder(vm), name)
    cdef Mapping file = map_trusted(store_folder(vm), name)
    cdef size_t size = check_sealed(name, file)
    if size and admit_module(vm, size):
        library = open_copy(path, file.start, size) if as_copy else dlopen(path, RTLD_NOW)
    unmap_file(file)
    cdef void* table = dlsym(library, "pyjvm_module") if library else NULL
    if table == NULL:
        return NULL
    cdef Module* module = add_module(tiering_of(vm), key, library, <ModuleTable*>table)
    module.size = size
    return module


cdef inline bint claim(Module* module, u32 index, Unit* owner) noexcept nogil:
    module.claimed_units = max(module.claimed_units, index + 1)
    return compare_and_set_pointer(&module.units[index].owner, NULL, owner)


cdef public bint is_worth_loading(VM* vm, u64 key, u64 count) noexcept nogil:
    cdef u64 place = key // <u64>PROCESSOR_LEVELS % <u64>MODULE_DEMANDS
    cdef u32* demand = &tiering_of(vm).module_demands[place]
    demand[0] = min(demand[0] + count, <u64>ENOUGH_DEMAND)
    return demand[0] == ENOUGH_DEMAND


cdef public ModuleUnit* claim_code(VM* vm, const Variant* variant, Unit* owner) noexcept nogil:
    cdef Vector* modules = &tiering_of(vm).modules
    cdef Module* module
    cdef bint is_loaded = False
    cdef u32 i
    for i in range(modules.count):
        module = <Module*>modules.items[i]
        if module.key == variant.module:
            is_loaded = True
            if claim(module, variant.unit, owner):
                return &module.units[variant.unit]
    module = load_module(vm, variant.module, is_loaded)
    if module == NULL:
        return NULL
    # Another VM in this process may have been first.
    if claim(module, variant.unit, owner):
        return &module.units[variant.unit]
    return claim_code(vm, variant, owner)


cdef Module* module_at(Tiering* tiering, const char* address) noexcept nogil:
    cdef u32 low = 0, high, middle
    cdef Module* module = NULL
    lock_acquire(&tiering.modules_lock)
    high = tiering.modules.count
    while low < high:
        middle = (low + high) // 2
        if (<Module*>tiering.modules.items[middle]).start <= address:
            module = <Module*>tiering.modules.items[middle]
            low = middle + 1
        else:
            high = middle
    lock_release(&tiering.modules_lock)
    return module if module and address <= module.end else NULL


cdef u32 site_at(const Module* module, const char* address) noexcept nogil:
    cdef u64 wanted = <u64>(address - module.start) << 32
    cdef u32 low = 0, high = module.site_count, middle
    while low < high:
        middle = (low + high) // 2
        if module.sites[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return <u32>module.sites[low]


cdef WalkedSite* add_walked_site(Tiering* tiering, void** list, void* address) noexcept nogil:
    cdef WalkedSite* walked = <WalkedSite*>allocate(sizeof(WalkedSite))
    cdef Module* module = module_at(tiering, <char*>address)
    cdef u32 site
    walked.address = address
    if module:
        site = site_at(module, <char*>address)
        walked.unit = &module.units[site >> LIMIT_SITE_BITS]
        walked.offset = site & (1 << LIMIT_SITE_BITS) - 1
    while not compare_and_set_pointer(list, walked.next, walked):
        walked.next = <WalkedSite*>load_pointer(list)
    return walked


cdef inline WalkedSite* walked_site(Tiering* tiering, void* address) noexcept nogil:
    cdef void** list = &tiering.walked_sites[<size_t>address % <size_t>WALKED_SITE_LISTS]
    cdef WalkedSite* walked = <WalkedSite*>load_pointer(list)
    while walked and walked.address != address:
        walked = walked.next
    return walked if walked else add_walked_site(tiering, list, address)


cdef public int find_compiled_frame(
    VM* vm, void* address, int depth, Method** method, int* bci
) noexcept nogil:
    cdef WalkedSite* site = walked_site(tiering_of(vm), address)
    cdef ModuleUnit* compiled = site.unit
    if compiled == NULL:
        return -1
    cdef const i32* words = words_of((<Unit*>compiled.owner).variant) + site.offset
    if depth >= words[0]:
        return 0
    method[0] = <Method*>compiled.links[words[1 + 2 * depth]]
    bci[0] = words[2 + 2 * depth]
    return 1


cdef bint is_idle(const Module* module) noexcept nogil:
    cdef u32 i
    for i in range(module.claimed_units):
        if module.units[i].owner:
            return False
    return True


cdef void forget_walked_sites(Tiering* tiering) noexcept nogil:
    cdef WalkedSite* walked
    cdef u32 i
    for i in range(WALKED_SITE_LISTS):
        while tiering.walked_sites[i]:
            walked = <WalkedSite*>tiering.walked_sites[i]
            tiering.walked_sites[i] = walked.next
            free(walked)


cdef public void close_idle_modules(VM* vm) noexcept nogil:
    cdef Vector* modules = &tiering_of(vm).modules
    cdef Module* module
    cdef u32 kept = 0, i
    for i in range(modules.count):
        module = <Module*>modules.items[i]
        if is_idle(module):
            dismiss_module(vm, module.size)
            dlclose(module.library)
            free(module.sites)
            free(module)
        else:
            modules.items[kept] = module
            kept += 1
    if kept < modules.count:
        forget_walked_sites(tiering_of(vm))
    modules.count = kept


cdef public void unload_modules(VM* vm) noexcept nogil:
    """Another VM may keep a module loaded, and a later one can then use these units again."""
    cdef Tiering* tiering = tiering_of(vm)
    cdef u32 i
    for i in range(tiering.units.count):
        store_pointer(&(<Unit*>tiering.units.items[i]).compiled.owner, NULL)
    for i in range(tiering.modules.count):
        dlclose((<Module*>tiering.modules.items[i]).library)
