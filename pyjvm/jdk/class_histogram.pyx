"""A table of the heap's objects by class, in the format of HotSpot's."""

from libc.stdio cimport fflush, printf, stdout
from libc.stdlib cimport bsearch, free, qsort

from pyjvm.heap.layout cimport Object
from pyjvm.heap.space cimport object_size
from pyjvm.runtime.collection cimport each_object
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Class, class_of
from pyjvm.runtime.unloading cimport each_class
from pyjvm.system.containers cimport Vector, vector_append, vector_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u32, u64

cdef struct Row:
    Class* cls
    u64 instances
    u64 bytes

cdef struct Histogram:
    Row* rows
    u32 count
    Row total


cdef int by_class(const void* a, const void* b) noexcept nogil:
    return ((<Row*>a).cls > (<Row*>b).cls) - ((<Row*>a).cls < (<Row*>b).cls)


cdef int largest_first(const void* a, const void* b) noexcept nogil:
    return ((<Row*>a).bytes < (<Row*>b).bytes) - ((<Row*>a).bytes > (<Row*>b).bytes)


cdef void list_class(Class* cls, void* classes) noexcept nogil:
    vector_append(<Vector*>classes, cls)


cdef inline void add_to(Row* row, Object* obj) noexcept nogil:
    row.instances += 1
    row.bytes += object_size(obj)


cdef void count_object(Object* obj, void* context) noexcept nogil:
    cdef Histogram* histogram = <Histogram*>context
    cdef Row key = Row(class_of(obj), 0, 0)
    cdef Row* row = <Row*>bsearch(&key, histogram.rows, histogram.count, sizeof(Row), by_class)
    if row:
        add_to(row, obj)
        add_to(&histogram.total, obj)


cdef Histogram take_census(VM* vm) noexcept nogil:
    cdef Vector classes = Vector(NULL, 0, 0)
    each_class(vm, list_class, &classes)
    cdef Row* rows = <Row*>allocate(classes.count * sizeof(Row))
    cdef Histogram histogram = Histogram(rows, classes.count, Row(NULL, 0, 0))
    cdef u32 i
    for i in range(classes.count):
        rows[i].cls = <Class*>classes.items[i]
    vector_release(&classes)
    qsort(rows, histogram.count, sizeof(Row), by_class)
    each_object(vm, count_object, &histogram)
    qsort(rows, histogram.count, sizeof(Row), largest_first)
    return histogram


cdef public void print_class_histogram(VM* vm) noexcept nogil:
    cdef Histogram histogram = take_census(vm)
    cdef Row* row
    cdef char* name
    cdef u32 i
    printf(" num     #instances         #bytes  class name\n")
    printf("----------------------------------------------\n")
    for i in range(histogram.count):
        row = &histogram.rows[i]
        if row.instances:
            name = format_message(vm, "%N", row.cls.name)
            printf("%4u: %13lu %14lu  %s\n", i + 1, row.instances, row.bytes, name)
            free(name)
    printf("Total %13lu %14lu\n", histogram.total.instances, histogram.total.bytes)
    fflush(stdout)
    free(histogram.rows)
