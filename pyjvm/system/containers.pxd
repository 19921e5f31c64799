"""A growable list and a table keyed by text. Both are empty when zeroed; neither locks."""

from pyjvm.system.types cimport u32

cdef extern from "containers.gen.h" nogil:
    ctypedef struct Vector:
        void** items
        u32 count
        u32 capacity

    ctypedef struct NameEntry:
        const char* name  # NULL in an unused entry
        void* value
        u32 hash

    ctypedef struct NameTable:
        NameEntry* entries
        u32 count
        u32 capacity

cdef extern void vector_append(Vector* vector, const void* item) noexcept nogil
cdef extern bint vector_contains(const Vector* vector, const void* item) noexcept nogil
# Moves the last item into the gap.
cdef extern void vector_remove(Vector* vector, const void* item) noexcept nogil
cdef extern void vector_release(Vector* vector) noexcept nogil
cdef extern u32 text_hash(const char* text, size_t length) noexcept nogil
cdef extern void* table_get(const NameTable* table, const char* name) noexcept nogil
# The name is not copied: it must outlive the table.
cdef extern void table_put(NameTable* table, const char* name, const void* value) noexcept nogil
cdef extern void table_release(NameTable* table) noexcept nogil
