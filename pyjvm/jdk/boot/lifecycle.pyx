"""Boots the class library in the order that it expects, and shuts it down."""

from libc.stdio cimport fprintf, stderr
from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.heap.layout cimport load_reference
from pyjvm.interpreter.entries cimport interpreter_start
from pyjvm.jdk.boot.image cimport image_start, open_image
from pyjvm.jdk.boot.signals cimport signals_start
from pyjvm.jdk.boot.state cimport BootState, boot_state
from pyjvm.jdk.class_histogram cimport print_class_histogram
from pyjvm.jdk.detours cimport detour_for
from pyjvm.jdk.inspection.crashes cimport report_crashes
from pyjvm.jdk.inspection.lifecycle cimport inspection_finish, inspection_start
from pyjvm.jdk.jni.environment cimport jni_start
from pyjvm.jdk.libraries.loading cimport libraries_start, open_jdk_library
from pyjvm.jdk.old_verifier cimport verify_by_inference
from pyjvm.jdk.snapshot.lifecycle cimport load_snapshot, snapshot_stop
from pyjvm.runtime.calls cimport call_static, construct
from pyjvm.runtime.classes cimport boot_class, boot_loader_start, classes_start, load_first_classes
from pyjvm.runtime.collection cimport collection_start, keep_forever
from pyjvm.runtime.exceptions cimport exceptions_start, take_pending
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.java_threads cimport thread_bind, thread_end, wait_for_non_daemons
from pyjvm.runtime.loading.class_cache cimport class_cache_flush
from pyjvm.runtime.members cimport get_reference, offset_of, static_named
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Class, class_of
from pyjvm.runtime.monitors cimport monitors_start
from pyjvm.runtime.strings cimport new_string, string_text, strings_start
from pyjvm.runtime.threads cimport stop_the_world, threads_start
from pyjvm.runtime.unwinding cimport exit_hosted_vm, unwinding_start
from pyjvm.system.containers cimport vector_append, vector_release
from pyjvm.system.memory cimport getpagesize
from pyjvm.system.types cimport u8, u32
from pyjvm.template.stitcher cimport stubs_start
from pyjvm.tiering.lifecycle cimport tiering_start, tiering_stop
from pyjvm.tiering.spool cimport spool_warm_methods

cdef extern from * nogil:
    """
    static const char *const FIRST_CLASSES[] = {
        "java/lang/String", "java/lang/System", "java/lang/Class", 0};
    static const char *const REFLECTION_CLASSES[] = {
        "java/lang/reflect/Method", "java/lang/ref/Finalizer", 0};
    static const char *const INVOKE_CLASSES[] = {
        "java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName",
        "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives", 0};
    static const char *const USUAL_LIBRARIES[] = {
        "libjimage.so", "libjava.so", "libnio.so", "libzip.so", 0};
    """
    const char* const* FIRST_CLASSES
    const char* const* REFLECTION_CLASSES
    const char* const* INVOKE_CLASSES
    const char* const* USUAL_LIBRARIES

cdef enum:
    # The calls and back edges before the first tick. Nothing in a boot repays a change of tier.
    BOOT_BUDGET = 200_000
    MOST_CAUSES = 16  # they may form a ring


cdef void report(const char* problem) noexcept nogil:
    fprintf(stderr, "Error occurred during initialization of VM\n%s\n", problem)


cdef public bint start_subsystems(VM* vm) noexcept nogil:
    threads_start(vm)
    if not collection_start(vm):
        report("Could not reserve enough space for object heap")
        return False
    monitors_start(vm)
    strings_start(vm)
    interpreter_start(vm)
    stubs_start(vm)
    tiering_start(vm)
    libraries_start(vm)
    jni_start(vm)
    vm.hooks.detour = detour_for
    vm.hooks.verify_old_class = verify_by_inference
    if boot_state(vm).ledger == NULL or flag(vm, "ReportCrashes"):
        report_crashes(vm)
    return True


cdef public void preload_libraries(VM* vm) noexcept nogil:
    cdef const char* const* names = USUAL_LIBRARIES
    while names[0] and open_jdk_library(vm, names[0]):
        names += 1


cdef bint initialize_all(Thread* thread, const char* const* names) noexcept nogil:
    while names[0] and boot_class(thread, names[0]):
        names += 1
    return thread.pending == NULL


cdef bint start_main_thread(Thread* thread) noexcept nogil:
    cdef Object* system = construct(thread, "java/lang/ThreadGroup", "()V")
    cdef Object* name = new_string(thread, "main") if system else NULL
    if name == NULL:
        return False
    keep_forever(thread.vm, system)
    boot_state(thread.vm).system_group = system
    cdef Object* group = construct(
        thread, "java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
        system, name,
    )
    return group != NULL and thread_bind(thread, group, "main", False)


cdef bint describe_machine(Thread* thread) noexcept nogil:
    """The class's initialiser clears these constants, so they are set after it has run."""
    cdef Class* constants = boot_class(thread, "jdk/internal/misc/UnsafeConstants")
    if constants == NULL:
        return False
    (<i32*>static_named(constants, "ADDRESS_SIZE0"))[0] = sizeof(void*)
    (<i32*>static_named(constants, "PAGE_SIZE"))[0] = getpagesize()
    (<u8*>static_named(constants, "UNALIGNED_ACCESS"))[0] = True
    return True


cdef bint run_first_phase(Thread* thread) noexcept nogil:
    if not (
        initialize_all(thread, FIRST_CLASSES)
        and start_main_thread(thread)
        and boot_class(thread, "java/lang/Module")
        and describe_machine(thread)
    ):
        return False
    exceptions_start(thread)
    if boot_state(thread.vm).ledger and not thread.pending:
        unwinding_start(thread)
    if thread.pending or not initialize_all(thread, REFLECTION_CLASSES):
        return False
    call_static(thread, "java/lang/System", "initPhase1", "()V")
    return thread.pending == NULL


cdef char* summary_of(VM* vm, Object* exception) noexcept nogil:
    cdef u32 offset = offset_of(vm.known.throwable_class, "detailMessage")
    cdef Object* message = load_reference(exception, offset)
    if message == NULL and strcmp(class_of(exception).name, "java/lang/NullPointerException") == 0:
        message = get_reference(exception, "extendedMessage")  # set once it has been printed
    if message == NULL:
        return format_message(vm, "%N", class_of(exception).name)
    cdef char* text = string_text(vm, message)
    cdef char* summary = format_message(vm, "%N: %s", class_of(exception).name, text)
    free(text)
    return summary


cdef public void describe_exception(VM* vm, Object* exception, Vector* lines) noexcept nogil:
    cdef Object* cause
    while exception and lines.count < MOST_CAUSES:
        vector_append(lines, summary_of(vm, exception))
        cause = load_reference(exception, offset_of(vm.known.throwable_class, "cause"))
        exception = NULL if cause == exception else cause


cdef BootResult report_exception(Thread* thread) noexcept nogil:
    """Until the first phase is over, Java cannot print."""
    cdef Vector lines = Vector(NULL, 0, 0)
    cdef u32 i
    cdef Object* exception = take_pending(thread)
    describe_exception(thread.vm, exception, &lines)
    report(<char*>lines.items[0])
    for i in range(1, lines.count):
        fprintf(stderr, "Caused by: %s\n", <char*>lines.items[i])
    for i in range(lines.count):
        free(lines.items[i])
    vector_release(&lines)
    return BOOT_FAILED


cdef public BootResult boot_class_library(Thread* thread) noexcept nogil:
    if not flag(thread.vm, "HasExactThreshold"):
        thread.budget = BOOT_BUDGET
    boot_loader_start(thread.vm)
    # The image comes second, so that preload_libraries has time to load what reads it.
    load_snapshot(thread, image_start(thread.vm))
    cdef const char* problem = open_image(thread)
    if problem:
        report(problem)
        return BOOT_FAILED
    load_first_classes(thread)
    classes_start(thread)
    if thread.pending or not (run_first_phase(thread) and initialize_all(thread, INVOKE_CLASSES)):
        return report_exception(thread)
    # Like `java`, it reports its failure on standard output, without a stack trace.
    cdef i32 failed = call_static(thread, "java/lang/System", "initPhase2", "(ZZ)I", 0, 0).i
    if thread.pending:
        return report_exception(thread)
    if failed:
        return BOOT_LAYER_FAILED
    call_static(thread, "java/lang/System", "initPhase3", "()V")
    if thread.pending == NULL and flag(thread.vm, "ManagementServer"):
        call_static(thread, "jdk/internal/agent/Agent", "startAgent", "()V")
    if thread.pending:
        return report_exception(thread)
    signals_start(thread.vm)
    thread.budget = 0
    if boot_state(thread.vm).ledger == NULL:
        inspection_start(thread)
    return BOOTED


cdef public void shut_down(Thread* thread) noexcept nogil:
    thread_end(thread)
    # With a full heap there may be no new Thread; the wait must happen all the same.
    cdef bint is_bound = thread_bind(thread, NULL, "DestroyJavaVM", False)
    take_pending(thread)
    wait_for_non_daemons(thread)
    if is_bound:
        call_static(thread, "java/lang/Shutdown", "shutdown", "()V")
        take_pending(thread)


cdef public void save_for_later_runs(VM* vm) noexcept nogil:
    class_cache_flush(vm)
    snapshot_stop(vm)


cdef public void halt_vm(Thread* thread, i32 status) noexcept nogil:
    cdef BootState* state = boot_state(thread.vm)
    tiering_stop(thread.vm)
    stop_the_world(thread)
    inspection_finish(thread.vm)
    if flag(thread.vm, "PrintClassHistogram"):
        print_class_histogram(thread.vm)
    spool_warm_methods(thread.vm, state.ledger == NULL)
    save_for_later_runs(thread.vm)
    state.halt(state.host, status)


cdef public void JVM_BeforeHalt() noexcept nogil:
    """The moment for agents and the flight recorder to finish. There are none."""


cdef public void JVM_Halt(Thread* caller, i32 status) noexcept nogil:
    if boot_state(caller.vm).ledger:
        exit_hosted_vm(caller, status)
    else:
        halt_vm(caller, status)
