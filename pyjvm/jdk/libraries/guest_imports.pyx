"""Keeps the ledger for the JDK's libraries, and keeps them from changing the process.

They would set its locale and its signal handlers, and close its standard streams.
"""

from libc.locale cimport LC_ALL, LC_CTYPE, setlocale
from libc.stdio cimport snprintf
from libc.string cimport strcmp
from posix.signal cimport sigaction, sigaction_t
from posix.unistd cimport STDERR_FILENO, close, dup, dup2, getpid, pipe

from pyjvm.jdk.libraries.guest_waits cimport (
    guest_accept, guest_connect, guest_epoll_wait, guest_poll, guest_read, guest_recvfrom,
    guest_waitid, guest_waitpid, guest_write,
)
from pyjvm.system.ledger cimport Ledger, current_ledger, forget_descriptor, record_descriptor
from pyjvm.system.recording cimport (
    recorded_calloc, recorded_free, recorded_malloc, recorded_mmap, recorded_munmap,
    recorded_realloc, recorded_strdup,
)

cdef extern from "<dirent.h>" nogil:
    """
    #include <fcntl.h>
    #include <langinfo.h>
    #include <locale.h>
    #include <sys/epoll.h>
    #include <sys/eventfd.h>
    #include <sys/inotify.h>
    #include <sys/socket.h>
    static __thread char locale_name[128];
    """
    char locale_name[128]
    ctypedef struct DIR
    ctypedef void* locale_t
    enum: LC_ALL_MASK
    DIR* opendir(const char* path)
    int dirfd(DIR* folder)
    int closedir(DIR* folder)
    int open64(const char* path, int flags, int mode)
    int pipe2(int* ends, int flags)
    int socket(int domain, int type, int protocol)
    int socketpair(int domain, int type, int protocol, int* ends)
    int epoll_create1(int flags)
    int eventfd(unsigned count, int flags)
    int inotify_init()
    locale_t newlocale(int mask, const char* name, locale_t base)
    void freelocale(locale_t locale)
    int name_item "_NL_LOCALE_NAME"(int category)
    const char* nl_langinfo_l(int item, locale_t locale)

cdef struct Replacement:
    const char* name
    void* function


cdef int recorded(int descriptor) noexcept nogil:
    record_descriptor(descriptor)
    return descriptor


cdef int recorded_pair(int failed, int* ends) noexcept nogil:
    if not failed:
        record_descriptor(ends[0])
        record_descriptor(ends[1])
    return failed


cdef int guest_open(const char* path, int flags, int mode) noexcept nogil:
    return recorded(open64(path, flags, mode))


cdef int guest_dup(int descriptor) noexcept nogil:
    return recorded(dup(descriptor))


cdef int guest_socket(int domain, int type, int protocol) noexcept nogil:
    return recorded(socket(domain, type, protocol))


cdef int guest_epoll_create(int flags) noexcept nogil:
    return recorded(epoll_create1(flags))


cdef int guest_eventfd(unsigned count, int flags) noexcept nogil:
    return recorded(eventfd(count, flags))


cdef int guest_inotify_init() noexcept nogil:
    return recorded(inotify_init())


cdef int guest_pipe(int* ends) noexcept nogil:
    return recorded_pair(pipe(ends), ends)


cdef int guest_pipe2(int* ends, int flags) noexcept nogil:
    return recorded_pair(pipe2(ends, flags), ends)


cdef int guest_socketpair(int domain, int type, int protocol, int* ends) noexcept nogil:
    return recorded_pair(socketpair(domain, type, protocol, ends), ends)


cdef DIR* guest_opendir(const char* path) noexcept nogil:
    cdef DIR* folder = opendir(path)
    if folder:
        record_descriptor(dirfd(folder))
    return folder


cdef int guest_closedir(DIR* folder) noexcept nogil:
    forget_descriptor(dirfd(folder))
    return closedir(folder)


cdef int guest_close(int descriptor) noexcept nogil:
    forget_descriptor(descriptor)
    return close(descriptor)


cdef int guest_dup2(int source, int target) noexcept nogil:
    """Java closes a standard stream by putting /dev/null in its place."""
    cdef Ledger* ledger = <Ledger*>current_ledger()
    if target <= STDERR_FILENO and ledger and ledger.process == getpid():
        return target
    cdef int result = dup2(source, target)
    return recorded(result) if result >= 0 and forget_descriptor(target) else result


cdef int guest_sigaction(int number, const sigaction_t* action, sigaction_t* old) noexcept nogil:
    """The one handler that they need is there: see allow_interrupting_system_calls."""
    return sigaction(number, NULL, old)


cdef const char* guest_setlocale(int category, const char* name) noexcept nogil:
    """Answers as if the environment's locale had been set."""
    cdef locale_t locale = newlocale(LC_ALL_MASK, "", NULL)
    if locale == NULL:
        return setlocale(category, NULL)
    snprintf(
        locale_name, sizeof(locale_name), "%s",
        nl_langinfo_l(name_item(LC_CTYPE if category == LC_ALL else category), locale))
    freelocale(locale)
    return locale_name


cdef void* find(const Replacement* row, const char* name) noexcept nogil:
    while row.name and strcmp(row.name, name) != 0:
        row += 1
    return row.function


cdef void* core_import(const char* name) noexcept nogil:
    cdef Replacement[26] rows = [
        Replacement("malloc", <void*>recorded_malloc),
        Replacement("calloc", <void*>recorded_calloc),
        Replacement("realloc", <void*>recorded_realloc),
        Replacement("strdup", <void*>recorded_strdup),
        Replacement("__strdup", <void*>recorded_strdup),
        Replacement("mmap64", <void*>recorded_mmap),
        Replacement("open64", <void*>guest_open),
        Replacement("opendir", <void*>guest_opendir),
        Replacement("dup", <void*>guest_dup),
        Replacement("pipe", <void*>guest_pipe),
        Replacement("pipe2", <void*>guest_pipe2),
        Replacement("socket", <void*>guest_socket),
        Replacement("socketpair", <void*>guest_socketpair),
        Replacement("epoll_create1", <void*>guest_epoll_create),
        Replacement("eventfd", <void*>guest_eventfd),
        Replacement("inotify_init", <void*>guest_inotify_init),
        Replacement("read", <void*>guest_read),
        Replacement("write", <void*>guest_write),
        Replacement("recvfrom", <void*>guest_recvfrom),
        Replacement("accept", <void*>guest_accept),
        Replacement("connect", <void*>guest_connect),
        Replacement("poll", <void*>guest_poll),
        Replacement("epoll_wait", <void*>guest_epoll_wait),
        Replacement("waitpid", <void*>guest_waitpid),
        Replacement("waitid", <void*>guest_waitid),
        Replacement(NULL, NULL),
    ]
    return find(rows, name)


cdef bint is_core(const char* library) noexcept nogil:
    """Other libraries hand memory to the system's, which would free it behind our back."""
    cdef (const char*)[5] names = [
        "libjava.so", "libjimage.so", "libnet.so", "libnio.so", "libzip.so"]
    cdef size_t i
    for i in range(sizeof(names) // sizeof(names[0])):
        if strcmp(library, names[i]) == 0:
            return True
    return False


cdef public void* guest_import(const char* library, const char* name) noexcept nogil:
    cdef Replacement[8] rows = [
        Replacement("free", <void*>recorded_free),
        Replacement("munmap", <void*>recorded_munmap),
        Replacement("close", <void*>guest_close),
        Replacement("closedir", <void*>guest_closedir),
        Replacement("dup2", <void*>guest_dup2),
        Replacement("sigaction", <void*>guest_sigaction),
        Replacement("setlocale", <void*>guest_setlocale),
        Replacement(NULL, NULL),
    ]
    cdef void* function = find(rows, name)
    return core_import(name) if function == NULL and is_core(library) else function
