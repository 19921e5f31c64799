"""The entries of all ledgers, in one table: any thread may release what another acquired."""

from pyjvm.system.ledger cimport Ledger
from pyjvm.system.types cimport i64, u64

cdef public struct Entry:
    u64 key  # an address, or an odd number for a descriptor; 0 in an unused entry
    void* ledger
    u64 size  # for a descriptor, what identifies its file
    i64 offset
    int kind  # a Resource

cdef extern void put_ledger_entry(const Entry* entry) noexcept nogil
cdef extern Ledger* remove_ledger_entry(u64 key) noexcept nogil
# Copies, which the caller frees, followed by an unused one.
cdef extern Entry* ledger_entries(Ledger* ledger) noexcept nogil
