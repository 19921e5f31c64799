"""Signal handlers belong to the process, so this is shared by all its VMs."""

from libc.signal cimport SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV
from libc.string cimport strcmp
from posix.signal cimport sigaction, sigaction_t, siginfo_t

from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.inspection.crash_report cimport print_crash_report
from pyjvm.jdk.inspection.places cimport Place, place_of
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.threads cimport STATE_VM, thread_current
from pyjvm.system.atomics cimport compare_and_set_pointer, exchange, fetch_add, load_pointer
from pyjvm.system.signal_context cimport interrupted_address
from pyjvm.system.signals cimport handle_signal, has_handler, pass_signal_on

cdef enum:
    MOST_VMS = 64  # any further ones go without reports
    SIGNAL_LIMIT = 32

cdef VM* reporting[MOST_VMS]
cdef int reporting_count
cdef VM* owner  # of the whole process, if any: then every crash is its own
cdef sigaction_t previous[SIGNAL_LIMIT]
cdef bint is_taken[SIGNAL_LIMIT]  # by this handler, though another may have been put over it
cdef bint has_reported


cdef inline bint is_crash(int number) noexcept nogil:
    return (
        number == SIGSEGV or number == SIGBUS or number == SIGILL or number == SIGFPE
        or number == SIGABRT
    )


cdef Thread* java_thread() noexcept nogil:
    """The calling thread's, in the VM that it is working for. One that runs Java comes first."""
    cdef Thread* found = NULL
    cdef Thread* thread
    cdef VM* vm
    cdef int i
    for i in range(<int>MOST_VMS):
        vm = <VM*>load_pointer(&reporting[i])
        thread = thread_current(vm) if vm else NULL
        if thread and (thread.state == STATE_VM or found == NULL and thread.anchor.previous):
            found = thread
    return found


cdef bint may_be_expected(Thread* thread, const sigaction_t* other, void* context) noexcept nogil:
    """Another runtime, such as HotSpot, faults on purpose in its own and in generated code."""
    if thread.state == STATE_VM or not has_handler(other):
        return False
    cdef Place fault = place_of(thread.vm, interrupted_address(context))
    cdef Place handler = place_of(thread.vm, <void*>other.sa_handler)
    return fault.file == NULL or handler.file != NULL and strcmp(fault.file, handler.file) == 0


cdef void handle_crash(int number, siginfo_t* details, void* context) noexcept nogil:
    cdef const sigaction_t* other = &previous[number]
    cdef Thread* thread = java_thread()
    cdef VM* vm = thread.vm if thread and not may_be_expected(thread, other, context) else owner
    if vm and not exchange(&has_reported, True):
        print_crash_report(vm, thread, details, context)
    pass_signal_on(other, details, context)


cdef void take_signal(int number) noexcept nogil:
    if not exchange(&is_taken[number], True):
        handle_signal(number, handle_crash, &previous[number])


cdef void give_signal_back(int number) noexcept nogil:
    cdef sigaction_t action
    if sigaction(number, NULL, &action) == 0 and action.sa_sigaction == handle_crash:
        sigaction(number, &previous[number], NULL)
        is_taken[number] = False


cdef bint replace_vm(VM* old, VM* new) noexcept nogil:
    cdef int i
    for i in range(<int>MOST_VMS):
        if compare_and_set_pointer(&reporting[i], old, new):
            return True
    return False


cdef public void report_crashes(VM* vm) noexcept nogil:
    global owner
    cdef int number
    if boot_state(vm).ledger == NULL:
        owner = vm
    if replace_vm(NULL, vm) and fetch_add(&reporting_count, 1) == 0:
        for number in range(<int>SIGNAL_LIMIT):
            if is_crash(number):
                take_signal(number)


cdef public void stop_reporting_crashes(VM* vm) noexcept nogil:
    cdef int number
    if replace_vm(vm, NULL) and fetch_add(&reporting_count, -1) == 1:
        for number in range(<int>SIGNAL_LIMIT):
            if is_crash(number):
                give_signal_back(number)
