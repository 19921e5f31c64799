"""The record of failed resolutions. A class's list only grows, so it is read without a lock."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.classes cimport keep_alive
from pyjvm.runtime.exceptions cimport is_pending, take_pending, throw_copy
from pyjvm.runtime.loading.state cimport Failure, linkage_of
from pyjvm.runtime.unwinding cimport has_thrown_to_unwind
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.memory cimport arena_allocate


cdef Failure* failure_under(Class* user, u64 key) noexcept nogil:
    cdef Failure* failure = <Failure*>load_pointer(&linkage_of(user).failures)
    while failure and failure.key != key:
        failure = failure.next
    return failure


cdef public bint repeat_failure(Thread* thread, Class* user, u64 key) noexcept nogil:
    cdef Failure* failure = failure_under(user, key)
    if failure:
        throw_copy(thread, failure.error)
    return failure != NULL


cdef public void record_failure(Thread* thread, Class* user, u64 key) noexcept nogil:
    if not is_pending(thread, "java/lang/LinkageError"):
        return
    cdef Object* error = take_pending(thread)
    if not keep_alive(thread, user, error):
        return
    thread.pending = error
    cdef Failure* failure = <Failure*>arena_allocate(&user.loader.arena, sizeof(Failure))
    failure.key = key
    failure.error = error
    lock_acquire(&user.loader.lock)
    if failure_under(user, key) == NULL:
        failure.next = linkage_of(user).failures
        store_pointer(&linkage_of(user).failures, failure)
    lock_release(&user.loader.lock)


cdef public void* settle_constant(
    Thread* thread, Class* user, u32 index, void* value
) noexcept nogil:
    cdef bint is_lasting = value == NULL and is_pending(thread, "java/lang/LinkageError")
    if value == NULL and not is_lasting:
        return NULL
    if is_lasting:
        record_failure(thread, user, index)
    lock_acquire(&user.loader.lock)
    if user.resolved[index] == NULL and failure_under(user, index) == NULL:
        store_pointer(&user.resolved[index], value)
    cdef void* settled = user.resolved[index]
    lock_release(&user.loader.lock)
    if settled and not has_thrown_to_unwind(thread):
        take_pending(thread)
    elif value:
        repeat_failure(thread, user, index)
    return NULL if thread.pending else settled
