"""Semaphores, which a signal handler may post, and threads that nobody joins."""

cdef extern from "<semaphore.h>" nogil:
    ctypedef struct sem_t:
        pass
    int sem_post(sem_t* semaphore)
    int sem_wait(sem_t* semaphore)

cdef extern from "<pthread.h>" nogil:
    ctypedef unsigned long pthread_t
    int pthread_create(
        pthread_t* thread, const void* attributes, void* (*body)(void*) noexcept nogil, void* data
    )
    int pthread_detach(pthread_t thread)


cdef inline bint start_detached_thread(
    void* (*body)(void*) noexcept nogil, void* argument
) noexcept nogil:
    cdef pthread_t thread
    return pthread_create(&thread, NULL, body, argument) == 0 and pthread_detach(thread) == 0
