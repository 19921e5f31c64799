"""Recognises the bootstrap methods that have a linker in the VM."""

from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    CONSTANT_METHOD,
    class_name_at,
    member_descriptor_at,
    member_name_at,
)
from pyjvm.runtime.bootstraps cimport REF_INVOKE_STATIC, bootstrap_of
from pyjvm.runtime.exceptions cimport is_pending


cdef public bint is_static_handle(
    const ClassFile* file, u32 index, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    cdef const Constant* handle = constant_at(file, index)
    return (
        handle.first == REF_INVOKE_STATIC
        and constant_at(file, handle.second).tag == CONSTANT_METHOD
        and strcmp(member_name_at(file, handle.second), name) == 0
        and strcmp(class_name_at(file, constant_at(file, handle.second).first), owner) == 0
        and strcmp(member_descriptor_at(file, handle.second), descriptor) == 0
    )


cdef bint calls(
    const SiteRequest* site, const char* owner, const char* name, const char* descriptor
) noexcept nogil:
    return is_static_handle(site.user.file, site.bootstrap.handle, owner, name, descriptor)


cdef LinkedCall run_linker(Thread* thread, const SiteRequest* site) noexcept nogil:
    if calls(site, "java/lang/invoke/LambdaMetafactory", "metafactory", METAFACTORY_DESCRIPTOR):
        return link_lambda(thread, site)
    if calls(site, CONCATENATION_FACTORY, CONCATENATION_BOOTSTRAP, CONCATENATION_DESCRIPTOR):
        return link_concatenation(thread, site)
    if calls(site, "java/lang/invoke/LambdaMetafactory", "altMetafactory", VARIADIC_DESCRIPTOR):
        return link_lambda_with_flags(thread, site)
    if calls(site, "java/lang/runtime/ObjectMethods", "bootstrap", RECORD_DESCRIPTOR):
        return link_record_method(thread, site)
    if calls(site, "java/lang/runtime/SwitchBootstraps", "typeSwitch", VARIADIC_DESCRIPTOR):
        return link_type_switch(thread, site)
    return declined()


cdef public LinkedCall link_known_site(Thread* thread, Class* user, u32 index) noexcept nogil:
    cdef SiteRequest site
    site.user = user
    site.name = member_name_at(user.file, index)
    site.descriptor = member_descriptor_at(user.file, index)
    site.bootstrap = bootstrap_of(user.file, index)
    cdef LinkedCall call = run_linker(thread, &site)
    if is_pending(thread, "java/lang/LinkageError"):
        thread.pending = NULL  # the bootstrap method meets it again, in the proper order
    return call
