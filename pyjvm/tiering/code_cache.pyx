"""The stubs may have whatever the modules have not taken."""

from libc.stdio cimport fflush, fputs, printf, stderr, stdout

from pyjvm.runtime.flags cimport flag
from pyjvm.system.atomics cimport exchange
from pyjvm.system.executable cimport CodeSpace
from pyjvm.system.types cimport u64
from pyjvm.template.stitcher cimport stub_space
from pyjvm.tiering.state cimport Tiering, tiering_of

cdef enum:
    KB = 1024


cdef public void code_cache_start(VM* vm) noexcept nogil:
    stub_space(vm).initial = flag(vm, "InitialCodeCacheSize")
    stub_space(vm).limit = flag(vm, "ReservedCodeCacheSize")


cdef void note_full(VM* vm) noexcept nogil:
    tiering_of(vm).has_no_compiler = True
    if not exchange(&tiering_of(vm).is_full, True):
        fputs(
            "pyjvm warning: CodeCache is full. Compiler has been disabled."
            " Try increasing the code cache size using -XX:ReservedCodeCacheSize=\n", stderr,
        )


cdef public bint admit_module(VM* vm, size_t size) noexcept nogil:
    cdef CodeSpace* space = stub_space(vm)
    if space.used + size >= space.limit:
        note_full(vm)
        return False
    space.limit -= size
    return True


cdef public void dismiss_module(VM* vm, size_t size) noexcept nogil:
    stub_space(vm).limit += size


cdef public void note_failed_stitching(VM* vm) noexcept nogil:
    if stub_space(vm).is_at_limit:
        note_full(vm)


cdef public void print_code_cache(VM* vm) noexcept nogil:
    cdef const Tiering* tiering = tiering_of(vm)
    cdef const CodeSpace* space = stub_space(vm)
    cdef u64 size = flag(vm, "ReservedCodeCacheSize"), modules = size - space.limit
    cdef u64 used = space.used + modules
    printf(
        "CodeCache: size=%luKb used=%luKb max_used=%luKb free=%luKb\n"
        " committed=%luKb stubs=%luKb modules=%luKb nmethods=%u\n compilation: %s\n",
        size // KB, used // KB, used // KB, (size - min(used, size)) // KB,
        (max(space.used, space.initial) + modules) // KB, space.used // KB, modules // KB,
        tiering.units.count,
        <const char*>"disabled (not enough contiguous free space left)" if tiering.is_full
        else <const char*>"disabled" if tiering.has_no_compiler or not tiering.level
        else <const char*>"enabled",
    )
    fflush(stdout)
