"""A library named libjvm.so, made in memory, with the three functions of the invocation API.

Third-party libraries link against that name, and ld.so would otherwise fail or load HotSpot.
It holds no code: its symbols are absolute, with the addresses of our own functions.
"""

from libc.string cimport memcpy, memset, strcpy, strlen
from posix.dlfcn cimport RTLD_GLOBAL, RTLD_NOW, dlopen

from pyjvm.jdk.jni.invocation cimport create_java_vm, get_created_java_vms, get_default_arguments
from pyjvm.jdk.libraries.copies cimport open_from_memory
from pyjvm.jdk.libraries.elf cimport (
    DT_SONAME, DT_STRTAB, DT_SYMTAB, DT_VERSYM, ELF64_ST_INFO, PT_DYNAMIC, PT_LOAD, Elf64_Dyn,
    Elf64_Ehdr, Elf64_Phdr, Elf64_Sym,
)
from pyjvm.system.memory cimport getpagesize
from pyjvm.system.types cimport i64, u16, u32, u64

cdef extern from "<elf.h>" nogil:
    """
    extern const Elf64_Ehdr __ehdr_start[] __attribute__((visibility("hidden")));
    """
    const Elf64_Ehdr* own_header "__ehdr_start"

    ctypedef struct Elf64_Verdef:
        u16 vd_version, vd_ndx, vd_cnt
        u32 vd_hash, vd_aux

    ctypedef struct Elf64_Verdaux:
        u32 vda_name

    enum: ET_DYN, PT_GNU_STACK, PF_R, PF_W, DT_HASH, DT_VERDEF, DT_STRSZ
    enum: SHN_ABS, STB_GLOBAL, STT_FUNC, VER_DEF_CURRENT

cdef extern from "<dlfcn.h>" nogil:
    enum: RTLD_NOLOAD

cdef enum:
    SEGMENTS = 3
    SYMBOLS = 4  # with the empty one that comes first
    VERSION_INDEX = 2
    VERSION_HASH = 0x0B4ECC71  # ELF's hash of the version's name

cdef struct HashTable:
    u32 bucket_count
    u32 chain_count
    u32 bucket
    u32 chains[SYMBOLS]

cdef struct StandIn:
    Elf64_Ehdr header
    Elf64_Phdr segments[SEGMENTS]
    Elf64_Dyn dynamic[8]
    Elf64_Sym symbols[SYMBOLS]
    HashTable hash
    Elf64_Verdef version
    Elf64_Verdaux version_name
    u16 versions[SYMBOLS]
    char strings[128]
    u32 strings_used
    u32 entries_used


cdef u32 add_string(StandIn* file, const char* text) noexcept nogil:
    cdef u32 start = file.strings_used + 1
    file.strings_used = start + strlen(strcpy(file.strings + start, text))
    return start


cdef void add_entry(StandIn* file, i64 tag, u64 value) noexcept nogil:
    file.dynamic[file.entries_used].d_tag = tag
    file.dynamic[file.entries_used].value = value
    file.entries_used += 1


cdef void add_table(StandIn* file, i64 tag, void* table) noexcept nogil:
    add_entry(file, tag, <char*>table - <char*>file)


cdef void add_function(StandIn* file, const char* name, void* function) noexcept nogil:
    cdef u32 index = file.hash.bucket + 1
    file.hash.chains[index] = file.hash.bucket
    file.hash.bucket = index
    file.versions[index] = VERSION_INDEX
    file.symbols[index].st_name = add_string(file, name)
    file.symbols[index].st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC)
    file.symbols[index].st_shndx = SHN_ABS
    file.symbols[index].st_value = <u64>function


cdef void set_segment(StandIn* file, int index, u32 type, void* start, u64 size) noexcept nogil:
    cdef Elf64_Phdr* segment = &file.segments[index]
    segment.p_type = type
    segment.p_flags = PF_R | PF_W
    segment.p_offset = segment.p_vaddr = <char*>start - <char*>file
    segment.p_filesz = segment.p_memsz = size
    segment.p_align = getpagesize() if type == PT_LOAD else sizeof(u64)


cdef void lay_out(StandIn* file) noexcept nogil:
    memcpy(file.header.e_ident, own_header.e_ident, sizeof(file.header.e_ident))
    file.header.e_type = ET_DYN
    file.header.e_machine = own_header.e_machine
    file.header.e_version = own_header.e_version
    file.header.e_phoff = file.header.e_ehsize = sizeof(Elf64_Ehdr)
    file.header.e_phentsize = sizeof(Elf64_Phdr)
    file.header.e_phnum = SEGMENTS
    set_segment(file, 0, PT_LOAD, file, sizeof(StandIn))
    set_segment(file, 1, PT_DYNAMIC, file.dynamic, sizeof(file.dynamic))
    set_segment(file, 2, PT_GNU_STACK, file, 0)  # or ld.so makes all stacks executable
    add_entry(file, DT_SONAME, add_string(file, "libjvm.so"))
    add_entry(file, DT_STRSZ, sizeof(file.strings))
    add_table(file, DT_STRTAB, file.strings)
    add_table(file, DT_SYMTAB, file.symbols)
    add_table(file, DT_HASH, &file.hash)
    add_table(file, DT_VERDEF, &file.version)
    add_table(file, DT_VERSYM, file.versions)
    file.hash.bucket_count = 1
    file.hash.chain_count = SYMBOLS
    file.version.vd_version = VER_DEF_CURRENT
    file.version.vd_ndx = VERSION_INDEX
    file.version.vd_cnt = 1
    file.version.vd_hash = VERSION_HASH
    file.version.vd_aux = sizeof(Elf64_Verdef)
    file.version_name.vda_name = add_string(file, "SUNWprivate_1.1")


cdef public void provide_libjvm() noexcept nogil:
    cdef StandIn file
    if dlopen("libjvm.so", RTLD_NOW | RTLD_NOLOAD):
        return
    memset(&file, 0, sizeof(file))
    lay_out(&file)
    add_function(&file, "JNI_CreateJavaVM", <void*>create_java_vm)
    add_function(&file, "JNI_GetCreatedJavaVMs", <void*>get_created_java_vms)
    add_function(&file, "JNI_GetDefaultJavaVMInitArgs", <void*>get_default_arguments)
    open_from_memory("libjvm.so", &file, sizeof(file), RTLD_NOW | RTLD_GLOBAL)
