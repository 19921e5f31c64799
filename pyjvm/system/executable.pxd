"""Executable memory that is never writable. It takes no lock.

Code is never overwritten in the file behind it, which a forked child may still be reading. The room
of dead code is reused by mapping a new file, which also tells an emulator to look again.
"""

from pyjvm.system.buffer cimport Buffer
from pyjvm.system.types cimport u32, u64

cdef extern from * nogil:
    """
    #define clear_instruction_cache(start, end) \\
        __builtin___clear_cache((char*)(start), (char*)(end))
    """
    void clear_instruction_cache(void* start, void* end)

ctypedef public bint (*OwnerTest)(void* owner) noexcept nogil

# Ready to use when zeroed.
cdef struct CodeSpace:
    u64 base
    u64 used  # by all pieces
    u64 dead  # by those that have lost their owners
    u64 next  # the offset at which to look for room
    Buffer pieces  # of code: the settled ones in order of address, then those added since
    u32 settled
    u32 ahead  # the first of the settled that lies beyond `next`
    u64 initial  # the size that the file starts with
    u64 limit  # for `used`, or 0
    int descriptor  # of the file behind it, or -1 if pages are made executable one by one
    bint is_anonymous  # perf looks up no other kind in a map. The file is then all of memory.
    bint failed
    bint is_at_limit  # that is why

# Where the next code will go, or 0 if there is no room for `size` bytes or the system refuses.
cdef extern u64 code_space_next(CodeSpace* space, size_t size) noexcept nogil
# Puts code there.
cdef extern bint code_space_append(
    CodeSpace* space, const void* code, size_t size, void* owner
) noexcept nogil
# Whose code is at an address, or NULL.
cdef extern void* code_space_owner(const CodeSpace* space, const void* address) noexcept nogil
# Drops the code of dead owners. No thread may be running any code of the space.
cdef extern void code_space_purge(CodeSpace* space, OwnerTest is_dead) noexcept nogil
# In a forked child, which would otherwise append to the same file as its parent.
cdef extern void code_space_unshare(CodeSpace* space) noexcept nogil
