"""Executable memory that is never writable, and that only grows. It takes no lock."""

from pyjvm.system.types cimport u64

cdef extern from * nogil:
    """
    #define clear_instruction_cache(start, end) \\
        __builtin___clear_cache((char*)(start), (char*)(end))
    """
    void clear_instruction_cache(void* start, void* end)

# Ready to use when zeroed.
cdef struct CodeSpace:
    u64 base
    u64 used
    u64 initial  # the size that the file starts with
    u64 limit  # for `used`, or 0
    int descriptor  # of the file behind it, or -1 if pages are made executable one by one
    bint is_anonymous  # perf looks up no other kind in a map. The file is then all of memory.
    bint failed
    bint is_at_limit  # that is why

# Where the next code will go, or 0 if there is no room for `size` bytes or the system refuses.
cdef extern u64 code_space_next(CodeSpace* space, size_t size) noexcept nogil
# Puts code there.
cdef extern bint code_space_append(CodeSpace* space, const void* code, size_t size) noexcept nogil
# In a forked child, which would otherwise append to the same file as its parent.
cdef extern void code_space_unshare(CodeSpace* space) noexcept nogil
