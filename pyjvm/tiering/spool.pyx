"""Writes a file into the cache's spool, and sees to it that jit/finisher.py is running.

Writers hold a shared lock on the spool's folder, and the finisher holds its file `lock`.
"""

from libc.signal cimport SIG_DFL, SIG_IGN, SIGALRM, SIGXFSZ, signal
from libc.stdio cimport snprintf
from libc.stdlib cimport free, getenv, qsort
from libc.string cimport strcmp, strrchr
from posix.fcntl cimport O_CLOEXEC, O_CREAT, O_RDONLY, open
from posix.stat cimport S_IRUSR, S_IWUSR
from posix.time cimport CLOCK_REALTIME, clock_gettime, timespec
from posix.unistd cimport W_OK, _exit, access, alarm, close, dup2, fork, setsid

from tiering_protocol cimport BUILD_KEY, Ticket

from pyjvm.cache.index cimport find_entry
from pyjvm.cache.store cimport PATH_MAX, open_store, write_sealed
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.model cimport Class, Method
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.buffer cimport Buffer, buffer_append, empty_buffer
from pyjvm.system.events cimport NANOS_PER_SECOND
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i64, u32, u64
from pyjvm.tiering.modules cimport store_folder
from pyjvm.tiering.probes cimport method_fingerprint
from pyjvm.tiering.queue cimport has_temporary_folder
from pyjvm.tiering.requests cimport is_ready_to_compile, write_request
from pyjvm.tiering.state cimport STAND_IN_LEVEL, History, Unit, count_of, history_of, tiering_of
from pyjvm.tiering.units cimport is_stale, osr_unit
from pyjvm.tiering.worker cimport start_finisher

cdef extern from "<sys/file.h>" nogil:
    enum: LOCK_SH, LOCK_EX, LOCK_NB
    int flock(int descriptor, int operation)

cdef extern from "<unistd.h>" nogil:
    void closefrom(int lowest)

cdef enum:
    WARM_COUNT = 256  # calls and back edges; below it, linking costs what the code would save
    WARM_TURNS = 1000
    LASTING_TURNS = 100  # for each call
    TRAP_COUNT = 256  # what one trap costs, in those
    # Rough savings in nanoseconds: for a call or a turn, and the least that is worth a process.
    COUNT_GAIN = 8
    LEAST_GAIN = 2000000
    LARGEST_FILE = 96 << 20
    LARGEST_FILE_FOR_TOOL = 1 << 30
    CHILD_SECONDS = 20
    WRITING_NANOS = 50000000  # for a VM that cannot fork

cdef struct Wish:
    Method* method
    u64 heat
    u32 osr_step

cdef struct Survey:
    VM* vm
    bint is_for_tool  # pyjvm-tool waits for all, and compiles it
    Buffer wishes
    u64 gain


cdef bint is_refused(VM* vm, Method* method, u32 osr_step) noexcept nogil:
    """In this run, or by a finisher: see refusal_key in jit/backlog.py."""
    cdef u64 key = method_fingerprint(method) ^ (<u64>osr_step << 8 | tiering_of(vm).level)
    cdef size_t size = 0
    return history_of(method).is_refused[osr_step != 0] or (
        store_folder(vm)[0] and find_entry(&tiering_of(vm).index, key, &size) != NULL
    )


cdef void wish_for(Survey* survey, Method* method, u32 osr_step, u64 heat) noexcept nogil:
    cdef const History* history = history_of(method)
    cdef Wish wish = Wish(method, heat, osr_step)
    if is_refused(survey.vm, method, osr_step) or not is_ready_to_compile(method):
        return
    buffer_append(&survey.wishes, &wish, sizeof(wish))
    survey.gain += heat * COUNT_GAIN + min(heat, method.code.invocations) * method.code.links
    # A program's hot method has its first compilation, however short the run was.
    if history.is_queued and not history.entry.start and not method.owner.loader.trusted:
        survey.gain += LEAST_GAIN


cdef inline bint has_been_outgrown(VM* vm, const Unit* unit) noexcept nogil:
    return unit.deoptimizations != 0 and is_stale(vm, unit)


cdef u32 lasting_loop(VM* vm, const Method* method) noexcept nogil:
    """One that code for the method's entry comes too late for, or 0."""
    cdef const History* history = history_of(method)
    if not tiering_of(vm).links_early or history.hot_loop_lead < WARM_TURNS:
        return 0
    if osr_unit(method, history.hot_loop):
        return 0
    cdef bint is_lasting = <u64>history.hot_loop_lead > method.code.invocations * LASTING_TURNS
    return history.hot_loop if is_lasting or history.installed else 0


cdef void survey_method(Survey* survey, Method* method) noexcept nogil:
    cdef const History* history = history_of(method)
    cdef const Unit* unit = history.installed
    cdef u64 heat = count_of(method.code)
    cdef u32 loop = history.osr_step if history.is_queued else 0
    if strcmp(method.name, "<clinit>") == 0:
        return  # its class is never initialised while it runs
    loop = loop if loop else lasting_loop(survey.vm, method)
    if loop:
        wish_for(survey, method, loop, method.code.back_edges)
    if unit:
        if has_been_outgrown(survey.vm, unit) or unit.variant.level == STAND_IN_LEVEL:
            wish_for(survey, method, 0, heat + unit.deoptimizations * TRAP_COUNT)
    elif history.is_queued and not history.osr_step:
        wish_for(survey, method, 0, heat)
    elif history.awaits_module:
        return
    elif loop and method.code.invocations == 0:
        return  # a method's first call never runs its cached code, and there may be no second
    elif tiering_of(survey.vm).links_early and (heat >= WARM_COUNT or history.units):
        wish_for(survey, method, 0, max(heat, <u64>WARM_COUNT))


cdef void survey_class(Class* cls, void* survey) noexcept nogil:
    cdef int i
    for i in range(cls.method_count):
        if cls.methods[i].tiering and cls.methods[i].code:
            survey_method(<Survey*>survey, &cls.methods[i])


cdef int hottest_first(const void* first, const void* second) noexcept nogil:
    cdef u64 one = (<const Wish*>first).heat, other = (<const Wish*>second).heat
    return (one < other) - (one > other)


cdef u64 wall_clock_nanos() noexcept nogil:
    cdef timespec now
    clock_gettime(CLOCK_REALTIME, &now)
    return now.tv_sec * <u64>NANOS_PER_SECOND + now.tv_nsec


cdef void write_wish(VM* vm, Buffer* out, const Wish* wish, u64 now) noexcept nogil:
    cdef u64 run_time = monotonic_nanos() - tiering_of(vm).started
    cdef Ticket ticket = Ticket(method_fingerprint(wish.method), wish.heat, now - run_time)
    if history_of(wish.method).compilations:
        ticket.looked_up = now
    buffer_append(out, &ticket, sizeof(ticket))
    write_request(vm, out, wish.method, wish.osr_step)


cdef bint write_file(Survey* survey, const char* spool, i64 deadline) noexcept nogil:
    cdef Wish* wishes = <Wish*>survey.wishes.data
    cdef size_t count = survey.wishes.length // sizeof(Wish), i
    cdef Buffer out = empty_buffer()
    cdef u64 now = wall_clock_nanos()
    cdef u32 largest = LARGEST_FILE_FOR_TOOL if survey.is_for_tool else LARGEST_FILE
    cdef char name[64]
    qsort(wishes, count, sizeof(Wish), hottest_first)
    for i in range(count):
        if out.length > largest or monotonic_nanos() > deadline and not survey.is_for_tool:
            break
        write_wish(survey.vm, &out, &wishes[i], now)
    cdef const char* store = strrchr(store_folder(survey.vm), c'/') + 1
    snprintf(name, sizeof(name), "%016lx-%016lx-%s", BUILD_KEY, now, store)
    cdef bint is_written = out.length and write_sealed(spool, name, out.data, out.length)
    free(out.data)
    return is_written


cdef void hand_over(Survey* survey, const char* spool, i64 allowed_nanos) noexcept nogil:
    cdef char path[PATH_MAX]
    if not write_file(survey, spool, monotonic_nanos() + allowed_nanos):
        return
    snprintf(path, sizeof(path), "%s/lock", spool)
    cdef int lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)
    if flock(lock, LOCK_EX | LOCK_NB) == 0:
        start_finisher(survey.vm, lock)
    close(lock)


cdef void hand_over_in_child(Survey* survey, const char* spool, int folder) noexcept nogil:
    if fork() != 0:
        return
    dup2(folder, 0)
    closefrom(1)
    setsid()
    signal(SIGXFSZ, SIG_IGN)
    # A thread in native code may have held a lock at the fork.
    signal(SIGALRM, SIG_DFL)
    alarm(CHILD_SECONDS)
    hand_over(survey, spool, <i64>CHILD_SECONDS * NANOS_PER_SECOND // 2)
    _exit(0)


cdef bint is_wanted(VM* vm) noexcept nogil:
    """A pass of the user's own is run only for the VM that named it."""
    cdef const char* setting = getenv("PYJVM_FINISH_COMPILES")
    cdef bint is_on = flag(vm, "FinishCompilesAfterExit") and not (setting and setting[0] == c'0')
    return (
        (is_on and not tiering_of(vm).has_no_compiler or flag(vm, "SpoolEverything"))
        and tiering_of(vm).level and not flag_text(vm, "ExtraPass")[0]
    )


cdef int open_spool(VM* vm, char* path) noexcept nogil:
    """Gives its folder, locked for a writer, or -1 if the cache cannot be written."""
    snprintf(path, PATH_MAX, "%s/spool", flag_text(vm, "CacheDirectory"))
    if has_temporary_folder(vm) or access(store_folder(vm), W_OK):
        return -1
    cdef int folder = open(path, O_RDONLY | O_CLOEXEC) if open_store(path) else -1
    flock(folder, LOCK_SH | LOCK_NB)
    return folder


cdef public void spool_warm_methods(VM* vm, bint may_fork) noexcept nogil:
    cdef Survey survey = Survey(vm, flag(vm, "SpoolEverything"), empty_buffer(), 0)
    cdef char spool[PATH_MAX]
    if is_wanted(vm):
        each_class(vm, survey_class, &survey)
    cdef bint is_worth_it = survey.gain >= LEAST_GAIN or survey.is_for_tool and survey.wishes.length
    cdef int folder = open_spool(vm, spool) if is_worth_it else -1
    if folder >= 0:
        if may_fork and not survey.is_for_tool:
            hand_over_in_child(&survey, spool, folder)
        else:
            hand_over(&survey, spool, WRITING_NANOS)
        close(folder)
    free(survey.wishes.data)
