"""Mutexes and condition variables, which are ready to use when zeroed, and the clock.

They know nothing of safepoints. Code that holds a Lock must not allocate Java objects, poll or
run Java, unless all who take that lock use runtime.threads.lock_blocking.
"""

from pyjvm.system.types cimport i64, u64

cdef extern from "locks.gen.h" nogil:
    ctypedef struct Lock:
        u64 opaque[6]

    ctypedef struct Condition:
        u64 opaque[6]

cdef extern void lock_acquire(Lock* lock) noexcept nogil
cdef extern bint lock_try(Lock* lock) noexcept nogil
cdef extern void lock_release(Lock* lock) noexcept nogil
cdef extern void condition_wait(Condition* condition, Lock* lock) noexcept nogil
# False once `deadline`, a value of monotonic_nanos, has passed.
cdef extern bint condition_wait_until(Condition* condition, Lock* lock, i64 deadline) noexcept nogil
cdef extern void condition_signal(Condition* condition) noexcept nogil
cdef extern void condition_broadcast(Condition* condition) noexcept nogil
cdef extern i64 monotonic_nanos() noexcept nogil
