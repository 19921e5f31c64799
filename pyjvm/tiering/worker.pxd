"""The VM's end of the compiler's process, jit/worker.py. One thread at a time may use it."""

from pyjvm.runtime.model cimport VM
from pyjvm.system.buffer cimport Buffer
from pyjvm.system.types cimport u64

cdef struct Worker:
    bint is_started
    int channel
    int batches
    u64 written  # of the file of batches, how much the worker may still have to read

# False if it cannot be started. It writes to `folder`, and with `is_temporary` removes it later.
cdef extern bint start_worker(
    VM* vm, Worker* worker, const char* folder, bint is_temporary
) noexcept nogil
# Starts jit/finisher.py, and passes the spool's lock on to it.
cdef extern void start_finisher(VM* vm, int lock) noexcept nogil
cdef extern bint send_batch(Worker* worker, const Buffer* requests) noexcept nogil
# Waits for the next Outcome; `reason` has LIMIT_REASON_SIZE bytes.
# A worker that has gone has no compiler.
cdef extern int receive_reply(Worker* worker, char* reason) noexcept nogil
# Makes receive_reply return. Any thread may call this.
cdef extern void stop_listening(Worker* worker) noexcept nogil
cdef extern void release_worker(Worker* worker) noexcept nogil
