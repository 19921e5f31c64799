"""The natives of identity hashes and cloning."""

from pyjvm.heap.layout cimport SHAPE_SOFT, Object, shape_of
from pyjvm.runtime.allocation cimport clone_object
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Thread, class_of, is_instance
from pyjvm.runtime.monitors cimport identity_hash
from pyjvm.system.types cimport i32


cdef public i32 Native_java_lang_Object_hashCode(Thread* thread, Object* self) noexcept nogil:
    return identity_hash(thread, self)


cdef public i32 Native_java_lang_System_identityHashCode(
    Thread* thread, Object* obj
) noexcept nogil:
    return JVM_IHashCode(thread, obj)


cdef public i32 JVM_IHashCode(Thread* thread, Object* obj) noexcept nogil:
    return identity_hash(thread, obj) if obj else 0


cdef public Object* Native_java_lang_Object_clone(Thread* thread, Object* self) noexcept nogil:
    if class_of(self).component or (
        is_instance(self, thread.vm.known.cloneable_class) and shape_of(self).kind < SHAPE_SOFT
    ):
        return clone_object(thread, self)
    throw_new(thread, "java/lang/CloneNotSupportedException", "%N", class_of(self).name)
    return NULL
