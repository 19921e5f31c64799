"""What a compiled module and the VM know of each other. See include/compiled.h."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Method, Thread
from pyjvm.system.types cimport i32, u32, u64

cdef extern from "linkage.gen.h" nogil:
    # Just after a call.
    ctypedef struct SiteMarker:
        i32 distance  # from the marker to the code
        u32 site

    ctypedef struct ModuleUnit:
        void* code
        u64* links
        void* owner  # the Unit that has claimed it

    # Exported as `pyjvm_module`.
    ctypedef struct ModuleTable:
        const SiteMarker* markers
        const SiteMarker* markers_end
        ModuleUnit* units

    # Each may collect, and may leave an exception pending. Classes are given by their ids.
    ctypedef struct Helpers:
        u64 (*deoptimize)(
            Thread* thread, ModuleUnit* unit, u32 exit, u64* passed, u32 closed_gate
        ) noexcept nogil
        u64 (*advance)(Thread* thread, ModuleUnit* unit) noexcept nogil
        u64 (*check_stack)(Thread* thread) noexcept nogil
        u64 (*poll)(Thread* thread) noexcept nogil
        u64 (*lock)(Thread* thread, Object* obj) noexcept nogil
        u64 (*unlock)(Thread* thread, Object* obj) noexcept nogil
        Method* (*dispatch)(Thread* thread, Method* resolved, Object* receiver) noexcept nogil
        Object* (*new_instance)(Thread* thread, u32 cls) noexcept nogil
        Object* (*new_array)(Thread* thread, u32 cls, i32 length) noexcept nogil
        Object* (*new_multi_array)(Thread* thread, u32 cls, int count, i32* lengths) noexcept nogil
        u64 (*array_copy)(
            Thread* thread, Object* source, i32 start, Object* target, i32 at, i32 count
        ) noexcept nogil
