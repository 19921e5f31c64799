"""Finds held locks. Locking records nothing but the owner, so this searches the heap and frames."""

from libc.string cimport memchr

from bytecodes cimport BC_MONITOREXIT

from pyjvm.classfile.format cimport (
    ACC_SYNCHRONIZED, MARK_HIDDEN, ClassFile, HandlerInfo, MethodInfo, file_at,
)
from pyjvm.heap.layout cimport WORD_STATE, WORD_UNLOCKED, Value, load_reference
from pyjvm.interpreter.entries cimport source_of
from pyjvm.runtime.classes cimport find_loaded_class
from pyjvm.runtime.collection cimport each_object
from pyjvm.runtime.frames cimport NATIVE_BCI, FrameCursor, frames_of, next_frame
from pyjvm.runtime.java_threads cimport (
    STATUS_PARKED, STATUS_TIMED_PARKED, ThreadFacts, thread_facts,
)
from pyjvm.runtime.members cimport get_reference, offset_of
from pyjvm.runtime.model cimport Class, Method, header_of, is_instance
from pyjvm.runtime.monitors cimport monitor_is_held, monitor_owner
from pyjvm.system.containers cimport vector_append, vector_contains
from pyjvm.system.types cimport u32

cdef enum:
    UNLOCK_PREFIX = 5  # the bytes of `astore; aload; monitorexit`, with which such a handler starts
    UNKNOWN_DEPTH = -1

cdef struct SynchronizerSearch:
    Class* cls
    u32 owner_offset
    Vector* found


cdef Class* synchronizer_class(VM* vm) noexcept nogil:
    return find_loaded_class(
        vm.boot_loader, "java/util/concurrent/locks/AbstractOwnableSynchronizer"
    )


cdef public Object* synchronizer_owner(VM* vm, Object* obj) noexcept nogil:
    cdef Class* cls = synchronizer_class(vm)
    if cls == NULL or not is_instance(obj, cls):
        return NULL
    return load_reference(obj, offset_of(cls, "exclusiveOwnerThread"))


cdef public Object* awaited_lock(Thread* platform) noexcept nogil:
    cdef ThreadFacts facts = thread_facts(platform)
    if facts.status == STATUS_PARKED or facts.status == STATUS_TIMED_PARKED:
        return get_reference(platform.carrier, "parkBlocker")
    return facts.monitor


cdef public Object* awaited_owner(Thread* platform) noexcept nogil:
    cdef Object* monitor = thread_facts(platform).monitor
    if monitor == NULL:
        return synchronizer_owner(platform.vm, awaited_lock(platform))
    cdef Thread* owner = monitor_owner(platform.vm, monitor)
    return owner.carrier if owner and owner != platform else NULL


cdef void note_locked(Object* obj, void* objects) noexcept nogil:
    if obj.word & WORD_STATE != WORD_UNLOCKED:
        vector_append(<Vector*>objects, obj)


cdef public void find_locked_objects(VM* vm, Vector* objects) noexcept nogil:
    each_object(vm, note_locked, objects)


cdef void note_synchronizer(Object* obj, void* context) noexcept nogil:
    cdef SynchronizerSearch* search = <SynchronizerSearch*>context
    if is_instance(obj, search.cls) and load_reference(obj, search.owner_offset):
        vector_append(search.found, obj)


cdef public void find_owned_synchronizers(VM* vm, Vector* objects) noexcept nogil:
    cdef SynchronizerSearch search = SynchronizerSearch(synchronizer_class(vm), 0, objects)
    if search.cls:
        search.owner_offset = offset_of(search.cls, "exclusiveOwnerThread")
        each_object(vm, note_synchronizer, &search)


cdef int locks_held_at(const Method* method, int bci) noexcept nogil:
    """Each synchronized statement has a handler for all exceptions, which unlocks."""
    cdef const ClassFile* file = method.owner.file
    cdef const MethodInfo* info = method.info
    cdef const HandlerInfo* handler
    cdef int i, count = method.access & ACC_SYNCHRONIZED != 0
    for i in range(info.handler_count):
        handler = <const HandlerInfo*>file_at(file, info.handlers) + i
        if handler.catch_type == 0 and handler.start <= bci < handler.end:
            count += NULL != memchr(
                file_at(file, info.code.offset + handler.target), BC_MONITOREXIT,
                min(<u32>UNLOCK_PREFIX, info.code.length - handler.target),
            )
    return count


cdef Value* slots_of(const FrameCursor* cursor) noexcept nogil:
    """Of the current frame, which the cursor has left for its caller. NULL if it has none."""
    if cursor.native_frame or cursor.bci == NATIVE_BCI:
        return NULL
    return <Value*>(<char*>cursor.fp + cursor.pc.a) if cursor.pc else cursor.fp


cdef void add_held(Vector* held, Object* obj, long depth) noexcept nogil:
    vector_append(held, obj)
    vector_append(held, <void*>depth)


cdef void list_frame_monitors(
    Thread* platform, const FrameCursor* cursor, long depth, const Vector* locked, Vector* held
) noexcept nogil:
    """Locked objects are kept in the last slots before the temporaries."""
    cdef Value* slots = slots_of(cursor)
    if slots == NULL:
        return
    cdef int count = locks_held_at(cursor.method, cursor.bci)
    cdef u32 slot = source_of(header_of(slots).code).exception_slot
    while count and slot:
        slot -= 1
        if vector_contains(locked, slots[slot].p) and monitor_is_held(platform, slots[slot].p):
            add_held(held, slots[slot].p, depth)
            count -= 1


cdef public void list_held_monitors(
    Thread* platform, const Vector* locked, Vector* held
) noexcept nogil:
    cdef FrameCursor cursor = frames_of(platform)
    cdef Object* obj
    cdef long depth = 0
    cdef u32 i
    while next_frame(&cursor):
        if not cursor.method.marks & MARK_HIDDEN:
            list_frame_monitors(platform, &cursor, depth, locked, held)
            depth += 1
    for i in range(locked.count):
        obj = <Object*>locked.items[i]
        if monitor_is_held(platform, obj) and not vector_contains(held, obj):
            add_held(held, obj, UNKNOWN_DEPTH)
