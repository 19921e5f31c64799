"""Each line is one write to a file opened for appending, which other VMs and Python may share."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strlen
from posix.fcntl cimport O_APPEND, O_CLOEXEC, O_CREAT, O_NONBLOCK, O_WRONLY, open
from posix.unistd cimport close, getpid, write

from pyjvm.runtime.messages cimport format_message
from pyjvm.system.printable cimport make_printable

cdef extern from "<fcntl.h>" nogil:
    enum: O_NOFOLLOW


cdef void append_line(const char* line) noexcept nogil:
    cdef char path[32]
    snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid())  # perf looks nowhere else
    cdef int flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC
    cdef int descriptor = open(path, flags, 0o600)
    if descriptor >= 0:
        write(descriptor, line, strlen(line))
        close(descriptor)


cdef public void name_for_perf(VM* vm, u64 start, u64 size, const Method* method) noexcept nogil:
    cdef char* line = format_message(
        vm, "%lx %lx stubs.%N.%s\n", start, size, method.owner.name, method.name
    )
    make_printable(line)[strlen(line) - 1] = c'\n'
    append_line(line)
    free(line)
