"""Continuations: each has a Thread and stacks of its own, which OS threads take turns to run."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread, Tracer

# Why a continuation cannot yield, as jdk.internal.vm.Continuation numbers the reasons.
cdef enum:
    NOT_PINNED = 0
    PINNED_BY_CRITICAL_SECTION = 2
    PINNED_BY_NATIVE_FRAME = 3

# Called as the class Continuation is initialised. May throw.
cdef extern void continuations_start(Thread* thread, Class* cls) noexcept nogil
# Runs it until it yields or ends. What it throws is left pending.
cdef extern void run_continuation(Thread* thread, Object* obj, bint is_virtual) noexcept nogil
# Returns once it is mounted again, perhaps on another OS thread. It must not be pinned.
cdef extern void yield_continuation(Thread* thread) noexcept nogil
cdef extern int pinned_reason(Thread* thread) noexcept nogil
# Whether it is a virtual thread that can give up its carrier to block.
cdef extern bint can_unmount(Thread* thread) noexcept nogil
# They nest, and mean nothing to a platform thread. False if it was not pinned.
cdef extern void pin_continuation(Thread* thread) noexcept nogil
cdef extern bint unpin_continuation(Thread* thread) noexcept nogil
# NULL unless it has started and not yet ended.
cdef extern Thread* continuation_thread(Object* obj) noexcept nogil
# Visits the roots of those that are not mounted.
cdef extern void trace_suspended(Tracer* tracer) noexcept nogil
