"""Chooses the verifier for a class, and answers its questions by loading classes."""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.cache.archives cimport RecordKey, add_record, find_record
from pyjvm.classfile.format cimport ACC_INTERFACE, ACC_PROTECTED, text_at
from pyjvm.classfile.verifier.interface cimport (
    ANSWER_FAILED, ANSWER_INTERFACE, ANSWER_NO, ANSWER_UNRELATED, ANSWER_YES, Answer, Hierarchy,
    Verdict, check_types,
)
from pyjvm.classfile.verifier.transcripts cimport Recorder, end_recording, replay, start_recording
from pyjvm.classfile.versions cimport JAVA_6
from pyjvm.runtime.access cimport same_package
from pyjvm.runtime.classes cimport load_class
from pyjvm.runtime.exceptions cimport take_pending, throw_new
from pyjvm.runtime.loading.class_cache cimport verification_key
from pyjvm.runtime.members cimport declared_method, find_field
from pyjvm.runtime.model cimport Field, Method, class_of, is_subtype

cdef struct LoadingHierarchy:
    Hierarchy questions
    Thread* thread
    Class* cls


cdef Class* class_named(Hierarchy* hierarchy, const char* name) noexcept nogil:
    cdef LoadingHierarchy* loading = <LoadingHierarchy*>hierarchy
    if strcmp(name, loading.cls.name) == 0:
        return loading.cls
    return load_class(loading.thread, loading.cls.loader, name)


cdef Answer is_superclass(
    Hierarchy* hierarchy, const char* target, const char* source
) noexcept nogil:
    cdef Class* superclass = class_named(hierarchy, target)
    if superclass == NULL:
        return ANSWER_FAILED
    if superclass.access & ACC_INTERFACE:
        return ANSWER_INTERFACE
    if source == NULL:
        return ANSWER_NO
    cdef Class* subclass = class_named(hierarchy, source)
    if subclass == NULL:
        return ANSWER_FAILED
    return ANSWER_YES if is_subtype(subclass, superclass) else ANSWER_NO


cdef bint has_superclass_named(const Class* cls, const char* name) noexcept nogil:
    cls = cls.superclass
    while cls and strcmp(cls.name, name):
        cls = cls.superclass
    return cls != NULL


cdef Class* protected_member_owner(
    Class* cls, const char* name, const char* descriptor
) noexcept nogil:
    """The class that declares the member, or NULL if it is missing or is not protected."""
    cdef Field* field
    cdef Method* method = NULL
    if descriptor[0] != c'(':
        field = find_field(cls, name, descriptor)
        return field.owner if field and field.access & ACC_PROTECTED else NULL
    while cls and method == NULL:
        method = declared_method(cls, name, descriptor)
        cls = cls.superclass
    return method.owner if method and method.access & ACC_PROTECTED else NULL


cdef Answer is_protected(
    Hierarchy* hierarchy, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    cdef Class* cls = (<LoadingHierarchy*>hierarchy).cls
    if not has_superclass_named(cls, owner):
        return ANSWER_UNRELATED
    cdef Class* superclass = class_named(hierarchy, owner)
    if superclass == NULL:
        return ANSWER_FAILED
    cdef Class* declarer = protected_member_owner(superclass, name, descriptor)
    if declarer and is_subtype(cls, superclass) and not same_package(cls, declarer):
        return ANSWER_YES
    return ANSWER_NO


cdef void throw_verdict(Thread* thread, Class* cls, const Verdict* verdict) noexcept nogil:
    if verdict.method:
        throw_new(
            thread, verdict.error, "%s in method '%S'", verdict.message.data, cls.name,
            text_at(cls.file, verdict.method.name), text_at(cls.file, verdict.method.descriptor),
        )
    elif verdict.error:
        throw_new(thread, verdict.error, "%s", verdict.message.data)


cdef void fall_back(Thread* thread, Class* cls, Verdict* verdict) noexcept nogil:
    """If type inference also rejects the class, it names the error and the verdict words it."""
    if thread.vm.hooks.verify_old_class(thread, cls):
        return
    cdef const char* error = class_of(thread.pending).name
    if not strcmp(error, "java/lang/VerifyError") or not strcmp(
        error, "java/lang/ClassFormatError"
    ):
        take_pending(thread)
        verdict.error = error
        throw_verdict(thread, cls, verdict)


cdef bint check_and_keep(
    Class* cls, Hierarchy* hierarchy, RecordKey key, Verdict* verdict
) noexcept nogil:
    if key.archive == NULL:
        return check_types(cls.file, hierarchy, verdict)
    cdef Recorder recorder
    start_recording(&recorder, hierarchy)
    cdef bint is_verified = check_types(cls.file, &recorder.questions, verdict)
    if is_verified:
        end_recording(&recorder)
        add_record(key, recorder.transcript.data, recorder.transcript.length)
    free(recorder.transcript.data)
    return is_verified


cdef public bint verify_class(Thread* thread, Class* cls) noexcept nogil:
    if cls.file.major < JAVA_6:
        return thread.vm.hooks.verify_old_class(thread, cls)
    cdef LoadingHierarchy hierarchy
    cdef Verdict verdict
    hierarchy.questions.own_name = cls.name
    hierarchy.questions.is_superclass = is_superclass
    hierarchy.questions.is_protected = is_protected
    hierarchy.thread = thread
    hierarchy.cls = cls
    cdef RecordKey key = verification_key(cls)
    cdef const char* transcript = <const char*>find_record(key)
    cdef Answer is_same = replay(transcript, &hierarchy.questions) if transcript else ANSWER_NO
    if is_same != ANSWER_NO:
        return is_same == ANSWER_YES
    if check_and_keep(cls, &hierarchy.questions, key, &verdict):
        return True
    if verdict.may_infer:
        fall_back(thread, cls, &verdict)
    else:
        throw_verdict(thread, cls, &verdict)
    free(verdict.message.data)
    return thread.pending == NULL
