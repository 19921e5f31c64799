"""What lies behind a Thread. Only for threads, monitors and collection."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.hosting cimport Host
from pyjvm.runtime.model cimport VM, Anchor, Class, Method, Thread
from pyjvm.system.containers cimport Vector
from pyjvm.system.events cimport Event
from pyjvm.system.guest_threads cimport GuestThread
from pyjvm.system.locks cimport Lock
from pyjvm.system.os_threads cimport pthread_key_t, pthread_t
from pyjvm.system.types cimport i32, i64, u32, u64

cdef extern from "registers.h" nogil:
    enum: SAVED_WORDS

cdef enum:
    NATIVE_RESERVE = 256 << 10  # below stack_limit, for native methods and the VM's own work

# A call of enter_native that is still in force.
cdef struct NativeCall:
    char* stack_pointer
    void* registers[SAVED_WORDS]

cdef struct Delays:
    u64 count
    i64 nanos  # of those that are over
    i64 since  # when the present one began, or 0

# See runtime.unwinding.
cdef struct Unwinding:
    bint is_requested
    bint has_interrupted
    u32 throws
    u32 cut_cleanups  # throws into a finally block, or into what came after it
    u32 pulses  # since the request or the last throw
    i64 last_pulse
    void* cleaning  # the application's frame whose finally block is running, or NULL

# An OS thread. Carriers are reused and never freed, so a late wake-up does no harm.
cdef struct Carrier:
    Event wake_up
    u32 permit  # LockSupport's
    Lock poll_lock  # for `running`, and for its `poll` and `stack_limit`
    Thread* platform
    Thread* running  # the platform thread, or the continuation that it has mounted
    pthread_t os_thread
    bint is_daemon
    Object* monitor  # this and the rest are zeroed for each thread
    Delays blocked
    Delays waited
    Event* awaited
    bint is_in_system_call  # one that a signal may interrupt
    void* waiter  # its runtime.inflated.Waiter while it is blocked on a monitor
    Host* host
    GuestThread* guest
    Unwinding unwinding

cdef struct ThreadRecord:
    Thread thread
    Anchor root
    Carrier* carrier  # NULL while a continuation is not mounted
    Thread* parent  # what last mounted it; NULL for a platform thread
    void* suspended_at  # its stack pointer while another Thread has the OS thread, or none does
    u32 pins
    bint must_scrub  # its dead stack, at the next poll
    bint has_faulted  # on a mapped file: the next poll throws
    char* stack_base
    NativeCall* native_calls  # the outermost first
    u32 native_call_count
    u32 native_call_capacity
    size_t stack_size  # as -Xss counts it

cdef struct ThreadCounts:
    u64 live
    u64 daemons
    u64 peak  # may be reset by writing it
    u64 started

# The offsets of the fields of java.lang.Thread and of its holder.
cdef struct ThreadFields:
    u32 carrier  # eetop: the Carrier while the thread is alive
    u32 interrupted
    u32 holder
    u32 status

cdef struct Continuations:
    Lock lock  # for the next four
    Vector live
    Vector recent  # those that have run since the last collection; some may have ended
    Vector spare  # stacks
    u32 untouched_spares  # so many of the first take no memory
    Method* enter
    Object* occupied_chunk
    u32 tail_offset

cdef struct VirtualThreads:
    Object* unblocked
    Event unblocked_added
    Class* cls  # java.lang.VirtualThread; the rest are offsets of its fields
    u32 continuation
    u32 state
    u32 notified
    u32 timeout
    u32 is_listed
    u32 next

cdef struct Hosting:
    Lock lock
    Vector carriers  # those with a host
    Event answered  # the pulse
    Object* error  # what unwinding throws
    bint has_ended
    bint has_exited  # it ended because Java asked for that
    i32 exit_status

cdef struct Registry:
    Lock lock  # held for as long as the world is stopped; guards the next four
    Vector platform_threads
    Vector spare_carriers
    ThreadCounts counts
    u64 allocated_by_dead
    Thread* stopper
    Event thread_stopped
    Event world_resumed
    Event thread_ended
    Lock numbers_lock
    Vector spare_numbers  # of the numbers that name the owners of locks
    u32 numbers_used
    u32 threads_seeded
    Vector release_hooks
    pthread_key_t current  # the Carrier of the calling OS thread
    size_t stack_size
    ThreadFields fields
    Object* main_group
    u64 next_thread_id
    Continuations continuations
    VirtualThreads virtual_threads
    Hosting hosting
    void* ledger

# Fills in a zeroed record, all but its native stack. False if there are too many threads.
cdef extern bint start_record(
    VM* vm, ThreadRecord* record, char* frames, size_t frames_size
) noexcept nogil
cdef extern void release_record(ThreadRecord* record) noexcept nogil
# A Thread in the native state that has no OS thread yet, or NULL if there is no memory for it.
# The caller holds the registry's lock, for this and the next.
cdef extern Thread* add_platform_thread(VM* vm, size_t stack_size) noexcept nogil
cdef extern void remove_platform_thread(Thread* thread) noexcept nogil
# Runs it on the calling OS thread, and enters the VM state.
cdef extern void adopt_os_thread(Thread* thread, void* stack_base) noexcept nogil
# The caller holds its carrier's poll_lock.
cdef extern void request_poll(Thread* thread) noexcept nogil
# Asks for a poll of whatever the carrier is running.
cdef extern void poke(Carrier* carrier) noexcept nogil
# Has the dead part of the stack zeroed soon, where a stale word could keep much alive: after a
# collection, making a huge object, or running out of memory.
cdef extern void request_scrub(Thread* thread) noexcept nogil
cdef extern size_t os_stack_size(size_t stack_size) noexcept nogil


cdef inline Registry* registry_of(VM* vm) noexcept nogil:
    return <Registry*>vm.threads


cdef inline ThreadRecord* record_of(Thread* thread) noexcept nogil:
    return <ThreadRecord*>thread


cdef inline Carrier* carrier_of(Thread* thread) noexcept nogil:
    return record_of(thread).carrier
