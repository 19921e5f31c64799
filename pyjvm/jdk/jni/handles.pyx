"""Local, global and weak references. Lists and cells change only in the VM state."""

from pyjvm.jdk.jni.environment cimport JNI_ERR, JNI_OK, JavaVM, native_state
from pyjvm.runtime.collection cimport add_roots, add_weak_table
from pyjvm.runtime.model cimport Tracer
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport i32, u32, u64

cdef extern from "native_calls.h":
    enum: HANDLE_WEAK, HANDLE_GLOBAL, HANDLE_TAGS

cdef enum:
    MAXIMUM_CAPACITY = 65536  # HotSpot's limit on what may be asked for in advance

cdef enum:  # jobjectRefType
    INVALID_REFERENCE
    LOCAL_REFERENCE
    GLOBAL_REFERENCE
    WEAK_REFERENCE

cdef struct Cell:
    Object* object  # NULL once it is deleted or cleared
    Cell* next_free
    bint is_used

cdef struct Cells:
    Lock lock
    Vector all
    Cell* first_free

cdef struct Handles:
    Cells strong
    Cells weak


cdef inline Handles* handles_of(VM* vm) noexcept nogil:
    return <Handles*>(<JavaVM*>vm.jni).handles


cdef void trace_globals(Tracer* tracer) noexcept nogil:
    cdef Vector* cells = &handles_of(tracer.vm).strong.all
    cdef u32 i
    for i in range(cells.count):
        tracer.visit(tracer, (<Cell*>cells.items[i]).object)


cdef void clear_weak(Tracer* tracer) noexcept nogil:
    cdef Vector* cells = &handles_of(tracer.vm).weak.all
    cdef Cell* cell
    cdef u32 i
    for i in range(cells.count):
        cell = <Cell*>cells.items[i]
        if cell.object and not tracer.is_alive(tracer, cell.object):
            cell.object = NULL


cdef public void handles_start(VM* vm) noexcept nogil:
    (<JavaVM*>vm.jni).handles = allocate(sizeof(Handles))
    add_roots(vm, trace_globals)
    add_weak_table(vm, clear_weak)


cdef inline int tag_of(const void* handle) noexcept nogil:
    return <u64>handle & HANDLE_TAGS


cdef inline Cell* cell_of(const void* handle) noexcept nogil:
    return <Cell*>(<char*>handle - tag_of(handle))


cdef void* new_cell(Cells* cells, Object* obj, int tag) noexcept nogil:
    if obj == NULL:
        return NULL
    lock_acquire(&cells.lock)
    cdef Cell* cell = cells.first_free
    if cell:
        cells.first_free = cell.next_free
    else:
        cell = <Cell*>allocate(sizeof(Cell))
        vector_append(&cells.all, cell)
    cell.object = obj
    cell.is_used = True
    lock_release(&cells.lock)
    return <char*>cell + tag


cdef void delete_cell(Cells* cells, void* handle, int tag) noexcept nogil:
    cdef Cell* cell = cell_of(handle)
    lock_acquire(&cells.lock)
    if tag_of(handle) == tag and cell.is_used:
        cell.object = NULL
        cell.is_used = False
        cell.next_free = cells.first_free
        cells.first_free = cell
    lock_release(&cells.lock)


cdef public void* Jni_NewGlobalRef(Thread* thread, Object* obj) noexcept nogil:
    return new_cell(&handles_of(thread.vm).strong, obj, HANDLE_GLOBAL)


cdef public void Jni_DeleteGlobalRef(Thread* thread, void* handle) noexcept nogil:
    delete_cell(&handles_of(thread.vm).strong, handle, HANDLE_GLOBAL)


cdef public void* Jni_NewWeakGlobalRef(Thread* thread, Object* obj) noexcept nogil:
    return new_cell(&handles_of(thread.vm).weak, obj, HANDLE_WEAK)


cdef public void Jni_DeleteWeakGlobalRef(Thread* thread, void* handle) noexcept nogil:
    delete_cell(&handles_of(thread.vm).weak, handle, HANDLE_WEAK)


cdef public Object* Jni_NewLocalRef(Thread* thread, Object* obj) noexcept nogil:
    return obj


cdef public void Jni_DeleteLocalRef(Thread* thread, void* handle) noexcept nogil:
    """An argument, or a reference of an outer frame, is not found and stays."""
    cdef Vector* references = &thread.local_references
    cdef u32 i = references.count
    while i > native_state(thread).frame:
        i -= 1
        if references.items[i] == handle:
            references.count -= 1
            references.items[i] = references.items[references.count]
            return


cdef public i32 Jni_EnsureLocalCapacity(Thread* native, i32 capacity) noexcept nogil:
    return JNI_OK if 0 <= capacity <= MAXIMUM_CAPACITY else JNI_ERR


cdef public i32 Jni_PushLocalFrame(Thread* thread, i32 capacity) noexcept nogil:
    """Below the frame it leaves a mark: where the outer one starts, as no address can be."""
    if Jni_EnsureLocalCapacity(thread, capacity) != JNI_OK:
        return JNI_ERR
    vector_append(&thread.local_references, <void*>(<u64>native_state(thread).frame << 1 | 1))
    native_state(thread).frame = thread.local_references.count
    return JNI_OK


cdef public Object* Jni_PopLocalFrame(Thread* thread, Object* result) noexcept nogil:
    cdef u64 start = native_state(thread).frame
    cdef u64 mark = <u64>thread.local_references.items[start - 1] if start else 0
    if mark & 1:
        thread.local_references.count = start - 1
        native_state(thread).frame = mark >> 1
    return result


cdef public bint Jni_IsSameObject(Thread* native, Object* first, Object* second) noexcept nogil:
    return first == second


cdef public i32 Jni_GetObjectRefType(Thread* native, void* handle) noexcept nogil:
    if tag_of(handle) == 0:
        return LOCAL_REFERENCE if handle else INVALID_REFERENCE
    if not cell_of(handle).is_used:
        return INVALID_REFERENCE
    return WEAK_REFERENCE if tag_of(handle) == HANDLE_WEAK else GLOBAL_REFERENCE
