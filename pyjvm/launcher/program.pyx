"""The life of the command's main thread. sun.launcher.LauncherHelper finds and checks `main`."""

from libc.stdio cimport fputs, stderr
from libc.string cimport memcpy, strlen
from posix.resource cimport RLIMIT_NOFILE, getrlimit, rlimit, setrlimit
from posix.unistd cimport pause

from pyjvm.classfile.format cimport ACC_STATIC
from pyjvm.heap.layout cimport Value, array_data
from pyjvm.jdk.boot.lifecycle cimport (
    BOOT_LAYER_FAILED, BOOTED, BootResult, boot_class_library, describe_exception, halt_vm,
    preload_libraries, shut_down, start_subsystems,
)
from pyjvm.jdk.boot.signals cimport take_signals_from_python
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.reflection.objects cimport new_array_named
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.calls cimport call_method, call_static, dispatch
from pyjvm.runtime.classes cimport array_class_of, boot_class, primitive_class
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport declared_method, find_method, static_named
from pyjvm.runtime.model cimport mirrored_class, store_element
from pyjvm.runtime.thread_records cimport os_stack_size
from pyjvm.runtime.threads cimport thread_attach
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket, event_wait
from pyjvm.system.os_threads cimport pthread_t, start_os_thread
from pyjvm.system.types cimport i64, u8, u32

cdef extern from * nogil:
    """
    #define HELPER "sun/launcher/LauncherHelper"
    """
    const char* HELPER

cdef enum:
    FAILURE = 1


cdef Object* platform_string(Thread* thread, const char* text) noexcept nogil:
    cdef Class* cls = array_class_of(thread, primitive_class(thread.vm, c'B'))
    cdef Object* array = new_array(thread, cls, strlen(text)) if cls else NULL
    if array == NULL:
        return NULL
    memcpy(array_data(array), text, strlen(text))
    return call_static(thread, HELPER, "makePlatformString", "(Z[B)Ljava/lang/String;", 1, array).p


cdef Object* platform_strings(Thread* thread, const Vector* texts) noexcept nogil:
    cdef Object* array = new_array_named(thread, "java/lang/String", texts.count)
    cdef Object* string
    cdef u32 i = 0
    while thread.pending == NULL and i < texts.count:
        string = platform_string(thread, <const char*>texts.items[i])
        store_element(thread, array, i, NULL if thread.pending else string)
        i += 1
    return array


cdef void show_settings(Thread* thread, const char* text) noexcept nogil:
    cdef Object* option = platform_string(thread, text)
    cdef i64 initial = flag(thread.vm, "InitialHeapSize"), maximum = flag(thread.vm, "MaxHeapSize")
    if thread.pending == NULL:
        call_static(
            thread, HELPER, "showSettings", "(ZLjava/lang/String;JJJ)V",
            1, option, initial, maximum, flag(thread.vm, "ThreadStackSize"),
        )


cdef void answer_queries(Thread* thread, const Program* program) noexcept nogil:
    cdef Object* module
    if program.settings_option:
        show_settings(thread, program.settings_option)
    if program.lists_modules and thread.pending == NULL:
        call_static(thread, HELPER, "listModules", "()V")
    if program.module_to_describe and thread.pending == NULL:
        module = platform_string(thread, program.module_to_describe)
        if thread.pending == NULL:
            call_static(thread, HELPER, "describeModule", "(Ljava/lang/String;)V", module)
    if program.version_stream != NO_STREAM and thread.pending == NULL:
        call_static(
            thread, "java/lang/VersionProps", "print", "(Z)V",
            <int>(program.version_stream == STANDARD_ERROR),
        )


cdef Class* load_main_class(Thread* thread, const Program* program) noexcept nogil:
    """If there is no such class or it has no main method, the JDK says so and exits."""
    cdef Object* target = platform_string(thread, program.target)
    if thread.pending:
        return NULL
    cdef Object* mirror = call_static(
        thread, HELPER, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;",
        1, program.mode, target,
    ).p
    return NULL if thread.pending else mirrored_class(mirror)


cdef bint helper_says(Thread* thread, const char* field) noexcept nogil:
    return (<u8*>static_named(boot_class(thread, HELPER), field))[0]


cdef public void invoke_main(
    Thread* thread, Class* cls, Method* main, Object* words
) noexcept nogil:
    cdef Value arguments[2]
    arguments[1].p = words
    if main.access & ACC_STATIC:
        call_method(thread, main, &arguments[1])
        return
    cdef Method* constructor = declared_method(cls, "<init>", "()V")
    if constructor == NULL:
        throw_new(thread, "java/lang/NoSuchMethodError", "%N.<init>()V", cls.name)
        return
    arguments[0].p = new_instance(thread, cls)
    if thread.pending == NULL:
        call_method(thread, constructor, arguments)
    main = NULL if thread.pending else dispatch(thread, main, cls)
    if main:
        call_method(thread, main, arguments)


cdef void call_main(Thread* thread, Class* cls, const Vector* words) noexcept nogil:
    cdef bint is_static = helper_says(thread, "isStaticMain")
    cdef const char* descriptor = "([Ljava/lang/String;)V"
    if helper_says(thread, "noArgMain"):
        descriptor = "()V"
    cdef Object* array = platform_strings(thread, words)
    if thread.pending or not initialize_class(thread, cls):
        return
    cdef Method* main = find_method(cls, "main", descriptor)
    if main == NULL or (main.access & ACC_STATIC != 0) != is_static:
        throw_new(thread, "java/lang/NoSuchMethodError", "%N.main%s", cls.name, descriptor)
    else:
        invoke_main(thread, cls, main, array)


cdef void run_main(Thread* thread, Program* program) noexcept nogil:
    program.lacks_main = True
    cdef Class* cls = load_main_class(thread, program)
    program.lacks_main = cls == NULL
    if cls and not program.is_dry_run:
        call_main(thread, cls, &program.arguments)


cdef void* main_thread(void* argument) noexcept nogil:
    cdef Program* program = <Program*>argument
    cdef Thread* thread = thread_attach(program.vm, &program)
    event_signal(&program.attached)
    cdef BootResult result = boot_class_library(thread)
    if result != BOOTED:
        program.lacks_boot_layer = result == BOOT_LAYER_FAILED
        halt_vm(thread, FAILURE)
    answer_queries(thread, program)
    if program.mode and thread.pending == NULL:
        run_main(thread, program)
    cdef Object* uncaught = thread.pending
    shut_down(thread)
    describe_exception(thread.vm, uncaught, &program.uncaught)
    halt_vm(thread, FAILURE if uncaught else 0)
    return NULL


cdef void halt(void* host, i32 status) noexcept nogil:
    cdef Program* program = <Program*>host
    program.status = status
    event_signal(&program.halted)
    while True:
        pause()


cdef void allow_all_files() noexcept nogil:
    """Java programs count on this, since HotSpot does it."""
    cdef rlimit limit
    if getrlimit(RLIMIT_NOFILE, &limit) == 0:
        limit.rlim_cur = limit.rlim_max
        setrlimit(RLIMIT_NOFILE, &limit)


cdef void await_signal(Event* event) noexcept nogil:
    """For one that is signalled once."""
    while event_ticket(event) == 0:
        event_wait(event, 0, NO_DEADLINE)


cdef public void run_program(VM* vm, Program* program) noexcept nogil:
    cdef size_t stack_size = os_stack_size(flag(vm, "ThreadStackSize"))
    cdef pthread_t started
    program.vm = vm
    program.status = FAILURE
    boot_state(vm).halt = halt
    boot_state(vm).host = program
    take_signals_from_python()
    allow_all_files()
    if not start_subsystems(vm):
        return
    if not start_os_thread(&started, stack_size, main_thread, program):
        fputs("Error: the system refuses a thread for the main method\n", stderr)
        return
    await_signal(&program.attached)  # the dynamic linker's lock would hold up a new thread
    preload_libraries(vm)
    await_signal(&program.halted)
