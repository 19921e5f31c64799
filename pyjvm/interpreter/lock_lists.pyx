"""The monitors that a frame has entered. While it runs, they are the newest of its thread's local
references, each followed by the frame's address.
"""

from libc.string cimport memmove

from operation_table cimport OP_monitorenter

from pyjvm.heap.layout cimport Object, Value
from pyjvm.interpreter.register_code cimport Step
from pyjvm.interpreter.structured_locking cimport BEFORE_RETURN, LISTED
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit, monitor_is_held
from pyjvm.runtime.unwinding cimport is_unwinding_requested
from pyjvm.system.containers cimport vector_append
from pyjvm.system.types cimport u32

cdef struct Entry:
    Object* object
    Value* fp

cdef enum:
    ENTRY_WORDS = 2


cdef inline Entry* entry_at(Thread* thread, Value* fp, u32 age) noexcept nogil:
    """0 is the frame's newest. NULL past its oldest."""
    cdef u32 distance = (age + 1) * ENTRY_WORDS
    if thread.local_references.count < distance:
        return NULL
    cdef Entry* entry = <Entry*>(
        thread.local_references.items + thread.local_references.count - distance)
    return entry if entry.fp == fp else NULL


cdef void refuse(Thread* thread) noexcept nogil:
    if not is_unwinding_requested(thread):
        throw_new(thread, "java/lang/IllegalMonitorStateException", NULL)


cdef void enter_listed(Thread* thread, Value* fp, Object* obj) noexcept nogil:
    monitor_enter(thread, obj)
    if not thread.pending:
        vector_append(&thread.local_references, obj)
        vector_append(&thread.local_references, fp)


cdef void exit_listed(Thread* thread, Value* fp, Object* obj) noexcept nogil:
    cdef u32 age = 0
    cdef Entry* entry
    while (entry := entry_at(thread, fp, age)) != NULL:
        if entry.object == obj:
            memmove(entry, entry + 1, age * sizeof(Entry))
            thread.local_references.count -= ENTRY_WORDS
            monitor_exit(thread, obj)
            return
        age += 1
    refuse(thread)


cdef void exit_all(Thread* thread, Value* fp) noexcept nogil:
    cdef Entry* entry
    while (entry := entry_at(thread, fp, 0)) != NULL:
        thread.local_references.count -= ENTRY_WORDS
        if monitor_is_held(thread, entry.object):
            monitor_exit(thread, entry.object)


cdef bint holds_only(Thread* thread, Value* fp, Object* own) noexcept nogil:
    cdef Entry* entry = entry_at(thread, fp, 0)
    if entry == NULL:
        return own == NULL
    return entry.object == own and entry_at(thread, fp, 1) == NULL


cdef public void do_lock_duty(
    Thread* thread, Value* fp, const Step* step, Object* obj
) noexcept nogil:
    """A return that fails keeps its monitors, since a handler of the method may yet exit them."""
    if step.k != LISTED:
        if not holds_only(thread, fp, obj):
            refuse(thread)
        if step.k != BEFORE_RETURN or not thread.pending:
            exit_all(thread, fp)
    elif obj == NULL:
        throw_new(thread, "java/lang/NullPointerException", NULL)
    elif step.op == OP_monitorenter:
        enter_listed(thread, fp, obj)
    else:
        exit_listed(thread, fp, obj)
