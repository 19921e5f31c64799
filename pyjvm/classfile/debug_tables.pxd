"""Reading the tables of lines and local variables of a parsed method."""

from pyjvm.classfile.attributes cimport AttributeKind
from pyjvm.classfile.format cimport ClassFile, MethodInfo, read_u16
from pyjvm.system.types cimport u8, u16

cdef enum:
    LINE_ENTRY_SIZE = 4
    VARIABLE_ENTRY_SIZE = 10

# A cursor over the entries of all the method's tables of one kind.
cdef public struct Entries:
    const u8* entry
    const ClassFile* file
    AttributeKind kind
    const u8* next  # the next entry, or else the next attribute
    const u8* table_end
    const u8* end

cdef struct LocalVariable:
    u16 start
    u16 length
    u16 name
    u16 descriptor
    u16 slot

cdef extern Entries entries_of(
    const ClassFile* file, const MethodInfo* method, AttributeKind kind
) noexcept nogil
# Sets entries.entry, unless there are no more.
cdef extern bint next_entry(Entries* entries) noexcept nogil


cdef inline LocalVariable read_variable(const u8* entry) noexcept nogil:
    cdef LocalVariable variable
    variable.start = read_u16(entry)
    variable.length = read_u16(entry + 2)
    variable.name = read_u16(entry + 4)
    variable.descriptor = read_u16(entry + 6)
    variable.slot = read_u16(entry + 8)
    return variable
