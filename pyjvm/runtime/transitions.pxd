"""Changes of state for native code's calls of the VM. They are cheap because the enter_native
that led to that code stays in force, and has the roots: see runtime.threads.
"""

from pyjvm.runtime.hosting cimport release_host_lock
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.thread_records cimport carrier_of, registry_of
from pyjvm.runtime.threads cimport STATE_NATIVE, STATE_VM
from pyjvm.system.atomics cimport exchange, load_pointer, store_release
from pyjvm.system.types cimport UNLIKELY

cdef extern void wait_for_resumption(Thread* thread) noexcept nogil
cdef extern void switch_to_native_slow(Thread* thread) noexcept nogil


cdef inline bint must_stop(Thread* thread) noexcept nogil:
    cdef void* stopper = load_pointer(&registry_of(thread.vm).stopper)
    return stopper != NULL and stopper != thread


cdef inline void switch_to_vm(Thread* thread) noexcept nogil:
    exchange(&thread.state, STATE_VM)
    if UNLIKELY(must_stop(thread)):
        wait_for_resumption(thread)


cdef inline void switch_to_native(Thread* thread) noexcept nogil:
    release_host_lock(carrier_of(thread).host)
    # This can miss a request to stop, which the stopper then finds out by looking again.
    if UNLIKELY(thread.poll):
        switch_to_native_slow(thread)
    else:
        store_release(&thread.state, STATE_NATIVE)
