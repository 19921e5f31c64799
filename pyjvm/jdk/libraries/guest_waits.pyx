"""A signal ends such a call. The libraries would make it again, so one that must unwind fails."""

from libc.errno cimport EINTR, EIO, errno
from posix.unistd cimport STDERR_FILENO, STDOUT_FILENO, read, write

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.jni.environment cimport enter_from_native, native_caller, return_to_native
from pyjvm.runtime.hosting cimport SLEEPING, attend_to_requests
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.thread_records cimport carrier_of
from pyjvm.system.ledger cimport Ledger, current_ledger, record_descriptor

cdef extern from "<poll.h>" nogil:
    """
    #include <sys/epoll.h>
    #include <sys/socket.h>
    #include <sys/wait.h>
    """
    ssize_t recvfrom(int socket, void* data, size_t size, int flags, void* address, void* length)
    int accept(int listener, void* address, void* size)
    int connect(int socket, void* address, u32 size)
    int poll(void* descriptors, size_t count, int millis)
    int epoll_wait(int epoll, void* events, int count, int millis)
    int waitpid(int process, int* status, int options)
    int waitid(int kind, u32 process, void* facts, int options)


cdef inline Thread* begin_wait() noexcept nogil:
    cdef Thread* thread = native_caller
    if thread:
        carrier_of(thread).is_in_system_call = True
    return thread


cdef ssize_t end_wait(Thread* thread, ssize_t result) noexcept nogil:
    if thread == NULL:
        return result
    carrier_of(thread).is_in_system_call = False
    if result >= 0 or errno != EINTR:
        return result
    cdef Object* earlier = enter_from_native(thread)
    cdef bint has_thrown = attend_to_requests(thread, SLEEPING)
    return_to_native(thread, earlier)
    (&errno)[0] = EIO if has_thrown else EINTR
    return result


cdef public ssize_t guest_read(int descriptor, void* data, size_t size) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, read(descriptor, data, size))


cdef public ssize_t guest_write(int descriptor, const void* data, size_t size) noexcept nogil:
    cdef Ledger* ledger = <Ledger*>current_ledger()
    if (descriptor == STDOUT_FILENO or descriptor == STDERR_FILENO) and ledger and ledger.write:
        return ledger.write(ledger.writer, descriptor, data, size)
    cdef Thread* thread = begin_wait()
    return end_wait(thread, write(descriptor, data, size))


cdef public ssize_t guest_recvfrom(
    int socket, void* data, size_t size, int flags, void* address, void* address_size
) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, recvfrom(socket, data, size, flags, address, address_size))


cdef public int guest_accept(int listener, void* address, void* size) noexcept nogil:
    cdef Thread* thread = begin_wait()
    cdef int descriptor = end_wait(thread, accept(listener, address, size))
    record_descriptor(descriptor)
    return descriptor


cdef public int guest_connect(int socket, void* address, u32 size) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, connect(socket, address, size))


cdef public int guest_poll(void* descriptors, size_t count, int millis) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, poll(descriptors, count, millis))


cdef public int guest_epoll_wait(int epoll, void* events, int count, int millis) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, epoll_wait(epoll, events, count, millis))


cdef public int guest_waitpid(int process, int* status, int options) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, waitpid(process, status, options))


cdef public int guest_waitid(int kind, u32 process, void* facts, int options) noexcept nogil:
    cdef Thread* thread = begin_wait()
    return end_wait(thread, waitid(kind, process, facts, options))
