"""Locks on POSIX threads."""

from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from "<pthread.h>" nogil:
    """
    _Static_assert(sizeof(pthread_mutex_t) <= 48 && sizeof(pthread_cond_t) <= 48, "see Lock");
    """
    int pthread_mutex_lock(void* mutex)
    int pthread_mutex_trylock(void* mutex)
    int pthread_mutex_unlock(void* mutex)
    int pthread_cond_wait(void* condition, void* mutex)
    int pthread_cond_clockwait(void* condition, void* mutex, int clock, const timespec* deadline)
    int pthread_cond_signal(void* condition)
    int pthread_cond_broadcast(void* condition)

cdef enum:
    NANOS_PER_SECOND = 1000000000


cdef public void lock_acquire(Lock* lock) noexcept nogil:
    pthread_mutex_lock(<void*>lock)


cdef public bint lock_try(Lock* lock) noexcept nogil:
    return pthread_mutex_trylock(<void*>lock) == 0


cdef public void lock_release(Lock* lock) noexcept nogil:
    pthread_mutex_unlock(<void*>lock)


cdef public void condition_wait(Condition* condition, Lock* lock) noexcept nogil:
    pthread_cond_wait(<void*>condition, <void*>lock)


cdef public bint condition_wait_until(
    Condition* condition, Lock* lock, i64 deadline
) noexcept nogil:
    cdef timespec until
    until.tv_sec = deadline // NANOS_PER_SECOND
    until.tv_nsec = deadline % NANOS_PER_SECOND
    return pthread_cond_clockwait(<void*>condition, <void*>lock, CLOCK_MONOTONIC, &until) == 0


cdef public void condition_signal(Condition* condition) noexcept nogil:
    pthread_cond_signal(<void*>condition)


cdef public void condition_broadcast(Condition* condition) noexcept nogil:
    pthread_cond_broadcast(<void*>condition)


cdef public i64 monotonic_nanos() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_MONOTONIC, &now)
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec
