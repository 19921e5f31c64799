"""Takes a class of java.base, which has no mirror yet, from one VM to another."""

from pyjvm.runtime.model cimport VM, Class, Thread

# Copies its ClassFile to `place`, which must outlast it, and makes it use that copy.
cdef extern void move_class_file(Class* cls, char* place) noexcept nogil
# Clears each address in its Class, Fields and Methods that leads out of the boot classes.
cdef extern void untie_class(Class* cls) noexcept nogil
# Sets them. Object, and the component of an array class, must have been tied.
cdef extern void tie_class(VM* vm, Class* cls) noexcept nogil
# Ties it, and makes it known to the boot loader.
cdef extern void adopt_class(Thread* thread, Class* cls) noexcept nogil
