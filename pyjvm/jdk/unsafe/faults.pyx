"""Signal handlers belong to the process, so this is shared by all its VMs."""

from libc.signal cimport SIGBUS
from posix.signal cimport sigaction_t, siginfo_t

from pyjvm.jdk.jni.environment cimport JavaVM
from pyjvm.jdk.jni.invocation cimport newest_java_vm
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.thread_records cimport carrier_of, poke, record_of
from pyjvm.runtime.threads cimport STATE_VM, thread_current
from pyjvm.system.atomics cimport exchange
from pyjvm.system.lost_pages cimport cover_lost_page
from pyjvm.system.signals cimport handle_signal, pass_signal_on

cdef extern from "<signal.h>" nogil:
    enum: BUS_ADRERR

cdef sigaction_t previous
cdef bint is_watching


cdef Thread* thread_in_java() noexcept nogil:
    cdef JavaVM* java_vm = newest_java_vm()
    cdef Thread* thread
    while java_vm:
        thread = thread_current(java_vm.vm) if java_vm.vm else NULL
        if thread and thread.state == STATE_VM:
            return thread
        java_vm = java_vm.older
    return NULL


cdef void handle_bus_error(int number, siginfo_t* details, void* context) noexcept nogil:
    cdef Thread* thread = thread_in_java() if details.si_code == BUS_ADRERR else NULL
    if thread and cover_lost_page(details.si_addr):
        record_of(thread).has_faulted = True
        poke(carrier_of(thread))
    else:
        pass_signal_on(&previous, details, context)


cdef public void watch_mapped_files() noexcept nogil:
    if not exchange(&is_watching, True):
        handle_signal(SIGBUS, handle_bus_error, &previous)
