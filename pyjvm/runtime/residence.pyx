"""When the pages of the cache's files are given back."""

from pyjvm.cache.archives cimport discard_archive_pages
from pyjvm.runtime.loading.state cimport registry_of
from pyjvm.system.buffer cimport buffer_append
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.pages cimport discard_pages

cdef enum:
    LEAST_INTERVAL_NANOS = 40000000  # bounds the share of time that the faults take
    LARGE_HEAP = 128 << 20  # beside which the files do not matter


cdef public void add_shed_file(VM* vm, Mapping file) noexcept nogil:
    cdef Residence* residence = residence_of(vm)
    lock_acquire(&residence.lock)
    buffer_append(&residence.files, &file, sizeof(file))
    lock_release(&residence.lock)


cdef public void shed_files(VM* vm) noexcept nogil:
    cdef Residence* residence = residence_of(vm)
    cdef const Mapping* file
    cdef size_t i
    if registry_of(vm).archives:
        discard_archive_pages(registry_of(vm).archives)
    lock_acquire(&residence.lock)
    for i in range(residence.files.length // sizeof(Mapping)):
        file = <const Mapping*>residence.files.data + i
        discard_pages(<void*>file.start, file.size)
    lock_release(&residence.lock)


cdef public void shed_files_if_due(VM* vm, u64 heap_bytes) noexcept nogil:
    cdef Residence* residence = residence_of(vm)
    cdef u64 class_count = registry_of(vm).defined_count
    cdef i64 now = monotonic_nanos()
    cdef bint has_grown = heap_bytes > residence.heap_bytes or class_count > residence.class_count
    if has_grown and heap_bytes < LARGE_HEAP and now - residence.nanos > LEAST_INTERVAL_NANOS:
        residence.nanos, residence.heap_bytes, residence.class_count = now, heap_bytes, class_count
        shed_files(vm)
