"""Each record is a line of JSON: a list that starts with its kind.

A method is written as a list of its address and its names, and after that as its address alone,
for as long as it stays in a small table. Its counters are written when it leaves the table.
"""

from libc.errno cimport errno
from libc.stdio cimport FILE, fflush, fopen, fprintf, fputc, fputs, stderr
from libc.string cimport strerror, strlen

from pyjvm.runtime.model cimport Code
from pyjvm.runtime.unloading cimport add_unload_hook, is_unloading
from pyjvm.system.atomics cimport store_pointer
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i64, u8, u32
from pyjvm.system.varargs cimport va_end, va_list, va_long, va_pointer, va_start
from pyjvm.tiering.state cimport tiering_of

cdef enum:
    NAMED_METHODS = 16381  # a prime

cdef struct Journal:
    FILE* file
    Lock lock
    Vector displaced  # from `named`, by the record being written
    const Method* named[NAMED_METHODS]


cdef inline Journal* journal_of(VM* vm) noexcept nogil:
    return <Journal*>tiering_of(vm).journal


cdef void write_bytes(FILE* file, const void* data, size_t size) noexcept nogil:
    """As a string with a character for each byte."""
    cdef u8 byte
    cdef size_t i
    fputs(',"', file)
    for i in range(size):
        byte = (<const u8*>data)[i]
        if c' ' <= byte <= c'~' and byte != c'"' and byte != c'\\':
            fputc(byte, file)
        else:
            fprintf(file, "\\u%04x", byte)
    fputc(c'"', file)


cdef void write_text(FILE* file, const char* text) noexcept nogil:
    write_bytes(file, text, strlen(text) if text else 0)


cdef void write_method(Journal* journal, const Method* method) noexcept nogil:
    cdef const Method** entry = &journal.named[<size_t>method % <size_t>NAMED_METHODS]
    if method == NULL or entry[0] == method:
        fprintf(journal.file, ",%zu", <size_t>method)
        return
    if entry[0]:
        vector_append(&journal.displaced, entry[0])
    entry[0] = method
    fprintf(journal.file, ",[%zu", <size_t>method)
    write_text(journal.file, method.owner.name)
    write_text(journal.file, method.name)
    write_text(journal.file, method.descriptor)
    fprintf(journal.file, ",%u]", method.info.code.length)


cdef void write_counters(Journal* journal, const Method* method) noexcept nogil:
    cdef const Code* code = method.code
    if code:
        fprintf(
            journal.file, '["counters",%zu,%lu,%lu]\n', <size_t>method, <size_t>code.invocations,
            <size_t>code.back_edges,
        )


cdef public void begin_record(VM* vm, const char* kind) noexcept nogil:
    lock_acquire(&journal_of(vm).lock)
    fprintf(journal_of(vm).file, '["%s"', kind)


cdef public void add_fields(VM* vm, const char* letters, ...) noexcept nogil:
    cdef Journal* journal = journal_of(vm)
    cdef va_list fields
    cdef const void* data
    va_start(fields, letters)
    while letters[0]:
        if letters[0] == c'n':
            fprintf(journal.file, ",%ld", <i64>va_long(fields))
        elif letters[0] == c't':
            fprintf(journal.file, ",%ld", <i64>(va_long(fields) - tiering_of(vm).started))
        elif letters[0] == c's':
            write_text(journal.file, <const char*>va_pointer(fields))
        elif letters[0] == c'm':
            write_method(journal, <const Method*>va_pointer(fields))
        else:
            data = va_pointer(fields)
            write_bytes(journal.file, data, va_long(fields))
        letters += 1
    va_end(fields)


cdef public void end_record(VM* vm) noexcept nogil:
    cdef Journal* journal = journal_of(vm)
    cdef u32 i
    fputs("]\n", journal.file)
    for i in range(journal.displaced.count):
        write_counters(journal, <const Method*>journal.displaced.items[i])
    journal.displaced.count = 0
    lock_release(&journal.lock)


cdef void forget_methods(Journal* journal, bint only_unloading) noexcept nogil:
    cdef int i
    for i in range(<int>NAMED_METHODS):
        if journal.named[i] and (not only_unloading or is_unloading(journal.named[i].owner)):
            write_counters(journal, journal.named[i])
            journal.named[i] = NULL


cdef void forget_unloaded_methods(VM* vm) noexcept nogil:
    forget_methods(journal_of(vm), True)


cdef public bint open_journal(VM* vm, const char* path) noexcept nogil:
    cdef FILE* file = fopen(path, "wxe")
    if file == NULL:
        fprintf(stderr, "pyjvm warning: cannot write the journal %s: %s\n", path, strerror(errno))
        return False
    cdef Journal* journal = <Journal*>allocate(sizeof(Journal))
    journal.file = file
    store_pointer(&tiering_of(vm).journal, journal)
    add_unload_hook(vm, forget_unloaded_methods)
    return True


cdef public void complete_journal(VM* vm) noexcept nogil:
    forget_methods(journal_of(vm), False)
    fflush(journal_of(vm).file)
