"""Debugging tables stay as the class file has them, and are searched when they are needed."""

from pyjvm.classfile.attributes cimport LINE_NUMBER_TABLE, attribute_kind
from pyjvm.classfile.format cimport file_at, read_u32
from pyjvm.system.types cimport u32

cdef enum:
    COUNT_SIZE = 2
    ATTRIBUTE_HEADER_SIZE = 6


cdef public Entries entries_of(
    const ClassFile* file, const MethodInfo* method, AttributeKind kind
) noexcept nogil:
    cdef Entries entries
    cdef const u8* start = file_at(file, method.code_attributes.offset)
    entries.entry = NULL
    entries.file = file
    entries.kind = kind
    entries.next = entries.table_end = start + <size_t>COUNT_SIZE
    entries.end = start + method.code_attributes.length
    return entries


cdef public bint next_entry(Entries* entries) noexcept nogil:
    cdef const u8* header
    while entries.next >= entries.table_end:
        header = entries.table_end
        if header >= entries.end:
            return False
        entries.table_end = header + <size_t>ATTRIBUTE_HEADER_SIZE + read_u32(header + 2)
        entries.next = entries.table_end
        if attribute_kind(entries.file, read_u16(header)) == entries.kind:
            entries.next = header + <size_t>(ATTRIBUTE_HEADER_SIZE + COUNT_SIZE)
    entries.entry = entries.next
    entries.next += <size_t>(
        LINE_ENTRY_SIZE if entries.kind == LINE_NUMBER_TABLE else VARIABLE_ENTRY_SIZE
    )
    return True


cdef public int line_number(
    const ClassFile* file, const MethodInfo* method, u32 bci
) noexcept nogil:
    cdef Entries entries = entries_of(file, method, LINE_NUMBER_TABLE)
    cdef u32 start, nearest = 0
    cdef int line = -1
    if bci >= method.code.length:
        return -1
    while next_entry(&entries):
        start = read_u16(entries.entry)
        if nearest <= start <= bci:
            nearest = start
            line = read_u16(entries.entry + 2)
            if start == bci:
                break
    return line
