"""Compiles in batches, hottest first. A request is written only when its turn has come, so that
it has the latest profile. Each compiler is a thread with a worker of its own; another is started,
up to CICompilerCount, when there is work and none is idle."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free, getenv
from libc.string cimport strdup
from posix.unistd cimport W_OK, access

from tiering_protocol cimport LIMIT_REASON_SIZE, OUTCOME_COMPILED, OUTCOME_NO_COMPILER

from pyjvm.cache.store cimport PATH_MAX
from pyjvm.interpreter.entries cimport source_of
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.threads cimport (
    STATE_VM, enter_native, enter_vm, thread_attach, thread_current, thread_detach,
)
from pyjvm.runtime.unloading cimport is_unloading
from pyjvm.system.atomics cimport fetch_add, load_acquire, store_release
from pyjvm.system.buffer cimport Buffer, empty_buffer
from pyjvm.system.containers cimport Vector, vector_append, vector_remove
from pyjvm.system.events cimport NO_DEADLINE, Event, event_signal, event_ticket, event_wait
from pyjvm.system.locks cimport lock_acquire, lock_release, monotonic_nanos
from pyjvm.system.memory cimport allocate
from pyjvm.system.os_threads cimport name_os_thread, pthread_detach, pthread_t, start_os_thread
from pyjvm.system.types cimport i64, u64
from pyjvm.tiering.log cimport log_compilation
from pyjvm.tiering.modules cimport store_folder
from pyjvm.tiering.requests cimport is_ready_to_compile, write_request
from pyjvm.tiering.state cimport (
    History, Tiering, history_of, loop_hotness, method_hotness, postpone_compilation, tiering_of,
)
from pyjvm.tiering.units cimport link_cached
from pyjvm.tiering.worker cimport (
    Worker, receive_reply, release_worker, send_batch, start_worker, stop_listening,
)

cdef extern from "<stdlib.h>" nogil:
    char* mkdtemp(char* template)

cdef enum:
    # A run of the C compiler costs as much as a few methods do, but none of a batch can be used
    # before all are done.
    BATCH_METHODS = 16
    BATCH_STEPS = 600
    # The first code takes some tenths of a second, and a core from the program. So the first worker
    # waits until the queue's methods have counted this much, or at most for the longer time.
    FIRST_HEAT = 6000000
    SHORT_WAIT_NANOS = 20000000
    LONG_WAIT_NANOS = 1500000000
    STOP_WAIT_NANOS = 500000000
    STACK_SIZE = 1 << 20

cdef struct Compiler:
    VM* vm
    Worker worker
    Method* batch[BATCH_METHODS]  # NULL where the method is done with, or has been unloaded
    u32 batch_size
    bint is_dismissed  # it belongs to the process that this one was forked from

# Under Tiering.lock.
cdef struct Queue:
    Vector waiting
    Vector compilers  # those whose threads are running
    u32 idle_count
    bint has_begun  # to compile
    bint has_temporary_folder
    Event changed


cdef inline Queue* queue_of(VM* vm) noexcept nogil:
    return <Queue*>tiering_of(vm).compiler


cdef inline bint is_closed(VM* vm) noexcept nogil:
    return tiering_of(vm).is_stopping or tiering_of(vm).has_no_compiler


cdef public bint has_temporary_folder(VM* vm) noexcept nogil:
    return queue_of(vm).has_temporary_folder


cdef public void queue_start(VM* vm) noexcept nogil:
    tiering_of(vm).compiler = allocate(sizeof(Queue))


cdef void await_change(Thread* thread, u32 ticket, i64 deadline) noexcept nogil:
    enter_native(thread)
    event_wait(&queue_of(thread.vm).changed, ticket, deadline)
    enter_vm(thread)


cdef bint ensure_folder(VM* vm) noexcept nogil:
    """Where the cache cannot be written, this run's code goes to a temporary folder."""
    cdef Tiering* tiering = tiering_of(vm)
    cdef const char* parent = getenv("TMPDIR")
    cdef char path[PATH_MAX]
    snprintf(path, sizeof(path), "%s/pyjvm-XXXXXX", parent if parent else <const char*>"/tmp")
    lock_acquire(&tiering.lock)
    cdef bint has_folder = access(store_folder(vm), W_OK) == 0
    if not has_folder and mkdtemp(path):
        free(tiering.folder)
        tiering.folder = strdup(path)
        has_folder = queue_of(vm).has_temporary_folder = True
    lock_release(&tiering.lock)
    return has_folder


cdef bint ensure_worker(Thread* thread, Worker* worker) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef bint is_running = worker.is_started
    if not is_running and ensure_folder(vm):
        enter_native(thread)
        is_running = start_worker(
            vm, worker, tiering_of(vm).folder, queue_of(vm).has_temporary_folder
        )
        enter_vm(thread)
    return is_running


cdef void add_compiler_if_needed(VM* vm) noexcept nogil:
    """With Tiering.lock."""
    cdef Queue* queue = queue_of(vm)
    cdef pthread_t started
    if queue.idle_count or queue.waiting.count == 0 or is_closed(vm):
        return
    if queue.compilers.count >= flag(vm, "CICompilerCount"):
        return
    cdef Compiler* compiler = <Compiler*>allocate(sizeof(Compiler))
    compiler.vm = vm
    if start_os_thread(&started, STACK_SIZE, serve_queue, compiler):
        pthread_detach(started)
        vector_append(&queue.compilers, compiler)
        queue.idle_count += 1
    else:
        free(compiler)


cdef void choose_batch(Compiler* compiler) noexcept nogil:
    """With Tiering.lock."""
    cdef Queue* queue = queue_of(compiler.vm)
    cdef Method** waiting = <Method**>queue.waiting.items
    cdef Method* hottest
    cdef u32 steps = 0, i
    compiler.batch_size = 0
    while queue.waiting.count and compiler.batch_size < BATCH_METHODS and steps < BATCH_STEPS:
        hottest = waiting[0]
        for i in range(queue.waiting.count):
            if history_of(waiting[i]).heat > history_of(hottest).heat:
                hottest = waiting[i]
        vector_remove(&queue.waiting, hottest)
        compiler.batch[compiler.batch_size] = hottest
        compiler.batch_size += 1
        steps += source_of(hottest.code).count
    for i in range(queue.waiting.count):
        history_of(waiting[i]).heat -= history_of(waiting[i]).heat // 4


cdef void submit_batch(Compiler* compiler) noexcept nogil:
    cdef VM* vm = compiler.vm
    cdef Buffer requests = empty_buffer()
    cdef u32 i
    lock_acquire(&tiering_of(vm).lock)
    choose_batch(compiler)
    lock_release(&tiering_of(vm).lock)
    for i in range(compiler.batch_size):
        lock_acquire(&tiering_of(vm).lock)
        write_request(vm, &requests, compiler.batch[i], history_of(compiler.batch[i]).osr_step)
        lock_release(&tiering_of(vm).lock)
    if compiler.batch_size:
        send_batch(&compiler.worker, &requests)
    free(requests.data)


cdef void conclude(Thread* thread, Method* method, int outcome, const char* reason) noexcept nogil:
    cdef Tiering* tiering = tiering_of(thread.vm)
    cdef History* history = history_of(method)
    cdef char event[LIMIT_REASON_SIZE + 16]
    history.compilations += 1
    postpone_compilation(thread.vm, method)
    if outcome == OUTCOME_COMPILED:
        link_cached(thread, method, history.osr_step, True)
    elif not tiering.has_no_compiler:
        history.is_refused[history.osr_step != 0] = True
        snprintf(event, sizeof(event), "not compiled: %s", reason)
        log_compilation(thread.vm, method, 0, history.osr_step, event)
        tiering.has_no_compiler |= outcome == OUTCOME_NO_COMPILER
    history.heat = 0
    store_release(&history.is_queued, False)


cdef void set_idle(Compiler* compiler, bint is_idle) noexcept nogil:
    lock_acquire(&tiering_of(compiler.vm).lock)
    if not compiler.is_dismissed:
        queue_of(compiler.vm).idle_count += 1 if is_idle else -1
        add_compiler_if_needed(compiler.vm)
    lock_release(&tiering_of(compiler.vm).lock)


cdef void compile_batch(Thread* thread, Compiler* compiler) noexcept nogil:
    cdef Tiering* tiering = tiering_of(thread.vm)
    cdef i64 started = monotonic_nanos()
    cdef char reason[LIMIT_REASON_SIZE]
    cdef int outcome
    cdef u32 i = 0
    submit_batch(compiler)
    set_idle(compiler, False)
    while i < compiler.batch_size and not compiler.is_dismissed:
        enter_native(thread)
        outcome = receive_reply(&compiler.worker, reason)
        enter_vm(thread)
        if i == 0:
            fetch_add(&tiering.compile_time, monotonic_nanos() - started)
        if compiler.batch[i] and not (tiering.is_stopping or compiler.is_dismissed):
            conclude(thread, compiler.batch[i], outcome, reason)
        compiler.batch[i] = NULL
        i += 1
    set_idle(compiler, True)
    event_signal(&queue_of(thread.vm).changed)


cdef bint is_worth_a_worker(VM* vm, i64 waited) noexcept nogil:
    cdef Tiering* tiering = tiering_of(vm)
    cdef Vector* waiting = &queue_of(vm).waiting
    cdef u64 heat = 0
    cdef u32 i
    if tiering.waits or queue_of(vm).has_begun or waited >= LONG_WAIT_NANOS:
        return True
    lock_acquire(&tiering.lock)
    for i in range(waiting.count):
        heat += history_of(<Method*>waiting.items[i]).heat
    lock_release(&tiering.lock)
    return waited >= SHORT_WAIT_NANOS and (heat >= FIRST_HEAT or not tiering.links_early)


cdef bint await_work(Thread* thread, Compiler* compiler, i64 started) noexcept nogil:
    """False once there is to be no more."""
    cdef Queue* queue = queue_of(thread.vm)
    cdef u32 ticket
    while True:
        ticket = event_ticket(&queue.changed)
        if is_closed(thread.vm) or compiler.is_dismissed:
            return False
        if queue.waiting.count == 0:
            await_change(thread, ticket, NO_DEADLINE)
        elif compiler.worker.is_started:
            queue.has_begun = True
            return True
        elif not is_worth_a_worker(thread.vm, monotonic_nanos() - started):
            await_change(thread, ticket, monotonic_nanos() + SHORT_WAIT_NANOS)
        elif not ensure_worker(thread, &compiler.worker):
            tiering_of(thread.vm).has_no_compiler = True


cdef void* serve_queue(void* argument) noexcept nogil:
    cdef Compiler* compiler = <Compiler*>argument
    cdef VM* vm = compiler.vm
    cdef Tiering* tiering = tiering_of(vm)
    cdef Thread* thread = thread_attach(vm, &vm)
    cdef i64 started = monotonic_nanos()
    name_os_thread("pyjvm compiler")
    while await_work(thread, compiler, started):
        compile_batch(thread, compiler)
    lock_acquire(&tiering.lock)
    release_worker(&compiler.worker)
    if not compiler.is_dismissed:
        vector_remove(&queue_of(vm).compilers, compiler)
    lock_release(&tiering.lock)
    free(compiler)
    event_signal(&queue_of(vm).changed)
    thread_detach(thread)
    return NULL


cdef public bint enqueue_method(VM* vm, Method* method, u32 osr_step) noexcept nogil:
    cdef History* history = history_of(method)
    if not is_ready_to_compile(method):
        history.next_compile = 2 * method_hotness(vm, method)
        history.next_osr = 2 * loop_hotness(vm, method)
        return False
    lock_acquire(&tiering_of(vm).lock)
    cdef bint is_added = not (history.is_queued or is_closed(vm))
    if is_added:
        history.is_queued = True
        history.osr_step = osr_step
        vector_append(&queue_of(vm).waiting, method)
        add_compiler_if_needed(vm)
    cdef bint is_news = queue_of(vm).has_begun or queue_of(vm).waiting.count == 1
    lock_release(&tiering_of(vm).lock)
    if is_added and is_news:
        event_signal(&queue_of(vm).changed)
    return is_added


cdef public void compile_now(Thread* thread, Method* method, u32 osr_step) noexcept nogil:
    cdef Queue* queue = queue_of(thread.vm)
    cdef u32 ticket = event_ticket(&queue.changed)
    if enqueue_method(thread.vm, method, osr_step):
        while load_acquire(&history_of(method).is_queued) and queue.compilers.count:
            await_change(thread, ticket, NO_DEADLINE)
            ticket = event_ticket(&queue.changed)


cdef public void queue_stop(VM* vm) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef Thread* thread = thread_current(vm)
    cdef bint was_in_vm = thread and thread.state == STATE_VM
    cdef i64 deadline = monotonic_nanos() + STOP_WAIT_NANOS
    cdef u32 i
    lock_acquire(&tiering_of(vm).lock)
    for i in range(queue.compilers.count):
        stop_listening(&(<Compiler*>queue.compilers.items[i]).worker)
    lock_release(&tiering_of(vm).lock)
    event_signal(&queue.changed)
    if was_in_vm:
        enter_native(thread)
    cdef u32 ticket = event_ticket(&queue.changed)
    while queue.compilers.count and event_wait(&queue.changed, ticket, deadline):
        ticket = event_ticket(&queue.changed)
    if was_in_vm:
        enter_vm(thread)


cdef public void queue_after_fork(VM* vm) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef Compiler* compiler
    cdef u32 i, j
    for i in range(queue.compilers.count):
        compiler = <Compiler*>queue.compilers.items[i]
        compiler.is_dismissed = True
        release_worker(&compiler.worker)
        for j in range(compiler.batch_size):
            if compiler.batch[j]:
                history_of(compiler.batch[j]).is_queued = False
    for i in range(queue.waiting.count):
        history_of(<Method*>queue.waiting.items[i]).is_queued = False
    queue.compilers.count = queue.waiting.count = queue.idle_count = 0
    if queue.has_temporary_folder:  # the parent's worker will remove it
        queue.has_temporary_folder = False
        tiering_of(vm).folder[0] = 0
    event_signal(&queue.changed)


cdef public void forget_unloaded_requests(VM* vm) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef Compiler* compiler
    cdef u32 i, j
    for i in reversed(range(queue.waiting.count)):
        if is_unloading((<Method*>queue.waiting.items[i]).owner):
            vector_remove(&queue.waiting, queue.waiting.items[i])
    for i in range(queue.compilers.count):
        compiler = <Compiler*>queue.compilers.items[i]
        for j in range(compiler.batch_size):
            if compiler.batch[j] and is_unloading(compiler.batch[j].owner):
                compiler.batch[j] = NULL
