/* Atomic operations on a location of any word size. */
#pragma once

#define load_acquire(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define store_release(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define load_volatile(address) __atomic_load_n(address, __ATOMIC_SEQ_CST)
#define store_volatile(address, value) __atomic_store_n(address, value, __ATOMIC_SEQ_CST)
#define fetch_add(address, delta) __atomic_fetch_add(address, delta, __ATOMIC_SEQ_CST)
#define exchange(address, value) __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST)
#define compare_and_set(address, old, new) __sync_bool_compare_and_swap(address, old, new)
#define compare_and_exchange(address, old, new) __sync_val_compare_and_swap(address, old, new)
#define full_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define acquire_fence() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define release_fence() __atomic_thread_fence(__ATOMIC_RELEASE)

#if defined(__x86_64__)
#define spin_pause() __asm__ volatile("pause")
#else
#define spin_pause() __asm__ volatile("yield")
#endif
