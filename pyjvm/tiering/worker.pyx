"""Starts the worker, which gets none of the user's files or terminal, and talks to it."""

from libc.errno cimport EINTR, errno
from libc.stdio cimport snprintf
from posix.fcntl cimport O_WRONLY
from posix.types cimport pid_t
from posix.unistd cimport close, pwrite
from posix.wait cimport waitpid

from tiering_protocol cimport LIMIT_REASON_SIZE, OUTCOME_NO_COMPILER, Batch, Reply

from pyjvm.runtime.flags cimport flag_text

cdef extern from "<sys/socket.h>" nogil:
    enum: AF_UNIX, SOCK_STREAM, SOCK_CLOEXEC, MSG_NOSIGNAL, SHUT_RD
    int socketpair(int domain, int type, int protocol, int* ends)
    ssize_t send(int socket, const void* data, size_t size, int flags)
    ssize_t recv(int socket, void* data, size_t size, int flags)
    int shutdown(int socket, int how)

cdef extern from "<sys/mman.h>" nogil:
    enum: MFD_CLOEXEC
    int memfd_create(const char* name, unsigned flags)

cdef extern from "<spawn.h>" nogil:
    ctypedef struct Actions "posix_spawn_file_actions_t":
        pass
    int posix_spawn_file_actions_init(Actions* actions)
    int posix_spawn_file_actions_destroy(Actions* actions)
    int posix_spawn_file_actions_adddup2(Actions* actions, int old, int new)
    int posix_spawn_file_actions_addopen(Actions* actions, int new, char* path, int flags, int mode)
    int posix_spawn(pid_t* pid, char* path, Actions* actions, void* traits, char** argv, char** env)
    char** environ


cdef bint spawn(
    VM* vm, const char* module, const char* folder, const char* limit, int input, int output
) noexcept nogil:
    """Calls main(folder, limit) of a module, in a Python of its own."""
    cdef const char* words[9]
    cdef Actions actions
    cdef pid_t pid = 0
    words[0] = flag_text(vm, "PythonExecutable")
    words[1] = "-IS"
    words[2] = "-c"
    # It forks at once, so that Java never sees a child that it did not start.
    words[3] = (
        "import os, sys; os.fork() and os._exit(0); sys.path.append(os.path.dirname(sys.argv[1]));"
        "__import__(sys.argv[2], fromlist=['main']).main(*sys.argv[3:])"
    )
    words[4] = flag_text(vm, "PackageDirectory")
    words[5] = module
    words[6] = folder
    words[7] = limit
    words[8] = NULL
    posix_spawn_file_actions_init(&actions)
    posix_spawn_file_actions_adddup2(&actions, input, 0)
    posix_spawn_file_actions_adddup2(&actions, output, 1)
    posix_spawn_file_actions_addopen(&actions, 2, "/dev/null", O_WRONLY, 0)
    cdef int error = posix_spawn(&pid, words[0], &actions, NULL, <char**>words, environ)
    posix_spawn_file_actions_destroy(&actions)
    while not error and waitpid(pid, NULL, 0) < 0 and errno == EINTR:
        pass
    return not error


cdef public bint start_worker(
    VM* vm, Worker* worker, const char* folder, bint is_temporary
) noexcept nogil:
    cdef int ends[2]
    if socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends):
        return False
    worker.channel = ends[0]
    worker.batches = memfd_create("pyjvm-requests", MFD_CLOEXEC)
    worker.is_started = True
    cdef const char* limit = flag_text(vm, "CacheSize")
    if is_temporary:
        limit = "temporary"
    cdef bint is_running = spawn(vm, "pyjvm.jit.worker", folder, limit, ends[1], worker.batches)
    close(ends[1])
    return is_running


cdef public void start_finisher(VM* vm, int lock) noexcept nogil:
    cdef const char* cache = flag_text(vm, "CacheDirectory")
    spawn(vm, "pyjvm.jit.finisher", cache, flag_text(vm, "CacheSize"), lock, lock)


cdef public bint send_batch(Worker* worker, const Buffer* requests) noexcept nogil:
    cdef Batch batch = Batch(worker.written, requests.length)
    worker.written += batch.size
    return (
        pwrite(worker.batches, requests.data, batch.size, batch.offset) == <ssize_t>batch.size
        and send(worker.channel, &batch, sizeof(batch), MSG_NOSIGNAL) == sizeof(batch)
    )


cdef bint receive(Worker* worker, void* data, size_t size) noexcept nogil:
    cdef ssize_t count
    while size:
        count = recv(worker.channel, data, size, 0)
        if count == 0 or count < 0 and errno != EINTR:
            return False
        data = <char*>data + max(count, 0)
        size -= max(count, 0)
    return True


cdef public int receive_reply(Worker* worker, char* reason) noexcept nogil:
    cdef Reply reply
    if receive(worker, &reply, sizeof(reply)) and reply.length < LIMIT_REASON_SIZE:
        if receive(worker, reason, reply.length):
            reason[reply.length] = 0
            worker.written = 0
            return reply.outcome
    snprintf(reason, LIMIT_REASON_SIZE, "the compiler's process has ended")
    return OUTCOME_NO_COMPILER


cdef public void stop_listening(Worker* worker) noexcept nogil:
    if worker.is_started:
        shutdown(worker.channel, SHUT_RD)


cdef public void release_worker(Worker* worker) noexcept nogil:
    if worker.is_started:
        worker.is_started = False
        close(worker.channel)
        close(worker.batches)
