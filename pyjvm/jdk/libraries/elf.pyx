"""Reads and edits the dynamic section of a shared library, and binds its imports."""

from libc.string cimport memcmp, strcmp
from posix.mman cimport MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, mprotect, munmap

from pyjvm.system.memory cimport getpagesize

cdef extern from "<elf.h>" nogil:
    ctypedef struct Elf64_Rela:
        u64 r_offset, r_info
        i64 r_addend

    ctypedef struct Elf64_Verneed:
        u32 vn_file, vn_aux, vn_next

    ctypedef struct Elf64_Vernaux:
        u16 vna_other

    const char* ELFMAG
    enum: SELFMAG, EI_CLASS, ELFCLASS64, PT_GNU_RELRO, STB_WEAK, VER_NDX_GLOBAL
    enum: DT_SYMBOLIC, DT_RELA, DT_RELASZ, DT_RELACOUNT, DT_JMPREL, DT_PLTRELSZ
    enum: DT_VERNEED, DT_VERNEEDNUM
    u32 ELF64_R_SYM(u64 info)
    int ELF64_ST_BIND(u8 info)
    int ELF64_ST_TYPE(u8 info)

# Goes through the relocations that refer to symbols of other libraries.
cdef struct Imports:
    Elf64_Rela* relocation  # this and the next two describe the current one
    Elf64_Sym* symbol
    u16* version
    Elf64_Rela* next[2]  # for data, and for calls
    Elf64_Rela* end[2]
    Elf64_Sym* symbols
    u16* versions
    int vm_version  # the index of the version that it asks of libjvm.so, or -1


cdef Elf64_Phdr* segments_of(const Image* image) noexcept nogil:
    return <Elf64_Phdr*>(image.data + (<Elf64_Ehdr*>image.data).e_phoff)


cdef Elf64_Phdr* find_segment(const Image* image, u32 type) noexcept nogil:
    cdef int i
    for i in range((<Elf64_Ehdr*>image.data).e_phnum):
        if segments_of(image)[i].p_type == type:
            return &segments_of(image)[i]
    return NULL


cdef Elf64_Dyn* find_entry(const Image* image, i64 tag) noexcept nogil:
    """The last entry, whose value is 0, if there is none with that tag."""
    cdef Elf64_Dyn* entry = image.dynamic
    while entry.d_tag != 0 and entry.d_tag != tag:
        entry += 1
    return entry


cdef char* find_table(const Image* image, i64 tag) noexcept nogil:
    cdef u64 address = find_entry(image, tag).value
    cdef Elf64_Phdr* segment
    cdef int i
    for i in range((<Elf64_Ehdr*>image.data).e_phnum if address else 0):
        segment = &segments_of(image)[i]
        if segment.p_type == PT_LOAD and address - segment.p_vaddr < segment.p_filesz:
            return image.data + segment.p_offset + (address - segment.p_vaddr)
    return NULL


cdef bint is_whole_library(const Image* image) noexcept nogil:
    cdef Elf64_Ehdr* header = <Elf64_Ehdr*>image.data
    cdef int i
    if image.size < sizeof(Elf64_Ehdr) or memcmp(header, ELFMAG, SELFMAG) != 0:
        return False
    if header.e_ident[EI_CLASS] != ELFCLASS64:
        return False
    if header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr) > image.size:
        return False
    for i in range(header.e_phnum):
        if segments_of(image)[i].p_offset + segments_of(image)[i].p_filesz > image.size:
            return False
    return find_segment(image, PT_DYNAMIC) != NULL


cdef public bint map_image(Image* image, int descriptor, size_t size) noexcept nogil:
    image.size = size
    image.data = <char*>mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0)
    if image.data == MAP_FAILED:
        return False
    if not is_whole_library(image):
        unmap_image(image)
        return False
    image.dynamic = <Elf64_Dyn*>(image.data + find_segment(image, PT_DYNAMIC).p_offset)
    image.strings = find_table(image, DT_STRTAB)
    return True


cdef public void unmap_image(Image* image) noexcept nogil:
    munmap(image.data, image.size)


cdef Elf64_Verneed* next_need(Elf64_Verneed* need) noexcept nogil:
    return <Elf64_Verneed*>(<char*>need + need.vn_next) if need.vn_next else NULL


cdef Elf64_Verneed* need_of_vm(const Image* image) noexcept nogil:
    """Of the JDK's libraries, only libjvm.so gives its symbols a version."""
    cdef Elf64_Verneed* need = <Elf64_Verneed*>find_table(image, DT_VERNEED)
    while need and strcmp(image.strings + need.vn_file, "libjvm.so") != 0:
        need = next_need(need)
    return need


cdef void drop_need(Image* image, Elf64_Verneed* dropped) noexcept nogil:
    cdef Elf64_Verneed* need = <Elf64_Verneed*>find_table(image, DT_VERNEED)
    find_entry(image, DT_VERNEEDNUM).value -= 1
    if need != dropped:
        while next_need(need) != dropped:
            need = next_need(need)
        need.vn_next = need.vn_next + dropped.vn_next if dropped.vn_next else 0
    elif dropped.vn_next:
        find_entry(image, DT_VERNEED).value += dropped.vn_next
    else:
        find_entry(image, DT_VERNEED).d_tag = DT_SYMBOLIC
        find_entry(image, DT_VERSYM).d_tag = DT_SYMBOLIC


cdef Imports imports_of(const Image* image) noexcept nogil:
    cdef Imports imports
    cdef Elf64_Verneed* need = need_of_vm(image)
    imports.vm_version = (<Elf64_Vernaux*>(<char*>need + need.vn_aux)).vna_other if need else -1
    imports.symbols = <Elf64_Sym*>find_table(image, DT_SYMTAB)
    imports.versions = <u16*>find_table(image, DT_VERSYM)
    imports.next[0] = <Elf64_Rela*>find_table(image, DT_RELA)
    imports.next[1] = <Elf64_Rela*>find_table(image, DT_JMPREL)
    imports.end[0] = imports.next[0] + find_entry(image, DT_RELASZ).value // sizeof(Elf64_Rela)
    imports.end[1] = imports.next[1] + find_entry(image, DT_PLTRELSZ).value // sizeof(Elf64_Rela)
    imports.next[0] += find_entry(image, DT_RELACOUNT).value  # these have no symbol
    return imports


cdef bint next_import(Imports* imports) noexcept nogil:
    cdef int table
    cdef u32 index
    for table in range(2):
        while imports.next[table] < imports.end[table]:
            imports.relocation = imports.next[table]
            imports.next[table] += 1
            index = ELF64_R_SYM(imports.relocation.r_info)
            imports.symbol = &imports.symbols[index]
            imports.version = &imports.versions[index] if imports.versions else NULL
            if index != 0 and imports.symbol.st_shndx == 0:
                return True
    return False


cdef bint may_be_private(const Imports* imports) noexcept nogil:
    """The C library, whose symbols are most of the rest, gives each a version."""
    if ELF64_ST_BIND(imports.symbol.st_info) == STB_WEAK:
        return False
    cdef u16 version = imports.version[0] if imports.version else 0
    return version <= VER_NDX_GLOBAL or version == imports.vm_version


cdef public void isolate_image(Image* image, NameTest is_private, void* context) noexcept nogil:
    cdef Imports imports = imports_of(image)
    while next_import(&imports):
        if may_be_private(&imports):
            imports.symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(imports.symbol.st_info))
            if imports.version:
                imports.version[0] = VER_NDX_GLOBAL
    if need_of_vm(image):
        drop_need(image, need_of_vm(image))
    cdef Elf64_Dyn* entry = image.dynamic
    while entry.d_tag != 0:
        if entry.d_tag in (DT_SONAME, DT_RPATH, DT_RUNPATH) or (
            entry.d_tag == DT_NEEDED and is_private(context, image.strings + entry.value)
        ):
            entry.d_tag = DT_SYMBOLIC
        entry += 1


cdef void protect_relocated(const Image* image, char* base, int protection) noexcept nogil:
    """ld.so rounds both ends of this segment down."""
    cdef Elf64_Phdr* segment = find_segment(image, PT_GNU_RELRO)
    cdef u64 mask = ~<u64>(getpagesize() - 1), start
    if segment:
        start = segment.p_vaddr & mask
        mprotect(base + start, (segment.p_vaddr + segment.p_memsz & mask) - start, protection)


cdef public const char* bind_imports(
    const Image* image, char* base, NameLookup replace, NameLookup supply, void* context
) noexcept nogil:
    cdef Imports imports = imports_of(image)
    cdef const char* missing = NULL
    cdef const char* name
    cdef char* address
    cdef char** place
    protect_relocated(image, base, PROT_READ | PROT_WRITE)
    while next_import(&imports):
        name = image.strings + imports.symbol.st_name
        place = <char**>(base + imports.relocation.r_offset)
        address = <char*>replace(context, name)
        if address == NULL and may_be_private(&imports):
            address = <char*>supply(context, name)
            if address == NULL and (place[0] == NULL or is_from_vm(&imports)):
                missing = name
        if address:
            place[0] = address + imports.relocation.r_addend
    protect_relocated(image, base, PROT_READ)
    return missing


cdef bint is_from_vm(const Imports* imports) noexcept nogil:
    return imports.version != NULL and imports.version[0] == imports.vm_version
