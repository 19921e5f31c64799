"""Compiles in batches, hottest first. A request is written only when its turn has come, so that
it has the latest profile."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free, getenv
from libc.string cimport strdup
from posix.unistd cimport W_OK, access

from tiering_protocol cimport LIMIT_REASON_SIZE, OUTCOME_COMPILED, OUTCOME_NO_COMPILER

from pyjvm.cache.store cimport PATH_MAX
from pyjvm.interpreter.entries cimport source_of
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.threads cimport (
    STATE_VM, enter_native, enter_vm, lock_blocking, thread_attach, thread_current, thread_detach,
)
from pyjvm.runtime.unloading cimport is_unloading
from pyjvm.system.buffer cimport Buffer, empty_buffer
from pyjvm.system.containers cimport Vector, vector_append, vector_remove
from pyjvm.system.locks cimport (
    Condition, Lock, condition_broadcast, condition_wait, condition_wait_until, lock_acquire,
    lock_release, monotonic_nanos,
)
from pyjvm.system.memory cimport allocate
from pyjvm.system.os_threads cimport name_os_thread, pthread_detach, pthread_t, start_os_thread
from pyjvm.system.types cimport i64
from pyjvm.tiering.log cimport log_compilation
from pyjvm.tiering.modules cimport store_folder
from pyjvm.tiering.requests cimport is_ready_to_compile, write_request
from pyjvm.tiering.state cimport History, Tiering, count_of, history_of, tiering_of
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
    BATCHES_AFTER_EXIT = 12
    # A program that ends sooner starts no compiler.
    FIRST_WAIT_NANOS = 30000000
    STOP_WAIT_NANOS = 500000000
    STACK_SIZE = 1 << 20

cdef struct Queue:
    Vector waiting  # under Tiering.lock
    Method* batch[BATCH_METHODS]  # NULL where the method has been unloaded
    u32 batch_size
    Worker worker
    Lock turn  # with -Xbatch, held by the thread that is using the worker
    Lock lock  # for the rest
    Condition changed
    bint has_news
    bint has_thread
    bint is_stopping


cdef inline Queue* queue_of(VM* vm) noexcept nogil:
    return <Queue*>tiering_of(vm).compiler


cdef public void queue_start(VM* vm) noexcept nogil:
    tiering_of(vm).compiler = allocate(sizeof(Queue))


cdef bint ensure_worker(VM* vm) noexcept nogil:
    """Where the cache cannot be written, this run's code goes to a temporary folder."""
    cdef Tiering* tiering = tiering_of(vm)
    cdef const char* parent = getenv("TMPDIR")
    cdef char path[PATH_MAX]
    if queue_of(vm).worker.is_started:
        return True
    lock_acquire(&tiering.lock)
    cdef bint is_temporary = access(store_folder(vm), W_OK) != 0
    snprintf(path, sizeof(path), "%s/pyjvm-XXXXXX", parent if parent else <const char*>"/tmp")
    cdef bint has_folder = not is_temporary or mkdtemp(path) != NULL
    if is_temporary and has_folder:
        free(tiering.folder)
        tiering.folder = strdup(path)
    lock_release(&tiering.lock)
    return has_folder and start_worker(vm, &queue_of(vm).worker, tiering.folder, is_temporary)


cdef void choose_batch(VM* vm) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef Method** waiting
    cdef Method* hottest
    cdef u32 steps = 0, i
    lock_acquire(&tiering_of(vm).lock)
    waiting = <Method**>queue.waiting.items
    queue.batch_size = 0
    while queue.waiting.count and queue.batch_size < BATCH_METHODS and steps < BATCH_STEPS:
        hottest = waiting[0]
        for i in range(queue.waiting.count):
            if history_of(waiting[i]).heat > history_of(hottest).heat:
                hottest = waiting[i]
        vector_remove(&queue.waiting, hottest)
        queue.batch[queue.batch_size] = hottest
        queue.batch_size += 1
        steps += source_of(hottest.code).count
    for i in range(queue.waiting.count):
        history_of(waiting[i]).heat -= history_of(waiting[i]).heat // 4
    lock_release(&tiering_of(vm).lock)


cdef bint submit_batch(Thread* thread) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Queue* queue = queue_of(vm)
    cdef Buffer requests = empty_buffer()
    cdef u32 i
    for i in range(queue.batch_size):
        lock_acquire(&tiering_of(vm).lock)
        write_request(vm, &requests, queue.batch[i], history_of(queue.batch[i]).osr_step)
        lock_release(&tiering_of(vm).lock)
    cdef bint is_sent = send_batch(&queue.worker, &requests)
    free(requests.data)
    return is_sent


cdef void conclude(Thread* thread, Method* method, int outcome, const char* reason) noexcept nogil:
    cdef Tiering* tiering = tiering_of(thread.vm)
    cdef History* history = history_of(method)
    cdef char event[LIMIT_REASON_SIZE + 16]
    history.compilations += 1
    history.next_compile = count_of(method.code) + tiering.compile_threshold
    history.next_osr = method.code.back_edges + tiering.compile_threshold
    if outcome == OUTCOME_COMPILED:
        link_cached(thread, method, history.osr_step, True)
    elif not tiering.has_no_compiler:
        history.is_refused[history.osr_step != 0] = True
        tiering.has_no_compiler = outcome == OUTCOME_NO_COMPILER
        snprintf(event, sizeof(event), "not compiled: %s", reason)
        log_compilation(thread.vm, method, 0, history.osr_step, event)
    history.heat = 0
    history.is_queued = False


cdef void compile_batch(Thread* thread) noexcept nogil:
    cdef Queue* queue = queue_of(thread.vm)
    cdef char reason[LIMIT_REASON_SIZE]
    cdef int outcome
    cdef u32 i
    cdef i64 started = monotonic_nanos()
    submit_batch(thread)
    for i in range(queue.batch_size):
        enter_native(thread)
        outcome = receive_reply(&queue.worker, reason)
        enter_vm(thread)
        if queue.batch[i] and not queue.is_stopping:
            conclude(thread, queue.batch[i], outcome, reason)
    queue.batch_size = 0
    tiering_of(thread.vm).compile_time += monotonic_nanos() - started


cdef bint await_work(Thread* thread, i64 not_before) noexcept nogil:
    """False once there is to be no more."""
    cdef Queue* queue = queue_of(thread.vm)
    enter_native(thread)
    lock_acquire(&queue.lock)
    while not queue.is_stopping and condition_wait_until(&queue.changed, &queue.lock, not_before):
        pass
    while not (queue.is_stopping or queue.has_news):
        condition_wait(&queue.changed, &queue.lock)
    queue.has_news = False
    lock_release(&queue.lock)
    if not (queue.is_stopping or ensure_worker(thread.vm)):
        tiering_of(thread.vm).has_no_compiler = True
    enter_vm(thread)
    return not (queue.is_stopping or tiering_of(thread.vm).has_no_compiler)


cdef void leave_to_worker(Thread* thread) noexcept nogil:
    cdef Queue* queue = queue_of(thread.vm)
    cdef int _
    for _ in range(BATCHES_AFTER_EXIT if flag(thread.vm, "FinishCompilesAfterExit") else 0):
        choose_batch(thread.vm)
        if queue.batch_size == 0 or not submit_batch(thread):
            return


cdef void* serve_queue(void* argument) noexcept nogil:
    cdef VM* vm = <VM*>argument
    cdef Tiering* tiering = tiering_of(vm)
    cdef Queue* queue = queue_of(vm)
    cdef Thread* thread = thread_attach(vm, &vm)
    cdef i64 not_before = monotonic_nanos() + FIRST_WAIT_NANOS
    name_os_thread("pyjvm compiler")
    while await_work(thread, not_before):
        while queue.waiting.count and not (queue.is_stopping or tiering.has_no_compiler):
            choose_batch(vm)
            compile_batch(thread)
    if queue.worker.is_started and not tiering.has_no_compiler:
        leave_to_worker(thread)
    thread_detach(thread)
    lock_acquire(&queue.lock)
    release_worker(&queue.worker)
    queue.has_thread = False
    condition_broadcast(&queue.changed)
    lock_release(&queue.lock)
    return NULL


cdef bint reserve(VM* vm, Method* method, u32 osr_step) noexcept nogil:
    """With Tiering.lock. Whether the caller is to see to the method's compilation."""
    cdef History* history = history_of(method)
    if history.is_queued or tiering_of(vm).has_no_compiler or queue_of(vm).is_stopping:
        return False
    if not is_ready_to_compile(method):
        history.next_compile = 2 * count_of(method.code)
        history.next_osr = 2 * method.code.back_edges
        return False
    history.is_queued = True
    history.osr_step = osr_step
    return True


cdef public void enqueue_method(VM* vm, Method* method, u32 osr_step) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef pthread_t started
    lock_acquire(&tiering_of(vm).lock)
    cdef bint is_added = reserve(vm, method, osr_step)
    if is_added:
        vector_append(&queue.waiting, method)
    lock_release(&tiering_of(vm).lock)
    if not is_added:
        return
    lock_acquire(&queue.lock)
    queue.has_news = True
    if not queue.has_thread and start_os_thread(&started, STACK_SIZE, serve_queue, vm):
        queue.has_thread = True
        pthread_detach(started)
    condition_broadcast(&queue.changed)
    lock_release(&queue.lock)


cdef public void compile_now(Thread* thread, Method* method, u32 osr_step) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Queue* queue = queue_of(vm)
    lock_acquire(&tiering_of(vm).lock)
    cdef bint is_ours = reserve(vm, method, osr_step)
    lock_release(&tiering_of(vm).lock)
    if not is_ours:
        return
    lock_blocking(thread, &queue.turn)
    if ensure_worker(vm):
        queue.batch[0] = method
        queue.batch_size = 1
        compile_batch(thread)
    else:
        tiering_of(vm).has_no_compiler = True
    lock_release(&queue.turn)


cdef public void queue_stop(VM* vm) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef Thread* thread = thread_current(vm)
    cdef bint was_in_vm = thread and thread.state == STATE_VM
    cdef i64 deadline = monotonic_nanos() + STOP_WAIT_NANOS
    if was_in_vm:
        enter_native(thread)
    lock_acquire(&queue.lock)
    queue.is_stopping = True
    stop_listening(&queue.worker)
    condition_broadcast(&queue.changed)
    while queue.has_thread and condition_wait_until(&queue.changed, &queue.lock, deadline):
        pass
    lock_release(&queue.lock)
    if was_in_vm:
        enter_vm(thread)


cdef public void forget_unloaded_requests(VM* vm) noexcept nogil:
    cdef Queue* queue = queue_of(vm)
    cdef int i
    for i in range(<int>queue.waiting.count - 1, -1, -1):
        if is_unloading((<Method*>queue.waiting.items[i]).owner):
            vector_remove(&queue.waiting, queue.waiting.items[i])
    for i in range(<int>queue.batch_size):
        if queue.batch[i] and is_unloading(queue.batch[i].owner):
            queue.batch[i] = NULL
