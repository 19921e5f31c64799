"""Loaders' tables of classes, and the constraints on them (JVMS 5.3.4)."""

from pyjvm.runtime.model cimport VM, Class, Loader, Thread

# These two enter the class under its name, or give false with LinkageError pending.
cdef extern bint record_definition(Thread* thread, Class* cls) noexcept nogil
cdef extern bint record_initiation(Thread* thread, Loader* loader, Class* cls) noexcept nogil
# Requires that the loaders of two classes agree on each class in a field or method descriptor.
# Gives NULL, or the name on which they cannot, which the caller frees. Throws nothing.
cdef extern char* constrain_descriptor(
    VM* vm, const char* descriptor, Class* first, Class* second
) noexcept nogil
# False if no loaders can disagree on the descriptor.
cdef extern bint is_constrainable(const char* descriptor) noexcept nogil
# Forgets the loaders and classes that are being unloaded.
cdef extern void purge_constraints(VM* vm) noexcept nogil
