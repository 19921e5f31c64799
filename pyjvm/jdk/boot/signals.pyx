"""Passes signals to jdk.internal.misc.Signal, and prints a thread dump for SIGQUIT.

The handler only counts. A dispatcher thread does the rest, and becomes a Java thread when the
first signal comes, so that start-up does not pay for that.
"""

from libc.errno cimport errno
from libc.signal cimport (
    SIG_DFL, SIG_IGN, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGXFSZ,
    raise_, sighandler_t,
)
from libc.string cimport memset, strcmp
from posix.signal cimport SA_RESTART, sigaction, sigaction_t

from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.thread_dump cimport print_thread_dump
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.java_threads cimport thread_bind
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.threads cimport enter_native, enter_vm, thread_attach
from pyjvm.system.atomics cimport fetch_add, load_acquire
from pyjvm.system.events cimport NO_DEADLINE, Event, event_signal, event_ticket, event_wait
from pyjvm.system.os_threads cimport start_service_thread
from pyjvm.system.types cimport i32, u32

cdef extern from "<signal.h>" nogil:
    """
    #define NAMED(name) [SIG##name] = #name
    static const char *const SIGNAL_NAMES[NSIG] = {
        NAMED(HUP), NAMED(INT), NAMED(QUIT), NAMED(ILL), NAMED(TRAP), NAMED(ABRT), NAMED(BUS),
        NAMED(FPE), NAMED(KILL), NAMED(USR1), NAMED(SEGV), NAMED(USR2), NAMED(PIPE), NAMED(ALRM),
        NAMED(TERM), NAMED(STKFLT), NAMED(CHLD), NAMED(CONT), NAMED(STOP), NAMED(TSTP),
        NAMED(TTIN), NAMED(TTOU), NAMED(URG), NAMED(XCPU), NAMED(XFSZ), NAMED(VTALRM),
        NAMED(PROF), NAMED(WINCH), NAMED(IO), NAMED(PWR), NAMED(SYS)};
    """
    enum: NSIG
    const char* const* SIGNAL_NAMES

# How Java names handlers. 0 and 1 are SIG_DFL and SIG_IGN, and the rest are native functions.
cdef enum:
    REFUSED = -1
    JAVA_HANDLER = 2

cdef u32 undelivered[NSIG]
cdef Event arrival


cdef void count_signal(int number) noexcept nogil:
    cdef int saved = errno
    fetch_add(&undelivered[number], 1)
    event_signal(&arrival)
    (&errno)[0] = saved


cdef void do_nothing(int number) noexcept nogil:
    pass


cdef sighandler_t install(int number, sighandler_t handler) noexcept nogil:
    """Gives the previous handler."""
    cdef sigaction_t action, previous
    memset(&action, 0, sizeof(action))
    action.sa_handler = handler
    action.sa_flags = SA_RESTART
    if sigaction(number, &action, &previous):
        return <sighandler_t><long>REFUSED
    return <sighandler_t><void*>previous.sa_handler


cdef bint is_ignored(int number) noexcept nogil:
    cdef sigaction_t action
    return sigaction(number, NULL, &action) == 0 and action.sa_handler == SIG_IGN


cdef int next_signal() noexcept nogil:
    cdef int number
    cdef u32 ticket
    while True:
        ticket = event_ticket(&arrival)
        for number in range(<int>NSIG):
            if load_acquire(&undelivered[number]):
                fetch_add(&undelivered[number], <u32>-1)
                return number
        event_wait(&arrival, ticket, NO_DEADLINE)


cdef void* dispatch_signals(void* argument) noexcept nogil:
    cdef VM* vm = <VM*>argument
    cdef int number = next_signal()
    cdef Thread* thread = thread_attach(vm, &vm)
    cdef bint is_bound = False
    while True:
        if not is_bound:
            is_bound = thread_bind(thread, boot_state(vm).system_group, "Signal Dispatcher", True)
        if is_bound and number == SIGQUIT:
            print_thread_dump(thread)
        elif is_bound:
            call_static(thread, "jdk/internal/misc/Signal", "dispatch", "(I)V", number)
        if take_pending(thread) and ends_process(number):
            # With no memory or no thread for the shutdown hooks, the process must still end.
            install(number, SIG_DFL)
            raise_(number)
        enter_native(thread)
        number = next_signal()
        enter_vm(thread)


cdef public void signals_start(VM* vm) noexcept nogil:
    if boot_state(vm).ledger:
        return
    start_service_thread(dispatch_signals, vm)
    if not flag(vm, "ReduceSignalUsage"):
        install(SIGQUIT, count_signal)


cdef public void take_signals_from_python() noexcept nogil:
    if not is_ignored(SIGINT):
        install(SIGINT, SIG_DFL)
    # Either way the write fails, but child processes would inherit Python's SIG_IGN.
    install(SIGPIPE, do_nothing)
    install(SIGXFSZ, do_nothing)


cdef bint ends_process(int number) noexcept nogil:
    return number == SIGHUP or number == SIGINT or number == SIGTERM


cdef public const char* signal_name(int number) noexcept nogil:
    return SIGNAL_NAMES[number]


cdef public i32 JVM_FindSignal(const char* name) noexcept nogil:
    cdef i32 number
    for number in range(<i32>NSIG):
        if SIGNAL_NAMES[number] and strcmp(SIGNAL_NAMES[number], name) == 0:
            return number
    return REFUSED


cdef public void* JVM_RegisterSignal(Thread* caller, i32 number, void* handler) noexcept nogil:
    if boot_state(caller.vm).ledger:
        return <void*><long>REFUSED
    if number == SIGFPE or number == SIGILL or number == SIGSEGV or number == SIGQUIT:
        return <void*><long>REFUSED
    if ends_process(number):
        if flag(caller.vm, "ReduceSignalUsage"):
            return <void*><long>REFUSED
        if is_ignored(number):  # as under nohup
            return <void*>SIG_IGN
    if <long>handler == JAVA_HANDLER:
        handler = <void*>count_signal
    handler = <void*>install(number, <sighandler_t>handler)
    return <void*><long>JAVA_HANDLER if handler == <void*>count_signal else handler


cdef public bint JVM_RaiseSignal(Thread* caller, i32 number) noexcept nogil:
    if ends_process(number) and (flag(caller.vm, "ReduceSignalUsage") or is_ignored(number)):
        return False
    return raise_(number) == 0
