"""Time limits, Java's output and the VM's counters."""

from cpython.object cimport PyObject
from libc.errno cimport EIO, errno
from libc.string cimport memset
from posix.unistd cimport write

from pyjvm.bridge.machine.crossing cimport (
    Crossing, Machine, call_python, enter_java, enter_python, finish_java, frame_top, leave_java,
    leave_python, start_java,
)
from pyjvm.runtime.collection cimport HeapUsage, heap_usage, total_allocated_bytes
from pyjvm.runtime.hosting cimport set_host_deadline
from pyjvm.runtime.java_threads cimport thread_counts
from pyjvm.runtime.model cimport VM, Class, Method, Thread
from pyjvm.runtime.threads cimport (
    enter_native, enter_vm, resume_the_world, stop_the_world, thread_current,
)
from pyjvm.runtime.unloading cimport defined_class_count, each_class, unloaded_class_count
from pyjvm.system.events cimport NANOS_PER_SECOND, NO_DEADLINE
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.types cimport i64, u64
from pyjvm.template.stitcher cimport stitched_entry
from pyjvm.tiering.state cimport C2_LEVEL, History, Unit, history_of, tiering_of

cdef struct Census:
    u64 loop, stubs, c1, c2  # methods, by the best code that they have
    u64 compiled, cached, osr, deoptimizations, queued


cdef class Limit:
    """What JVM.limit gives."""

    cdef Machine machine
    cdef double seconds
    cdef i64 outer_deadline

    def __init__(self, Machine machine, double seconds):
        if not seconds >= 0:
            raise ValueError(f"a time limit must be 0 seconds or more, not {seconds}")
        self.machine = machine
        self.seconds = seconds

    cdef i64 replace_deadline(self, i64 deadline, bint may_extend) except -1:
        cdef Crossing crossing
        enter_java(self.machine, &crossing, frame_top())
        cdef i64 previous = crossing.caller.host.deadline
        if may_extend or deadline < previous:
            set_host_deadline(crossing.thread, deadline)
        leave_java(&crossing)
        return previous

    def __enter__(self):
        cdef double deadline = monotonic_nanos() + self.seconds * NANOS_PER_SECOND
        self.outer_deadline = self.replace_deadline(
            <i64>deadline if deadline < <double>NO_DEADLINE else NO_DEADLINE, False)

    def __exit__(self, *exception):
        if self.machine.is_open:
            self.replace_deadline(self.outer_deadline, True)


cdef bint pass_on(Crossing* crossing, int stream, const char* data, size_t size) noexcept with gil:
    cdef PyObject* arguments[2]
    try:
        descriptor, written = <object>stream, data[:size]
        arguments[0], arguments[1] = <PyObject*>descriptor, <PyObject*>written
        call_python(crossing, (<Machine>crossing.machine).write, arguments, 2)
    except BaseException:
        return False
    return True


cdef ssize_t write_to_python(void* vm, int stream, const void* data, size_t size) noexcept nogil:
    cdef Thread* thread = thread_current(<VM*>vm)
    cdef Crossing crossing
    cdef bint is_written = False
    if thread == NULL:
        return write(stream, data, size)
    enter_vm(thread)
    if enter_python(thread, &crossing):
        is_written = pass_on(&crossing, stream, <const char*>data, size)
        leave_python(&crossing)
    enter_native(thread)
    (&errno)[0] = EIO
    return size if is_written else -1


def redirect_output(Machine machine, writer):
    """`writer` gets the descriptor and the bytes. To Java, what it raises is an I/O error."""
    machine.write = writer
    machine.ledger.writer = machine.vm
    machine.ledger.write = write_to_python


cdef void count_method(Method* method, Census* census) noexcept nogil:
    cdef History* history = history_of(method)
    cdef Unit* unit = history.units if history else NULL
    cdef u64 level = 0, units = 0
    while unit:
        census.deoptimizations += unit.deoptimizations
        census.osr += unit.variant.osr_step != 0
        units += 1
        level = level if unit.is_retired else max(level, unit.variant.level)
        unit = unit.next
    if history:
        census.compiled += history.compilations
        census.cached += units - min(units, history.compilations)
        census.queued += history.is_queued
    if level:
        (&census.c2 if level == C2_LEVEL else &census.c1)[0] += 1
    else:
        (&census.stubs if stitched_entry(method.code) else &census.loop)[0] += 1


cdef void count_class(Class* cls, void* census) noexcept nogil:
    cdef int i
    for i in range(cls.method_count):
        if cls.methods[i].code:
            count_method(&cls.methods[i], <Census*>census)


cdef dict describe(VM* vm, const Census* census, u64 allocated):
    cdef HeapUsage heap = heap_usage(vm)
    return {
        "heap": {
            "used": heap.used, "committed": heap.committed, "maximum": heap.maximum,
            "allocated": allocated,
        },
        "collections": {
            "young": heap.collections[0], "full": heap.collections[1],
            "seconds": <double>(heap.pause_nanos[0] + heap.pause_nanos[1]) / NANOS_PER_SECOND,
        },
        "classes": {
            "loaded": defined_class_count(vm) - unloaded_class_count(vm),
            "unloaded": unloaded_class_count(vm),
        },
        "threads": thread_counts(vm)[0],
        "tiers": {"loop": census.loop, "stubs": census.stubs, "c1": census.c1, "c2": census.c2},
        "compiler": {
            "compiled": census.compiled, "cached": census.cached, "osr": census.osr,
            "deoptimizations": census.deoptimizations, "queued": census.queued,
            "seconds": <double>tiering_of(vm).compile_time / NANOS_PER_SECOND,
        },
    }


def take_stats(Machine machine):
    cdef Crossing crossing
    cdef Census census
    cdef u64 allocated
    memset(&census, 0, sizeof(census))
    enter_java(machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        stop_the_world(crossing.thread)
        each_class(crossing.thread.vm, count_class, &census)
        allocated = total_allocated_bytes(crossing.thread.vm)
        resume_the_world(crossing.thread)
        finish_java(&crossing)
        return describe(crossing.thread.vm, &census, allocated)
    finally:
        leave_java(&crossing)
