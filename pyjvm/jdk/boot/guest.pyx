"""Stopping a VM whose process goes on."""

from posix.unistd cimport usleep

from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.inspection.crashes cimport stop_reporting_crashes
from pyjvm.jdk.jni.invocation cimport invocation_stop
from pyjvm.jdk.libraries.loading cimport libraries_stop
from pyjvm.runtime.forking cimport hold_threads, resume_in_child, resume_in_parent
from pyjvm.runtime.thread_records cimport Registry, carrier_of, registry_of
from pyjvm.runtime.unwinding cimport end_threads
from pyjvm.system.ledger cimport Ledger, inherit_ledger, note_file_offsets
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.os_threads cimport pthread_key_delete
from pyjvm.system.types cimport u32
from pyjvm.template.stitcher cimport stubs_after_fork
from pyjvm.tiering.lifecycle cimport tiering_after_fork, tiering_stop
from pyjvm.tiering.modules cimport unload_modules
from pyjvm.tiering.spool cimport spool_warm_methods

cdef enum:
    RETRY_MICROS = 200


cdef bint has_threads(VM* vm) noexcept nogil:
    """Hosts do not count, but threads that native code has attached do."""
    cdef Ledger* ledger = boot_state(vm).ledger
    cdef Registry* registry = registry_of(vm)
    cdef u32 i
    lock_acquire(&ledger.gate)
    cdef bint has_any = ledger.threads.count > 0
    lock_release(&ledger.gate)
    lock_acquire(&registry.lock)
    for i in range(registry.platform_threads.count):
        has_any |= carrier_of(<Thread*>registry.platform_threads.items[i]).host == NULL
    lock_release(&registry.lock)
    return has_any


cdef public bint stop_guest(VM* vm, i64 deadline) noexcept nogil:
    end_threads(vm)
    if vm.tiering:
        tiering_stop(vm)
    while has_threads(vm):
        if monotonic_nanos() > deadline:
            return False
        usleep(RETRY_MICROS)
        end_threads(vm)
    return True


cdef public void dismantle_guest(VM* vm) noexcept nogil:
    """The boot may have failed at any point."""
    stop_reporting_crashes(vm)
    if vm.tiering:
        spool_warm_methods(vm, False)
        unload_modules(vm)
    if vm.libraries:
        libraries_stop(vm)
    if vm.jni:
        invocation_stop(vm)
    pthread_key_delete(registry_of(vm).current)


cdef public void before_fork(Thread* thread) noexcept nogil:
    hold_threads(thread, boot_state(thread.vm).ledger)
    note_file_offsets(boot_state(thread.vm).ledger)


cdef public void after_fork(Thread* thread, bint is_child) noexcept nogil:
    cdef Ledger* ledger = boot_state(thread.vm).ledger
    if not is_child:
        resume_in_parent(thread, ledger)
        return
    inherit_ledger(ledger)
    stubs_after_fork(thread.vm)
    tiering_after_fork(thread.vm)
    resume_in_child(thread, ledger)
