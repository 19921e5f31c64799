"""JNI's functions for classes and objects."""

from libc.string cimport memset, strcmp

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.reflection.objects cimport allocate_instance, mirror_or_null
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport (
    Definition, define_class, find_boot_class, load_class, loader_of,
)
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport (
    Class, Loader, Thread, class_of, is_instance, is_subtype, mirrored_class,
)
from pyjvm.system.types cimport i32, u8

cdef extern from "runtime.h" nogil:
    Object* superclass_mirror(const Object* mirror)


cdef public Object* Jni_DefineClass(
    Thread* thread, const char* name, Object* loader, const u8* data, i32 size
) noexcept nogil:
    cdef Definition definition
    memset(&definition, 0, sizeof(definition))
    definition.name, definition.data, definition.size = name, data, max(size, 0)
    return mirror_or_null(define_class(thread, loader_of(thread, loader), &definition))


cdef Loader* loader_in_context(Thread* thread) noexcept nogil:
    """That of the native method, of the library being loaded, or else the system's."""
    cdef FrameCursor frames = frames_of(thread)
    cdef const char* libraries = "jdk/internal/loader/NativeLibraries"
    cdef Object* found
    if not next_frame(&frames):
        found = call_static(
            thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"
        ).p
        return NULL if thread.pending else loader_of(thread, found)
    cdef Class* cls = frames.method.owner
    if cls.loader == thread.vm.boot_loader and strcmp(cls.name, libraries) == 0:
        found = call_static(thread, libraries, "getFromClass", "()Ljava/lang/Class;").p
        if thread.pending:
            return NULL
        cls = mirrored_class(found) if found else cls
    return cls.loader.names


cdef public Object* Jni_FindClass(Thread* thread, const char* name) noexcept nogil:
    if name == NULL:
        throw_new(thread, "java/lang/NoClassDefFoundError", "No class name given")
        return NULL
    cdef Loader* loader = loader_in_context(thread)
    cdef Class* cls = load_class(thread, loader, name) if loader else NULL
    return cls.shape.mirror if cls and initialize_class(thread, cls) else NULL


cdef public Object* Jni_GetSuperclass(Thread* thread, Object* mirror) noexcept nogil:
    return superclass_mirror(mirror)


cdef public bint Jni_IsAssignableFrom(Thread* native, Object* sub, Object* sup) noexcept nogil:
    return is_subtype(mirrored_class(sub), mirrored_class(sup))


cdef public Object* Jni_GetModule(Thread* thread, Object* mirror) noexcept nogil:
    if mirror == NULL:
        throw_new(thread, "java/lang/NullPointerException", "class is null")
    elif class_of(mirror) != thread.vm.known.class_class:
        throw_new(thread, "java/lang/IllegalArgumentException", "Invalid class")
    return NULL if thread.pending else get_reference(mirror, "module")


cdef public Object* Jni_AllocObject(Thread* thread, Object* mirror) noexcept nogil:
    return allocate_instance(thread, mirrored_class(mirror))


cdef public Object* Jni_GetObjectClass(Thread* thread, Object* obj) noexcept nogil:
    return class_of(obj).shape.mirror


cdef public bint Jni_IsInstanceOf(Thread* native, Object* obj, Object* mirror) noexcept nogil:
    return obj == NULL or is_instance(obj, mirrored_class(mirror))


cdef public bint Jni_IsVirtualThread(Thread* thread, Object* obj) noexcept nogil:
    cdef Class* cls = find_boot_class(thread, "java/lang/BaseVirtualThread")
    return cls != NULL and is_instance(obj, cls)
