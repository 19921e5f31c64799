"""Linking invokedynamic instructions and signature-polymorphic calls.

Class.resolved holds a list of Sites for an invokedynamic constant, one for each instruction that
uses it. A polymorphic call's one Site is listed under its name-and-type constant.
"""

from pyjvm.classfile.format cimport constant_at, member_descriptor_at, member_name_at
from pyjvm.heap.layout cimport Object, load_element
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.bootstraps cimport REF_INVOKE_VIRTUAL
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport keep_alive
from pyjvm.runtime.exceptions cimport is_pending
from pyjvm.runtime.failures cimport record_failure, repeat_failure
from pyjvm.runtime.handle_constants cimport BootstrapCall, resolve_bootstrap, resolve_method_type
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.model cimport hidden_word
from pyjvm.runtime.resolution cimport resolve_class
from pyjvm.runtime.sites.linkers cimport link_known_site
from pyjvm.runtime.strings cimport intern_text
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport u64

cdef struct Site:
    Site* next
    u64 key  # as runtime.failures has it
    LinkedCall call  # with no target if linking failed


cdef Site* find_site(Site* site, u64 key) noexcept nogil:
    while site and site.key != key:
        site = site.next
    return site


cdef Site* publish(Class* user, u32 index, u64 key, LinkedCall call) noexcept nogil:
    """Gives the Site of whichever thread was first."""
    cdef Site* site = <Site*>arena_allocate(&user.loader.arena, sizeof(Site))
    site.key = key
    site.call = call
    while True:
        site.next = <Site*>load_pointer(&user.resolved[index])
        if find_site(site.next, key):
            return find_site(site.next, key)
        if compare_and_set_pointer(&user.resolved[index], site.next, site):
            return site


cdef bint make_usable(Thread* thread, Class* user, const LinkedCall* call) noexcept nogil:
    return (
        not thread.pending
        and initialize_class(thread, call.target.owner)
        and keep_alive(thread, user, call.target.owner.shape.mirror)
        and (call.appendix == NULL or keep_alive(thread, user, call.appendix))
    )


cdef LinkedCall unpack(Thread* thread, Object* member_name, Object* appendix_box) noexcept nogil:
    """What the JDK's linkers answer."""
    if thread.pending:
        return LinkedCall(NULL, NULL)
    return LinkedCall(<Method*>hidden_word(member_name), load_element(appendix_box, 0))


cdef Object* run_bootstrap(
    Thread* thread, Class* user, u32 index, Object* appendix_box
) noexcept nogil:
    cdef BootstrapCall call
    if appendix_box == NULL or not resolve_bootstrap(thread, user, index, &call):
        return NULL
    return call_static(
        thread, "java/lang/invoke/MethodHandleNatives", "linkCallSite",
        "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
        "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
        user.shape.mirror, call.handle, call.name, call.type, call.arguments, appendix_box,
    ).p


cdef Site* link_new_site(Thread* thread, Class* user, u32 index, u64 key) noexcept nogil:
    """NULL after an error that a later attempt need not repeat."""
    cdef Object* appendix_box
    cdef LinkedCall call = link_known_site(thread, user, index)
    if call.target == NULL and not thread.pending:
        appendix_box = new_array(thread, thread.vm.known.object_array, 1)
        call = unpack(thread, run_bootstrap(thread, user, index, appendix_box), appendix_box)
    if make_usable(thread, user, &call):
        return publish(user, index, key, call)
    if not is_pending(thread, "java/lang/LinkageError"):
        return NULL
    record_failure(thread, user, key)
    return publish(user, index, key, LinkedCall(NULL, NULL))


cdef public bint link_call_site(
    Thread* thread, Method* user, u32 bci, u32 index, LinkedCall* result
) noexcept nogil:
    cdef Class* cls = user.owner
    cdef u64 key = <u64>(user - cls.methods + 1) << 32 | bci
    cdef Site* site = find_site(<Site*>load_pointer(&cls.resolved[index]), key)
    if site == NULL:
        site = link_new_site(thread, cls, index, key)
    if site and site.call.target:
        thread.pending = NULL  # if this thread failed, another had already succeeded
        result[0] = site.call
    elif not thread.pending:
        repeat_failure(thread, cls, key)
    return thread.pending == NULL


cdef Object* run_method_linker(
    Thread* thread, Class* user, u32 index, Object* appendix_box
) noexcept nogil:
    if appendix_box == NULL:
        return NULL
    cdef Class* owner = resolve_class(thread, user, constant_at(user.file, index).first)
    cdef Object* name = intern_text(thread, member_name_at(user.file, index)) if owner else NULL
    cdef const char* descriptor = member_descriptor_at(user.file, index)
    cdef Object* type = resolve_method_type(thread, user, descriptor) if name else NULL
    if thread.pending:
        return NULL
    return call_static(
        thread, "java/lang/invoke/MethodHandleNatives", "linkMethod",
        "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
        "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
        user.shape.mirror, <int>REF_INVOKE_VIRTUAL, owner.shape.mirror, name, type, appendix_box,
    ).p


cdef public bint link_polymorphic_call(
    Thread* thread, Class* user, u32 index, LinkedCall* result
) noexcept nogil:
    cdef u32 name_and_type = constant_at(user.file, index).second
    cdef Site* site = find_site(<Site*>load_pointer(&user.resolved[name_and_type]), index)
    cdef Object* appendix_box
    cdef LinkedCall call
    if site == NULL:
        appendix_box = new_array(thread, thread.vm.known.object_array, 1)
        call = unpack(thread, run_method_linker(thread, user, index, appendix_box), appendix_box)
        if not make_usable(thread, user, &call):
            return False
        site = publish(user, name_and_type, index, call)
    result[0] = site.call
    return True
