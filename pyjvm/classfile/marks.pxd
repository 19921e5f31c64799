"""The JDK's annotations for the VM."""

from pyjvm.classfile.format cimport ClassFile, Span
from pyjvm.system.types cimport u16

# The MARK_ bits that the body of a RuntimeVisibleAnnotations attribute stands for.
cdef extern u16 annotation_marks(const ClassFile* file, Span annotations) noexcept nogil
