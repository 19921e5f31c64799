"""Defines classes for the JDK's class loaders, without most of their Java code."""

from pyjvm.heap.layout cimport Object, Value
from pyjvm.runtime.model cimport Class, Method, Thread
from pyjvm.system.types cimport u64

# For findLoadedClass0 to call when it has found nothing. If it is a built-in loader's loadClass
# that asks, holding the lock for the name, this defines the class that it would go on to define.
# NULL with nothing pending leaves the work to that Java code.
cdef extern Class* load_directly(Thread* thread, Object* class_loader, Object* name) noexcept nogil
# The detour for URLClassLoader.defineClass(String, Resource).
cdef extern u64 define_resource(Thread* thread, Value* arguments, Method* detour) noexcept nogil


cdef inline void forget_exception(Thread* thread) noexcept nogil:
    """For what a shortcut threw: the JDK's own way knows what to make of the cause."""
    if not thread.unwinding:
        thread.pending = NULL
