"""The system calls in which the JDK's libraries block, made so that a thread can unwind."""

from pyjvm.system.types cimport u32

cdef extern ssize_t guest_read(int descriptor, void* data, size_t size) noexcept nogil
cdef extern ssize_t guest_write(int descriptor, const void* data, size_t size) noexcept nogil
cdef extern ssize_t guest_recvfrom(
    int socket, void* data, size_t size, int flags, void* address, void* address_size
) noexcept nogil
cdef extern int guest_accept(int listener, void* address, void* size) noexcept nogil
cdef extern int guest_connect(int socket, void* address, u32 size) noexcept nogil
cdef extern int guest_poll(void* descriptors, size_t count, int millis) noexcept nogil
cdef extern int guest_epoll_wait(int epoll, void* events, int count, int millis) noexcept nogil
cdef extern int guest_waitpid(int process, int* status, int options) noexcept nogil
cdef extern int guest_waitid(int kind, u32 process, void* facts, int options) noexcept nogil
