"""POSIX threads, with glibc's additions."""

from libc.signal cimport SIG_DFL
from libc.string cimport memset, strncpy
from posix.signal cimport sigaction, sigaction_t
from posix.time cimport clock_gettime, timespec
from posix.types cimport clockid_t

from pyjvm.system.events cimport NANOS_PER_SECOND
from pyjvm.system.guest_threads cimport current_guest, start_guest_thread
from pyjvm.system.ledger cimport current_ledger

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_attr_t:
        pass
    int pthread_attr_init(pthread_attr_t* attributes)
    int pthread_attr_destroy(pthread_attr_t* attributes)
    int pthread_attr_setstacksize(pthread_attr_t* attributes, size_t size)
    int pthread_attr_getstack(pthread_attr_t* attributes, void** lowest, size_t* size)
    int pthread_getattr_np(pthread_t thread, pthread_attr_t* attributes)
    int pthread_create(pthread_t* thread, pthread_attr_t* attributes, OsThreadBody body, void* data)
    int pthread_kill(pthread_t thread, int number)
    int pthread_setname_np(pthread_t thread, const char* name)
    int pthread_getcpuclockid(pthread_t thread, clockid_t* clock)

cdef extern from "<signal.h>" nogil:
    const int INTERRUPT_SIGNAL "(SIGRTMAX - 2)"  # the one that the JDK takes for this

cdef enum:
    SERVICE_STACK = 2 << 20
    LONGEST_NAME = 15
    CLOCK_KIND = 3  # the bits of a thread's clock id that tell Linux what to count
    CLOCK_USER = 1


cdef public bint start_plain_thread(
    pthread_t* started, size_t stack_size, OsThreadBody body, void* argument
) noexcept nogil:
    cdef pthread_attr_t attributes
    pthread_attr_init(&attributes)
    cdef bint is_started = (
        pthread_attr_setstacksize(&attributes, stack_size) == 0
        and pthread_create(started, &attributes, body, argument) == 0)
    pthread_attr_destroy(&attributes)
    return is_started


cdef public bint start_os_thread(
    pthread_t* started, size_t stack_size, OsThreadBody body, void* argument
) noexcept nogil:
    if current_ledger():
        return start_guest_thread(started, stack_size, body, argument)
    return start_plain_thread(started, stack_size, body, argument)


cdef public bint start_service_thread(OsThreadBody body, void* argument) noexcept nogil:
    cdef pthread_t started
    return start_os_thread(&started, SERVICE_STACK, body, argument) and not pthread_detach(started)


cdef void do_nothing(int number) noexcept nogil:
    pass


cdef public void allow_interrupting_system_calls() noexcept nogil:
    cdef sigaction_t action
    if sigaction(INTERRUPT_SIGNAL, NULL, &action) == 0 and action.sa_handler == SIG_DFL:
        memset(&action, 0, sizeof(action))
        action.sa_handler = do_nothing
        sigaction(INTERRUPT_SIGNAL, &action, NULL)


cdef public void interrupt_system_call(pthread_t thread) noexcept nogil:
    cdef sigaction_t action
    if sigaction(INTERRUPT_SIGNAL, NULL, &action) == 0 and action.sa_handler != SIG_DFL:
        pthread_kill(thread, INTERRUPT_SIGNAL)


cdef public char* os_stack_end() noexcept nogil:
    cdef pthread_attr_t attributes
    cdef void* lowest = NULL
    cdef size_t size
    if current_guest():
        return current_guest().stack
    if pthread_getattr_np(pthread_self(), &attributes) == 0:
        pthread_attr_getstack(&attributes, &lowest, &size)
        pthread_attr_destroy(&attributes)
    return <char*>lowest


cdef public void name_os_thread(const char* name) noexcept nogil:
    cdef char shortened[LONGEST_NAME + 1]
    strncpy(shortened, name, LONGEST_NAME)
    shortened[LONGEST_NAME] = 0
    pthread_setname_np(pthread_self(), shortened)


cdef public i64 os_thread_cpu_nanos(pthread_t thread, bint user_mode_only) noexcept nogil:
    cdef clockid_t clock
    cdef timespec used
    if pthread_getcpuclockid(thread, &clock):
        return -1
    if clock_gettime(clock & ~CLOCK_KIND | CLOCK_USER if user_mode_only else clock, &used):
        return -1
    return used.tv_sec * NANOS_PER_SECOND + used.tv_nsec
