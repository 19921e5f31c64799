"""Blocking an OS thread: LockSupport, sleep and interrupts."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.hosting cimport Activity
from pyjvm.runtime.java_threads cimport ThreadStatus
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.thread_records cimport Carrier
from pyjvm.system.types cimport i64, u8, u32

# Deadlines are those of system.events.
cdef extern void park_thread(Thread* thread, i64 deadline) noexcept nogil
# Also what an interrupt does, once Java has set the thread's flag.
cdef extern void unpark_thread(VM* vm, Object* java_thread) noexcept nogil
# False if it was interrupted, which this clears.
cdef extern bint sleep_thread(Thread* thread, i64 deadline) noexcept nogil
# Sleeps in the native state until `flag` is set and the carrier's wake_up is signalled, or the
# deadline passes, or `interruptible`, a java.lang.Thread or NULL, is interrupted. It counts
# as waiting if it can be interrupted, and else as being blocked. It may begin to unwind.
cdef extern void block_until(
    Thread* thread, const u32* flag, i64 deadline, Object* interruptible, Activity activity
) noexcept nogil
cdef extern u8* interrupt_flag(VM* vm, Object* java_thread) noexcept nogil
# Its Thread.FieldHolder. NULL if it, or the java.lang.Thread itself, has yet to be made.
cdef extern Object* holder_of(VM* vm, Object* java_thread) noexcept nogil
cdef extern void set_thread_status(VM* vm, Object* java_thread, ThreadStatus status) noexcept nogil
# NULL unless it is a live platform thread.
cdef extern Carrier* carrier_behind(VM* vm, Object* java_thread) noexcept nogil
