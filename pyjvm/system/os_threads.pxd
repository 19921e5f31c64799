"""The operating system's threads."""

from pyjvm.system.types cimport i64

cdef extern from "<pthread.h>" nogil:
    ctypedef unsigned long pthread_t
    ctypedef unsigned int pthread_key_t
    pthread_t pthread_self()
    int pthread_join(pthread_t thread, void** result)
    int pthread_detach(pthread_t thread)
    int pthread_key_create(pthread_key_t* key, void* destructor)
    int pthread_key_delete(pthread_key_t key)
    int pthread_setspecific(pthread_key_t key, const void* value)
    void* pthread_getspecific(pthread_key_t key)

cdef extern from "<sched.h>" nogil:
    int sched_yield()

ctypedef public void* (*OsThreadBody)(void* argument) noexcept nogil

# The new thread must be joined or detached. False if the system refuses it.
cdef extern bint start_os_thread(
    pthread_t* started, size_t stack_size, OsThreadBody body, void* argument
) noexcept nogil
# The same, but never a guest thread.
cdef extern bint start_plain_thread(
    pthread_t* started, size_t stack_size, OsThreadBody body, void* argument
) noexcept nogil
# One that nobody joins.
cdef extern bint start_service_thread(OsThreadBody body, void* argument) noexcept nogil
# Once the first has been called, the second makes a thread's system call fail with EINTR.
cdef extern void allow_interrupting_system_calls() noexcept nogil
cdef extern void interrupt_system_call(pthread_t thread) noexcept nogil
# The lowest address of the calling thread's stack.
cdef extern char* os_stack_end() noexcept nogil
cdef extern void name_os_thread(const char* name) noexcept nogil
# -1 if it cannot be told.
cdef extern i64 os_thread_cpu_nanos(pthread_t thread, bint user_mode_only) noexcept nogil
