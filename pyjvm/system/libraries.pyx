"""Loaded libraries, by their ELF segments."""

from pyjvm.system.memory cimport align_up, getpagesize
from pyjvm.system.pages cimport discard_pages
from pyjvm.system.types cimport u16, u32

cdef extern from "<link.h>" nogil:
    enum: PF_W, PT_LOAD

    ctypedef struct Elf64_Phdr:
        u32 p_type
        u32 p_flags
        size_t p_vaddr
        size_t p_memsz

    struct dl_phdr_info:
        size_t dlpi_addr
        const Elf64_Phdr* dlpi_phdr
        u16 dlpi_phnum

    int dl_iterate_phdr(int (*visit)(dl_phdr_info*, size_t, void*) noexcept nogil, void* context)


cdef bint holds(const dl_phdr_info* library, size_t address) noexcept nogil:
    cdef const Elf64_Phdr* segment
    cdef int i
    for i in range(library.dlpi_phnum):
        segment = &library.dlpi_phdr[i]
        if segment.p_type == PT_LOAD:
            if address - library.dlpi_addr - segment.p_vaddr < segment.p_memsz:
                return True
    return False


cdef void discard_whole_pages(size_t start, size_t size) noexcept nogil:
    cdef size_t first = align_up(start, getpagesize()), end = start + size & -<size_t>getpagesize()
    if first < end:
        discard_pages(<void*>first, end - first)


cdef int discard_if_holder(dl_phdr_info* library, size_t _size, void* address) noexcept nogil:
    cdef const Elf64_Phdr* segment
    cdef int i
    if not holds(library, <size_t>address):
        return False
    for i in range(library.dlpi_phnum):
        segment = &library.dlpi_phdr[i]
        if segment.p_type == PT_LOAD and not segment.p_flags & PF_W:
            discard_whole_pages(library.dlpi_addr + segment.p_vaddr, segment.p_memsz)
    return True


cdef public void discard_library_pages(const void* address) noexcept nogil:
    dl_iterate_phdr(discard_if_holder, <void*>address)
