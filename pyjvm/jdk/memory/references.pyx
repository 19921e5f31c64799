"""The natives of java.lang.ref. Collections stop the world, so a referent needs no read barrier."""

from pyjvm.heap.layout cimport Object, load_reference
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.hosting cimport SLEEPING, await_event
from pyjvm.runtime.model cimport Thread, store_reference
from pyjvm.runtime.references cimport References, references_of
from pyjvm.system.events cimport NO_DEADLINE, event_ticket
from pyjvm.system.types cimport u32


cdef public Object* JVM_ReferenceGet(Thread* thread, Object* self) noexcept nogil:
    return load_reference(self, thread.vm.known.referent)


cdef public bint JVM_ReferenceRefersTo(Thread* thread, Object* self, Object* obj) noexcept nogil:
    return JVM_ReferenceGet(thread, self) == obj


cdef public bint JVM_PhantomReferenceRefersTo(
    Thread* thread, Object* self, Object* obj
) noexcept nogil:
    return JVM_ReferenceRefersTo(thread, self, obj)


cdef public void JVM_ReferenceClear(Thread* thread, Object* self) noexcept nogil:
    store_reference(thread, self, thread.vm.known.referent, NULL)


cdef public Object* Native_java_lang_ref_Reference_get0(
    Thread* thread, Object* self
) noexcept nogil:
    return JVM_ReferenceGet(thread, self)


cdef public bint Native_java_lang_ref_Reference_refersTo0(
    Thread* thread, Object* self, Object* obj
) noexcept nogil:
    return JVM_ReferenceRefersTo(thread, self, obj)


cdef public void Native_java_lang_ref_Reference_clear0(Thread* thread, Object* self) noexcept nogil:
    JVM_ReferenceClear(thread, self)


cdef public void Native_java_lang_ref_PhantomReference_clear0(
    Thread* thread, Object* self
) noexcept nogil:
    JVM_ReferenceClear(thread, self)


cdef public bint JVM_HasReferencePendingList(Thread* thread) noexcept nogil:
    return references_of(thread).pending != NULL


cdef public Object* JVM_GetAndClearReferencePendingList(Thread* thread) noexcept nogil:
    cdef References* references = references_of(thread)
    cdef Object* pending = references.pending
    references.pending = NULL
    return pending


cdef public void JVM_WaitForReferencePendingList(Thread* thread) noexcept nogil:
    cdef References* references = references_of(thread)
    cdef u32 ticket
    while references.pending == NULL and not thread.pending:
        ticket = event_ticket(&references.pending_added)
        await_event(thread, &references.pending_added, ticket, NO_DEADLINE, SLEEPING)


cdef public bint JVM_IsFinalizationEnabled(Thread* thread) noexcept nogil:
    return flag(thread.vm, "Finalization")


cdef public void JVM_ReportFinalizationComplete(Thread* thread, Object* finalized) noexcept nogil:
    """Only the flight recorder would want to know."""
