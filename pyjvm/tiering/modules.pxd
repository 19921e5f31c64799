"""The store's folder, the modules loaded from it, and the Java frames behind their calls."""

from tiering_protocol cimport Variant

from pyjvm.runtime.model cimport VM, Method
from pyjvm.system.types cimport u64
from pyjvm.tiering.linkage cimport ModuleUnit
from pyjvm.tiering.state cimport Unit

# These four need Tiering.lock. The folder is empty text if the cache cannot be used.
cdef extern const char* store_folder(VM* vm) noexcept nogil
# A method's entry, or NULL. `is_fresh` says that it has just been added to.
# If it is a copy, the caller frees it.
cdef extern const char* find_variants(
    VM* vm, u64 key, bint is_fresh, size_t* size, bint* is_copy
) noexcept nogil
# Loading a module takes as long as thousands of interpreted calls, and one that was compiled for
# another program may have little to offer. Adds a method's count to the demand for it.
cdef extern bint is_worth_loading(VM* vm, u64 key, u64 count) noexcept nogil
# The variant's code, with a link table that nobody else uses. NULL if the module is damaged or
# for a better processor, or if the code cache has no room for it.
cdef extern ModuleUnit* claim_code(VM* vm, const Variant* variant, Unit* owner) noexcept nogil
# Hooks.compiled_frame.
cdef extern int find_compiled_frame(
    VM* vm, void* address, int depth, Method** method, int* bci
) noexcept nogil
# Those in which no unit has an owner. The world must be stopped.
cdef extern void close_idle_modules(VM* vm) noexcept nogil
# For a VM that has no thread left.
cdef extern void unload_modules(VM* vm) noexcept nogil
