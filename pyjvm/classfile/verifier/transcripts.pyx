"""An entry of a transcript is a Question, its Answer, and its texts, each ended by a NUL."""

from libc.string cimport strlen

from pyjvm.classfile.verifier.interface cimport (
    ANSWER_FAILED, ANSWER_NO, ANSWER_UNRELATED, ANSWER_YES,
)
from pyjvm.system.buffer cimport buffer_append, buffer_u8, empty_buffer
from pyjvm.system.types cimport u8, u32

cdef extern from "<string.h>" nogil:
    void* memmem(const void* text, size_t text_size, const void* part, size_t part_size)

cdef enum Question:  # each is the number of its texts
    END
    IS_INTERFACE
    IS_SUPERCLASS
    IS_PROTECTED

cdef enum:
    MARK = 0xF8  # added to a Question; modified UTF-8 has no such byte, so it starts only entries
    RECENT = 1024  # the bytes of a transcript in which a repetition is looked for


cdef Answer note(
    Recorder* recorder, Question question, Answer answer, const char** texts
) noexcept nogil:
    """Most questions repeat a recent one."""
    cdef Buffer* transcript = &recorder.transcript
    cdef u32 start = transcript.length, recent = min(start, <u32>RECENT)
    cdef int i
    buffer_u8(transcript, MARK + question)
    buffer_u8(transcript, answer)
    for i in range(question):
        buffer_append(transcript, texts[i], strlen(texts[i]) + 1)
    cdef const char* entry = transcript.data + start
    if memmem(entry - recent, recent, entry, transcript.length - start):
        transcript.length = start
    return answer


cdef Answer record_is_superclass(
    Hierarchy* hierarchy, const char* target, const char* source
) noexcept nogil:
    cdef Recorder* recorder = <Recorder*>hierarchy
    cdef const char* texts[2]
    texts[0], texts[1] = target, source
    cdef Answer answer = recorder.source.is_superclass(recorder.source, target, source)
    return note(recorder, IS_SUPERCLASS if source else IS_INTERFACE, answer, texts)


cdef Answer record_is_protected(
    Hierarchy* hierarchy, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    cdef Recorder* recorder = <Recorder*>hierarchy
    cdef const char* texts[3]
    texts[0], texts[1], texts[2] = owner, name, descriptor
    cdef Answer answer = recorder.source.is_protected(recorder.source, owner, name, descriptor)
    return answer if answer == ANSWER_UNRELATED else note(recorder, IS_PROTECTED, answer, texts)


cdef public void start_recording(Recorder* recorder, Hierarchy* source) noexcept nogil:
    recorder.questions.own_name = source.own_name
    recorder.questions.is_superclass = record_is_superclass
    recorder.questions.is_protected = record_is_protected
    recorder.source = source
    recorder.transcript = empty_buffer()


cdef public void end_recording(Recorder* recorder) noexcept nogil:
    buffer_u8(&recorder.transcript, MARK + END)


cdef public Answer replay(const char* transcript, Hierarchy* hierarchy) noexcept nogil:
    cdef const char* texts[3]
    cdef Answer answer, expected
    cdef int question = <u8>transcript[0] - MARK, i
    while question != END:
        expected = <Answer>transcript[1]
        transcript += 2
        texts[1] = NULL
        for i in range(question):
            texts[i] = transcript
            transcript += strlen(transcript) + 1
        if question == IS_PROTECTED:
            answer = hierarchy.is_protected(hierarchy, texts[0], texts[1], texts[2])
        else:
            answer = hierarchy.is_superclass(hierarchy, texts[0], texts[1])
        if answer != expected:
            return ANSWER_FAILED if answer == ANSWER_FAILED else ANSWER_NO
        question = <u8>transcript[0] - MARK
    return ANSWER_YES
