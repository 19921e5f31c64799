"""What a verification asked and was told. The same answers would give the same verdict again.

It leaves out what the names of the class's superclasses settle, so those must be the same too.
"""

from pyjvm.classfile.verifier.interface cimport Answer, Hierarchy
from pyjvm.system.buffer cimport Buffer

# A Hierarchy that passes its questions on, and writes them down.
cdef public struct Recorder:
    Hierarchy questions
    Hierarchy* source
    Buffer transcript  # the caller frees it

cdef extern void start_recording(Recorder* recorder, Hierarchy* source) noexcept nogil
cdef extern void end_recording(Recorder* recorder) noexcept nogil
# Asks again, in the same order. ANSWER_YES if no answer differs; it stops at the first that does.
cdef extern Answer replay(const char* transcript, Hierarchy* hierarchy) noexcept nogil
