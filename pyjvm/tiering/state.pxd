"""What tiering keeps for a VM, a method and a piece of compiled code.

Tiering.lock guards all of it but the counts, which may be inexact. Nobody collects, polls or
waits while holding that lock.
"""

from tiering_protocol cimport Fact, Variant

from pyjvm.cache.store cimport Mapping
from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport VM, Code, Instruction, Method
from pyjvm.system.containers cimport Vector
from pyjvm.system.events cimport Event
from pyjvm.system.locks cimport Lock
from pyjvm.system.types cimport i32, i64, u8, u32, u64
from pyjvm.tiering.linkage cimport Helpers, ModuleUnit

cdef enum:
    CALL_COUNTERS = 1 << 15
    RECEIVER_TALLY_BITS = 14
    RECEIVER_TALLIES = 1 << RECEIVER_TALLY_BITS
    WALKED_SITE_LISTS = 1021
    MODULE_DEMANDS = 1 << 10
    C1_LEVEL = 1
    C2_LEVEL = 4
    STAND_IN_LEVEL = 5  # C2 with no profile
    # Under tracing, loops get this much of a start on the methods that they call.
    TRACE_ADVANTAGE = 4

cdef enum Detector:
    BY_COUNTER
    BY_SAMPLING
    BY_TRACE

# A linked variant of a method. It lives as long as the method, since frames may be running it.
cdef struct Unit:
    Method* method
    const Variant* variant
    ModuleUnit* compiled
    Unit* next  # the method's older one
    u64 deoptimizations
    u8* holds  # for each fact, whether it has been checked
    u32 unchecked  # how many have not
    u32 stalls  # exits at closed gates since any fact was last checked
    const i32* awaited_gate  # its words, while nothing enters the unit because of it
    bint is_retired  # nothing enters it any more
    bint is_outgrown  # it has been found stale
    bint is_cached  # by another run
    bint is_advancing  # a thread is about to open gates
    bint is_orphaned  # a receiver has been unloaded, so its links must not be followed
    bint has_news  # for recall_profiles

cdef struct Variants:
    const char* start  # NULL if there are none
    size_t size
    u32 unusable  # a bit for each whose module cannot be loaded
    bint is_copy  # otherwise they stay where they are for as long as the VM lives

# Method.tiering, from its first review on.
cdef struct History:
    Unit* units
    Unit* installed  # behind the method's entries, or NULL
    Variants entry  # as last read from the cache
    Vector failures
    u64 next_stitch  # this and the next: as a sum of both counters
    u64 next_lookup[2]  # for the method's entry, then for OSR
    u64 next_compile  # in method_hotness
    u64 next_osr  # in loop_hotness
    u64 recalled_invocations  # this and the next: in earlier runs
    u64 recalled_back_edges
    u64 samples
    u64 loop_samples  # those of them that were at a back edge
    void* traces
    u64 heat  # recent counts: its place in the queue
    u32 osr_step  # what it is queued for
    u32 hot_loop  # the step of the loop that has turned most without code of its own
    i64 hot_loop_lead  # by at least this many turns
    u32 compilations
    bint has_read_entry
    bint awaits_module  # at its last lookup, it had code that was not yet worth loading
    bint is_queued  # or being compiled
    bint is_refused[2]  # as next_lookup
    bint is_excluded  # by the user, from cached code too

# Thread.tiering, while OSR code runs in place of a frame.
cdef struct Replacement:
    Value* rebuilt  # the frame that its deoptimisation made
    Unit* successor  # the OSR code that is to take that frame over
    void* spare_stack  # where that frame is, if the thread's own had no room

cdef struct Tally:
    u32 key
    u32 count

cdef struct Tiering:
    Lock lock
    Helpers helpers
    u64 stitch_threshold
    u64 compile_threshold  # a hotness
    Detector detector
    u64 started  # this and the next: in nanoseconds
    u64 compile_time
    i64 half_lives  # how many the counters have decayed for
    u32 level
    bint links_early  # cached code need not wait for its method to be hot
    bint compiles_first  # -Xcomp
    bint waits  # -Xbatch
    bint prints
    void* journal  # NULL unless one is being written
    bint has_no_compiler
    bint has_sampler
    bint is_full  # the code cache
    bint is_stopping
    Event stopped
    char* folder  # of the store; NULL until it is first needed
    Mapping index  # of that folder
    Mapping newer_index  # the same again, for what has been added since
    Vector units
    Vector traces
    Vector modules  # by address
    Lock modules_lock
    u32 module_demands[MODULE_DEMANDS]  # by a hash of the key: see is_worth_loading
    void* walked_sites[WALKED_SITE_LISTS]  # by a hash of the return address
    void* compiler
    # Calls made from each instruction, by a hash of its address.
    u32 call_counts[CALL_COUNTERS]
    u32 recalled_calls[CALL_COUNTERS]  # the same in earlier runs
    Tally receivers[RECEIVER_TALLIES]  # see receivers.pxd


cdef inline Tiering* tiering_of(VM* vm) noexcept nogil:
    return <Tiering*>vm.tiering


cdef inline History* history_of(const Method* method) noexcept nogil:
    return <History*>method.tiering


cdef inline u64 count_of(const Code* code) noexcept nogil:
    return code.invocations + code.back_edges


cdef inline u64 method_hotness(VM* vm, const Method* method) noexcept nogil:
    """What the detector holds against the threshold."""
    if tiering_of(vm).detector == BY_SAMPLING:
        return history_of(method).samples
    if tiering_of(vm).detector == BY_TRACE:
        return method.code.invocations // <u64>TRACE_ADVANTAGE
    return count_of(method.code)


cdef inline u64 loop_hotness(VM* vm, const Method* method) noexcept nogil:
    if tiering_of(vm).detector == BY_SAMPLING:
        return history_of(method).loop_samples
    return method.code.back_edges


cdef inline void postpone_compilation(VM* vm, const Method* method) noexcept nogil:
    """Until the method has become hot all over again."""
    history_of(method).next_compile = method_hotness(vm, method) + tiering_of(vm).compile_threshold
    history_of(method).next_osr = loop_hotness(vm, method) + tiering_of(vm).compile_threshold


cdef inline u32* call_count(VM* vm, const Instruction* call) noexcept nogil:
    return &tiering_of(vm).call_counts[<size_t>call // sizeof(Instruction) % <size_t>CALL_COUNTERS]


cdef inline u32* recalled_calls(VM* vm, const Instruction* call) noexcept nogil:
    return call_count(vm, call) + <size_t>CALL_COUNTERS


cdef inline const Fact* facts_of(const Variant* variant) noexcept nogil:
    return <const Fact*>(variant + 1)


cdef inline const Fact* notes_of(const Variant* variant) noexcept nogil:
    return facts_of(variant) + variant.fact_count


cdef inline const u64* failures_of(const Variant* variant) noexcept nogil:
    return <const u64*>(notes_of(variant) + variant.note_count)


cdef inline const i32* words_of(const Variant* variant) noexcept nogil:
    return <const i32*>(failures_of(variant) + variant.failure_count)


cdef inline const char* remarks_of(const Variant* variant) noexcept nogil:
    return <const char*>(words_of(variant) + variant.word_count)
