"""A thread dump in HotSpot's format. It is made with the world stopped, and allocates no object."""

from libc.stdio cimport fflush, fputs, printf, stdout
from libc.stdlib cimport free
from libc.time cimport localtime, strftime, time, time_t

from pyjvm.classfile.format cimport ACC_NATIVE, MARK_HIDDEN, text_at
from pyjvm.classfile.parser cimport line_number
from pyjvm.heap.layout cimport Object
from pyjvm.jdk.management.locks cimport (
    awaited_lock, awaited_owner, find_locked_objects, list_held_monitors,
)
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.java_threads cimport (
    STATUS_BLOCKED, STATUS_PARKED, STATUS_SLEEPING, STATUS_TIMED_PARKED, STATUS_TIMED_WAITING,
    STATUS_WAITING, ThreadFacts, ThreadStatus, thread_facts, thread_of,
)
from pyjvm.runtime.members cimport field_named, get_reference
from pyjvm.runtime.messages cimport format_arguments
from pyjvm.runtime.model cimport VM, Class, Method, class_of
from pyjvm.runtime.modules cimport Module, module_of
from pyjvm.runtime.strings cimport string_text
from pyjvm.runtime.threads cimport mounted_on, platform_threads, resume_the_world, stop_the_world
from pyjvm.system.containers cimport Vector, vector_release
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


cdef void print_lock(VM* vm, const char* verb, Object* lock) noexcept nogil:
    if lock:
        say(vm, "\t- %s <0x%016zx> (a %N)\n", verb, lock, class_of(lock).name)


cdef void print_blocker(Thread* platform) noexcept nogil:
    cdef ThreadFacts facts = thread_facts(platform)
    cdef const char* verb = "waiting on" if facts.monitor else "parking to wait for "
    if facts.status == STATUS_BLOCKED:
        verb = "waiting to lock"
    print_lock(platform.vm, verb, awaited_lock(platform))


cdef void print_held(VM* vm, const Vector* held, long depth) noexcept nogil:
    cdef u32 i
    for i in range(0, held.count, 2):
        if <long>held.items[i + 1] == depth:
            print_lock(vm, "locked", <Object*>held.items[i])


cdef void print_stack(Thread* target, Thread* waiter, const Vector* held) noexcept nogil:
    """The first frame is followed by what `waiter`, if there is one, is waiting for."""
    cdef FrameCursor cursor = frames_of(target)
    cdef long depth = 0
    while next_frame(&cursor):
        if not cursor.method.marks & MARK_HIDDEN:
            print_frame(target.vm, cursor.method, cursor.bci)
            if waiter and depth == 0:
                print_blocker(waiter)
            print_held(target.vm, held, depth)
            depth += 1
    print_held(target.vm, held, -1)


cdef void print_thread(Thread* platform, const Vector* locked) noexcept nogil:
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
    cdef Vector held = Vector(NULL, 0, 0)
    list_held_monitors(platform, locked, &held)
    print_stack(platform, platform if mounted == platform else NULL, &held)
    vector_release(&held)
    if mounted != platform:
        printf("   Mounted virtual thread #%ld\n", (<i64*>field_named(mounted.object, "tid"))[0])
        print_stack(mounted, platform, &held)
    printf("\n")


cdef bint is_started(Thread* platform) noexcept nogil:
    """Its java.lang.Thread exists and has been constructed."""
    return platform.carrier != NULL and get_reference(platform.carrier, "name") != NULL


cdef Thread* blocking_thread(Thread* platform) noexcept nogil:
    """The platform thread that holds the lock which this one is trying to take."""
    cdef ThreadFacts facts = thread_facts(platform)
    if facts.monitor and facts.status != STATUS_BLOCKED:
        return NULL
    cdef Object* owner = awaited_owner(platform)
    return thread_of(platform.vm, owner) if owner and get_reference(owner, "holder") else NULL


cdef bint leads_deadlock(Thread* first, u32 thread_count) noexcept nogil:
    """Whether the thread is in a cycle, and has the lowest address in it."""
    cdef Thread* next = first
    cdef u32 _
    for _ in range(thread_count):
        next = blocking_thread(next)
        if next == NULL or next <= first:
            return next == first
    return False


cdef void print_deadlock(Thread* first) noexcept nogil:
    cdef Thread* waiter = first
    cdef Object* lock
    printf("Found one Java-level deadlock:\n=============================\n")
    while True:
        lock = awaited_lock(waiter)
        print_name(waiter)
        say(
            first.vm, ":\n  waiting to lock <0x%016zx> (a %N),\n  which is held by ",
            lock, class_of(lock).name)
        waiter = blocking_thread(waiter)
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
    cdef Vector locked = Vector(NULL, 0, 0)
    cdef u32 i
    find_locked_objects(thread.vm, &locked)
    printf("%s\nFull thread dump pyjvm:\n\n", date)
    for i in range(threads.count):
        if is_started(<Thread*>threads.items[i]):
            print_thread(<Thread*>threads.items[i], &locked)
    for i in range(threads.count):
        if is_started(<Thread*>threads.items[i]):
            if leads_deadlock(<Thread*>threads.items[i], threads.count):
                print_deadlock(<Thread*>threads.items[i])
    vector_release(&locked)
    fflush(stdout)
    resume_the_world(thread)
