"""A thread dump in HotSpot's format. It is made with the world stopped, and allocates no object."""

from libc.stdio cimport fflush, fputs, printf, stdout
from libc.stdlib cimport free
from libc.time cimport localtime, strftime, time, time_t

from pyjvm.classfile.format cimport ACC_NATIVE, MARK_HIDDEN, text_at
from pyjvm.classfile.parser cimport line_number
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.java_threads cimport (
    STATUS_BLOCKED, STATUS_PARKED, STATUS_SLEEPING, STATUS_TIMED_PARKED, STATUS_TIMED_WAITING,
    STATUS_WAITING, ThreadFacts, ThreadStatus, thread_facts,
)
from pyjvm.runtime.members cimport field_named, get_reference
from pyjvm.runtime.messages cimport format_arguments
from pyjvm.runtime.model cimport VM, Class, Method, class_of
from pyjvm.runtime.modules cimport Module, module_of
from pyjvm.runtime.monitors cimport monitor_owner
from pyjvm.runtime.strings cimport string_text
from pyjvm.runtime.threads cimport mounted_on, platform_threads, resume_the_world, stop_the_world
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, i64, u8, u32
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef struct StatusWords:
    const char* activity
    const char* state


cdef void say(VM* vm, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    cdef char* text = format_arguments(vm, format, arguments)
    va_end(arguments)
    fputs(text, stdout)
    free(text)


cdef StatusWords words_for(ThreadStatus status) noexcept nogil:
    if status == STATUS_BLOCKED:
        return StatusWords("waiting for monitor entry", "BLOCKED (on object monitor)")
    if status == STATUS_WAITING:
        return StatusWords("in Object.wait()", "WAITING (on object monitor)")
    if status == STATUS_TIMED_WAITING:
        return StatusWords("in Object.wait()", "TIMED_WAITING (on object monitor)")
    if status == STATUS_SLEEPING:
        return StatusWords("waiting on condition", "TIMED_WAITING (sleeping)")
    if status == STATUS_PARKED:
        return StatusWords("waiting on condition", "WAITING (parking)")
    if status == STATUS_TIMED_PARKED:
        return StatusWords("waiting on condition", "TIMED_WAITING (parking)")
    return StatusWords("runnable", "RUNNABLE")


cdef void print_name(Thread* platform) noexcept nogil:
    cdef Object* name = get_reference(platform.carrier, "name")
    cdef char* text = string_text(platform.vm, name)
    printf('"%s"', text)
    free(text)


cdef void print_frame(VM* vm, Method* method, int bci) noexcept nogil:
    cdef Class* cls = method.owner
    cdef Module* module = module_of(cls)
    say(vm, "\tat %N.%s(", cls.name, method.name)
    if module.name and module.version:
        printf("%s@%s/", module.name, module.version)
    elif module.name:
        printf("%s/", module.name)
    if method.access & ACC_NATIVE:
        printf("Native Method)\n")
        return
    cdef int line = line_number(cls.file, method.info, bci)
    if cls.file.source_file == 0:
        printf("Unknown Source)\n")
    elif line < 0:
        printf("%s)\n", text_at(cls.file, cls.file.source_file))
    else:
        printf("%s:%d)\n", text_at(cls.file, cls.file.source_file), line)


cdef void print_blocker(Thread* platform) noexcept nogil:
    cdef ThreadFacts facts = thread_facts(platform)
    cdef Object* blocker = facts.monitor
    cdef const char* verb = "waiting to lock" if facts.status == STATUS_BLOCKED else "waiting on"
    if facts.status == STATUS_PARKED or facts.status == STATUS_TIMED_PARKED:
        blocker = get_reference(platform.carrier, "parkBlocker")
        verb = "parking to wait for "
    if blocker:
        say(platform.vm, "\t- %s <0x%016zx> (a %N)\n", verb, blocker, class_of(blocker).name)


cdef void print_stack(Thread* target, Thread* platform) noexcept nogil:
    """With a platform thread, also what that is waiting for."""
    cdef FrameCursor cursor = frames_of(target)
    while next_frame(&cursor):
        if not cursor.method.marks & MARK_HIDDEN:
            print_frame(target.vm, cursor.method, cursor.bci)
            if platform:
                print_blocker(platform)
                platform = NULL


cdef void print_thread(Thread* platform) noexcept nogil:
    cdef Object* holder = get_reference(platform.carrier, "holder")
    cdef ThreadFacts facts = thread_facts(platform)
    cdef StatusWords words = words_for(facts.status)
    cdef Thread* mounted = mounted_on(platform)
    print_name(platform)
    printf(" #%ld ", (<i64*>field_named(platform.carrier, "tid"))[0])
    if (<u8*>field_named(holder, "daemon"))[0]:
        printf("daemon ")
    printf(
        "prio=%d cpu=%.2fms %s\n   java.lang.Thread.State: %s\n",
        (<i32*>field_named(holder, "priority"))[0], facts.cpu_nanos / 1e6, words.activity,
        words.state)
    print_stack(platform, platform if mounted == platform else NULL)
    if mounted != platform:
        printf("   Mounted virtual thread #%ld\n", (<i64*>field_named(mounted.object, "tid"))[0])
        print_stack(mounted, platform)
    printf("\n")


cdef bint is_started(Thread* platform) noexcept nogil:
    """Its java.lang.Thread exists and has been constructed."""
    return platform.carrier != NULL and get_reference(platform.carrier, "name") != NULL


cdef Thread* awaited_owner(Thread* platform) noexcept nogil:
    """The platform thread that holds the monitor which this one is trying to enter."""
    cdef ThreadFacts facts = thread_facts(platform)
    if facts.status != STATUS_BLOCKED or facts.monitor == NULL:
        return NULL
    cdef Thread* owner = monitor_owner(platform.vm, facts.monitor)
    return owner if owner != platform else NULL


cdef bint leads_deadlock(Thread* first, u32 thread_count) noexcept nogil:
    """Whether the thread is in a cycle, and has the lowest address in it."""
    cdef Thread* next = first
    cdef u32 _
    for _ in range(thread_count):
        next = awaited_owner(next)
        if next == NULL or next <= first:
            return next == first
    return False


cdef void print_deadlock(Thread* first) noexcept nogil:
    cdef Thread* waiter = first
    cdef Object* monitor
    printf("Found one Java-level deadlock:\n=============================\n")
    while True:
        monitor = thread_facts(waiter).monitor
        print_name(waiter)
        say(
            first.vm, ":\n  waiting to lock monitor (object 0x%016zx, a %N),\n  which is held by ",
            monitor, class_of(monitor).name)
        waiter = awaited_owner(waiter)
        print_name(waiter)
        printf("\n\n")
        if waiter == first:
            return


cdef public void print_thread_dump(Thread* thread) noexcept nogil:
    cdef char date[32]
    cdef time_t now = time(NULL)
    strftime(date, sizeof(date), "%F %T", localtime(&now))
    stop_the_world(thread)
    cdef const Vector* threads = platform_threads(thread.vm)
    cdef u32 i
    printf("%s\nFull thread dump pyjvm:\n\n", date)
    for i in range(threads.count):
        if is_started(<Thread*>threads.items[i]):
            print_thread(<Thread*>threads.items[i])
    for i in range(threads.count):
        if is_started(<Thread*>threads.items[i]):
            if leads_deadlock(<Thread*>threads.items[i], threads.count):
                print_deadlock(<Thread*>threads.items[i])
    fflush(stdout)
    resume_the_world(thread)
