"""Atomic operations. Each takes the address of an integer of any size, or of a pointer."""

from pyjvm.system.types cimport u64

cdef extern from "atomics.h" nogil:
    u64 load_acquire(const void* address)
    void* load_pointer "load_acquire"(const void* address)
    void store_release(void* address, u64 value)
    void store_pointer "store_release"(void* address, const void* value)
    u64 load_volatile(const void* address)
    void store_volatile(void* address, u64 value)
    u64 fetch_add(void* address, u64 delta)
    u64 exchange(void* address, u64 value)
    bint compare_and_set(void* address, u64 old, u64 new)
    bint compare_and_set_pointer "compare_and_set"(void* address, const void* old, const void* new)
    void full_fence()
    void acquire_fence()
    void release_fence()
    void spin_pause()
