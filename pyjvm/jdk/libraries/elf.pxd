"""Shared libraries in the ELF format: reading one, and taking its imports away from ld.so."""

from pyjvm.system.types cimport i64, u8, u16, u32, u64

cdef extern from "<elf.h>" nogil:
    ctypedef struct Elf64_Ehdr:
        u8 e_ident[16]
        u16 e_type, e_machine, e_ehsize, e_phentsize, e_phnum
        u32 e_version, e_flags
        u64 e_phoff

    ctypedef struct Elf64_Phdr:
        u32 p_type, p_flags
        u64 p_offset, p_vaddr, p_filesz, p_memsz, p_align

    ctypedef struct Elf64_Dyn:
        i64 d_tag
        u64 value "d_un.d_val"

    ctypedef struct Elf64_Sym:
        u32 st_name
        u8 st_info
        u16 st_shndx
        u64 st_value

    enum: PT_LOAD, PT_DYNAMIC, DT_NEEDED, DT_SONAME, DT_STRTAB, DT_SYMTAB, DT_VERSYM
    enum: DT_RPATH, DT_RUNPATH
    u8 ELF64_ST_INFO(int binding, int type)

# A library's file, mapped privately: changes stay in memory.
cdef struct Image:
    char* data
    size_t size
    Elf64_Dyn* dynamic  # ends with a tag of 0
    const char* strings

ctypedef public bint (*NameTest)(void* context, const char* name) noexcept nogil
ctypedef public void* (*NameLookup)(void* context, const char* name) noexcept nogil

cdef extern bint map_image(Image* image, int descriptor, size_t size) noexcept nogil
cdef extern void unmap_image(Image* image) noexcept nogil
# Edits the image so that ld.so neither loads the libraries that pass the test nor misses their
# symbols, binds the image's own symbols to itself, and takes it for no other library. It loses
# its run path, whose $ORIGIN would be the wrong folder.
cdef extern void isolate_image(Image* image, NameTest is_private, void* context) noexcept nogil
# Overwrites each import of a loaded copy of the image that one of two lookups knows. `replace`
# is asked about all, and `supply` about those that no system library is named for. Gives the
# name of one that is still missing, or NULL.
cdef extern const char* bind_imports(
    const Image* image, char* base, NameLookup replace, NameLookup supply, void* context
) noexcept nogil
