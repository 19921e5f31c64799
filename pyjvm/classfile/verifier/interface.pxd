"""Verifies a class file against its stack maps.

All that the result depends on, besides the file, is asked through a Hierarchy. A question is asked
only where HotSpot would load the same classes, since programs rely on absent classes going unseen.
"""

from pyjvm.classfile.format cimport ClassFile, MethodInfo
from pyjvm.system.buffer cimport Buffer

cdef public enum Answer:
    ANSWER_FAILED  # a class could not be loaded
    ANSWER_NO
    ANSWER_YES
    ANSWER_INTERFACE
    ANSWER_UNRELATED

cdef struct Hierarchy:
    const char* own_name  # what the class calls itself: not the file's name, if it is hidden
    # ANSWER_INTERFACE, without looking at `source`, if `target` is an interface. Otherwise, whether
    # `source` is a subclass of it. Neither is an array; a NULL `source` is not a subclass.
    Answer (*is_superclass)(
        Hierarchy* hierarchy, const char* target, const char* source) noexcept nogil
    # ANSWER_UNRELATED if no superclass of the class is named `owner`. Otherwise, whether that one
    # finds a protected field or method that is declared in another run-time package.
    Answer (*is_protected)(
        Hierarchy* hierarchy, const char* owner, const char* name,
        const char* descriptor) noexcept nogil

cdef struct Verdict:
    const char* error  # the Throwable to raise; NULL if the Hierarchy failed
    Buffer message  # the caller frees it
    const MethodInfo* method  # if the message should go on to name it
    bint may_infer  # a class of version 50 gets a second chance, by type inference

# If it gives false, the verdict says why.
cdef extern bint check_types(
    const ClassFile* file, Hierarchy* hierarchy, Verdict* verdict
) noexcept nogil
