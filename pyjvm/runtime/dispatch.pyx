"""Virtual and interface dispatch.

There are no vtables: each resolved method keeps a table of what its receivers' classes select,
filled as they turn up. Readers take no lock, so a full table is replaced, never freed.
"""

from pyjvm.heap.layout cimport compress, expand
from pyjvm.runtime.model cimport (
    Class, DispatchTable, Method, Thread, dispatch_hash, dispatch_lookup,
)
from pyjvm.runtime.resolution cimport select_method
from pyjvm.runtime.unloading cimport is_unloading
from pyjvm.system.atomics cimport store_pointer, store_release
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport u32, u64

cdef enum:
    # A collision costs a mispredicted branch, so tables are kept sparse.
    SPARSENESS = 4


cdef void insert(DispatchTable* table, u64 entry) noexcept nogil:
    cdef u32 i = dispatch_hash(<u32>entry)
    while table.entries[i & table.mask]:
        i += 1
    store_release(&table.entries[i & table.mask], entry)
    table.count += 1


cdef void grow(Method* resolved) noexcept nogil:
    cdef DispatchTable* old = resolved.dispatch
    cdef u32 size = max(<u32>SPARSENESS, 2 * (old.mask + 1)), i
    cdef DispatchTable* table = <DispatchTable*>arena_allocate(
        &resolved.owner.loader.arena, sizeof(DispatchTable) + (size - 1) * sizeof(u64)
    )
    table.mask = size - 1
    for i in range(old.mask + 1):
        if old.entries[i]:
            insert(table, old.entries[i])
    store_pointer(&resolved.dispatch, table)


cdef public Method* dispatch(Thread* thread, Method* resolved, Class* receiver) noexcept nogil:
    cdef Method* target = dispatch_lookup(resolved, receiver.id)
    if target:
        return target
    target = select_method(thread, resolved, receiver)
    lock_acquire(&thread.vm.code_lock)
    if target and not dispatch_lookup(resolved, receiver.id):
        if resolved.dispatch.count * SPARSENESS >= resolved.dispatch.mask:
            grow(resolved)
        insert(resolved.dispatch, <u64>compress(target) << 32 | receiver.id)
    lock_release(&thread.vm.code_lock)
    return target


cdef public void purge_dispatch_table(Method* resolved) noexcept nogil:
    cdef DispatchTable* table = resolved.dispatch
    cdef u64 entry
    cdef u32 i, start = 0
    # Starting from a gap, each entry that stays can be put back at or before its old place.
    while table.entries[start]:
        start += 1
    for i in range(start, start + table.mask + 1):
        entry = table.entries[i & table.mask]
        if entry:
            table.entries[i & table.mask] = 0
            table.count -= 1
            if not is_unloading(<Class*>expand(<u32>entry)):
                insert(table, entry)
