"""The life of a platform java.lang.Thread, and what can be told about it."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Thread
from pyjvm.runtime.thread_records cimport ThreadCounts
from pyjvm.system.types cimport i64, u64

# The values of Thread.FieldHolder.threadStatus, which are JVMTI's.
cdef public enum ThreadStatus:
    STATUS_NEW = 0x000
    STATUS_TERMINATED = 0x002
    STATUS_RUNNABLE = 0x005
    STATUS_SLEEPING = 0x0E1
    STATUS_WAITING = 0x191
    STATUS_TIMED_WAITING = 0x1A1
    STATUS_PARKED = 0x291
    STATUS_TIMED_PARKED = 0x2A1
    STATUS_BLOCKED = 0x401

cdef public struct ThreadFacts:
    ThreadStatus status
    Object* monitor  # whose monitor it is entering or waiting on, or NULL
    u64 blocked_count
    u64 waited_count
    u64 allocated_bytes
    i64 blocked_nanos
    i64 waited_nanos
    i64 cpu_nanos
    i64 user_nanos

# Gives an attached thread its java.lang.Thread: the main one, or one that JNI attaches. A NULL
# group stands for the main thread's, a NULL name for "Thread-n". False: an exception is pending.
cdef extern bint thread_bind(
    Thread* thread, Object* group, const char* name, bint is_daemon
) noexcept nogil
# Thread.start. May throw.
cdef extern void thread_spawn(Thread* thread, Object* java_thread) noexcept nogil
# Hands what is pending to the uncaught exception handler, runs Thread.exit, and releases those
# who join. The Thread stays attached, and may be bound again.
cdef extern void thread_end(Thread* thread) noexcept nogil
# The caller holds the registry's lock. Those who join the thread are not woken.
cdef extern void mark_terminated(Thread* thread) noexcept nogil
# Returns once every other thread is a daemon.
cdef extern void wait_for_non_daemons(Thread* thread) noexcept nogil
# A Thread[] of the live platform threads, or NULL with an exception pending.
cdef extern Object* live_java_threads(Thread* thread) noexcept nogil
cdef extern ThreadCounts* thread_counts(VM* vm) noexcept nogil

# These two are for the caller's own thread, or for any while the world is stopped.
# NULL unless the thread is alive. A virtual thread has a Thread once it has run.
cdef extern Thread* thread_of(VM* vm, Object* java_thread) noexcept nogil
cdef extern ThreadFacts thread_facts(Thread* platform) noexcept nogil
