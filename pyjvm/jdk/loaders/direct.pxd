"""Loads the classes of the platform and the application class loader without their Java code."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport Class, Thread

# For findLoadedClass0 to call when it has found nothing. If it is a built-in loader's loadClass
# that asks, holding the lock for the name, this defines the class that it would go on to define.
# NULL with nothing pending leaves the work to that Java code.
cdef extern Class* load_directly(Thread* thread, Object* class_loader, Object* name) noexcept nogil
