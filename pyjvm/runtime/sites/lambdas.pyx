"""Links the call sites of LambdaMetafactory: reads their arguments and checks its invariants."""

from libc.string cimport strcmp, strpbrk

from pyjvm.classfile.format cimport (
    ACC_INTERFACE, ACC_PRIVATE, ACC_PROTECTED, CONSTANT_CLASS, CONSTANT_INTEGER,
    CONSTANT_METHOD_HANDLE, CONSTANT_METHOD_TYPE, Constant, constant_at, number_bits, skip_type,
)
from pyjvm.runtime.access cimport same_package
from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.bootstraps cimport (
    REF_INVOKE_SPECIAL,
    REF_INVOKE_STATIC,
    REF_NEW_INVOKE_SPECIAL,
    REF_PUT_STATIC,
    invocation_of,
    resolve_type,
    static_argument,
)
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.model cimport Class, LinkedCall, Thread, is_subtype
from pyjvm.runtime.resolution cimport is_signature_polymorphic, resolve_class, resolve_method
from pyjvm.runtime.sites.conversions cimport is_adaptable
from pyjvm.runtime.sites.lambda_classes cimport (
    MAX_LAMBDA_INTERFACES,
    MAX_LAMBDA_METHODS,
    MAX_LAMBDA_PARAMETERS,
    Lambda,
    Signature,
    define_lambda_class,
)
from pyjvm.runtime.sites.linkers cimport SiteRequest, declined, site_argument, site_text
from pyjvm.system.types cimport i32, u32

# The static arguments, in order.
cdef enum:
    METHOD_TYPE_ARGUMENT
    IMPLEMENTATION_ARGUMENT
    DYNAMIC_TYPE_ARGUMENT
    FLAGS_ARGUMENT  # altMetafactory alone has this and what follows

cdef enum:
    FLAG_SERIALIZABLE = 1
    FLAG_MARKERS = 2
    FLAG_BRIDGES = 4


cdef bint read_signature(
    Thread* thread, Class* user, const char* descriptor, Class* receiver, Signature* signature
) noexcept nogil:
    if descriptor == NULL:
        return False
    signature.descriptor = descriptor
    signature.parameters[0] = receiver
    signature.count = receiver != NULL
    descriptor += 1
    while descriptor[0] != c')':
        if signature.count == MAX_LAMBDA_PARAMETERS:
            return False
        signature.parameters[signature.count] = resolve_type(thread, user, descriptor)
        if thread.pending:
            return False
        signature.count += 1
        descriptor = skip_type(descriptor)
    signature.result = resolve_type(thread, user, descriptor + 1)
    return signature.result != NULL


cdef bint has_receiver(const Lambda* spec) noexcept nogil:
    return spec.kind != REF_INVOKE_STATIC and spec.kind != REF_NEW_INVOKE_SPECIAL


cdef bint nestmate_can_call(const Lambda* spec) noexcept nogil:
    cdef Class* owner = spec.implementation.owner
    if spec.referenced.file == NULL or is_signature_polymorphic(spec.implementation):
        return False
    if spec.kind == REF_INVOKE_SPECIAL:
        return spec.referenced == spec.user and spec.implementation.access & ACC_PRIVATE != 0
    return not spec.implementation.access & ACC_PROTECTED or same_package(owner, spec.user)


cdef bint read_implementation(Thread* thread, const SiteRequest* site, Lambda* spec) noexcept nogil:
    cdef const Constant* handle = site_argument(
        site, IMPLEMENTATION_ARGUMENT, CONSTANT_METHOD_HANDLE
    )
    if handle == NULL or handle.first <= REF_PUT_STATIC:
        return False
    cdef const Constant* member = constant_at(site.user.file, handle.second)
    spec.kind = handle.first
    spec.tag = member.tag
    spec.implementation = resolve_method(thread, site.user, handle.second, invocation_of(spec.kind))
    if spec.implementation == NULL:
        return False
    spec.referenced = resolve_class(thread, site.user, member.first)
    if not nestmate_can_call(spec):
        return False
    cdef Class* receiver = spec.referenced if has_receiver(spec) else NULL
    cdef const char* descriptor = spec.implementation.descriptor
    if not read_signature(thread, site.user, descriptor, receiver, &spec.handle):
        return False
    if spec.kind == REF_NEW_INVOKE_SPECIAL:
        spec.handle.result = spec.referenced
    return True


cdef bint read_interface(Lambda* spec, Class* interface) noexcept nogil:
    cdef int i
    if interface == NULL or interface.file == NULL or not interface.access & ACC_INTERFACE:
        return False
    for i in range(spec.interface_count):
        if spec.interfaces[i] == interface:
            return True
    if spec.interface_count == MAX_LAMBDA_INTERFACES:
        return False
    spec.interfaces[spec.interface_count] = interface
    spec.interface_count += 1
    return True


cdef bint read_method(
    Thread* thread, const SiteRequest* site, u32 position, Lambda* spec
) noexcept nogil:
    cdef const char* descriptor = site_text(site, position, CONSTANT_METHOD_TYPE)
    cdef int i
    if descriptor == NULL or spec.method_count == MAX_LAMBDA_METHODS:
        return False
    for i in range(spec.method_count):
        if strcmp(spec.methods[i].descriptor, descriptor) == 0:
            return False
    spec.method_count += 1
    return read_signature(thread, site.user, descriptor, NULL, &spec.methods[spec.method_count - 1])


cdef bint read_lambda(Thread* thread, const SiteRequest* site, Lambda* spec) noexcept nogil:
    cdef const char* dynamic = site_text(site, DYNAMIC_TYPE_ARGUMENT, CONSTANT_METHOD_TYPE)
    spec.user = site.user
    spec.name = site.name
    spec.method_count = spec.interface_count = 0
    spec.is_serializable = False
    return (
        not site.user.is_hidden
        and site.name[0] != 0
        and strpbrk(site.name, ".;[/<>") == NULL
        and read_signature(thread, site.user, site.descriptor, NULL, &spec.factory)
        and read_interface(spec, spec.factory.result)
        and read_method(thread, site, METHOD_TYPE_ARGUMENT, spec)
        and read_implementation(thread, site, spec)
        and read_signature(thread, site.user, dynamic, NULL, &spec.dynamic)
    )


cdef i32 next_number(const SiteRequest* site, u32* position) noexcept nogil:
    """Negative if the argument is not an int."""
    cdef const Constant* number = site_argument(site, position[0], CONSTANT_INTEGER)
    position[0] += 1
    return <i32>number_bits(site.user.file, number) if number else -1


cdef bint read_flags(Thread* thread, const SiteRequest* site, Lambda* spec) noexcept nogil:
    cdef u32 position = FLAGS_ARGUMENT
    cdef i32 flags = next_number(site, &position)
    cdef i32 markers = next_number(site, &position) if flags & FLAG_MARKERS else 0
    for _ in range(markers):
        if site_argument(site, position, CONSTANT_CLASS) == NULL or not read_interface(
            spec, resolve_class(thread, site.user, static_argument(&site.bootstrap, position))
        ):
            return False
        position += 1
    cdef i32 bridges = next_number(site, &position) if flags & FLAG_BRIDGES else 0
    for _ in range(bridges):
        if not read_method(thread, site, position, spec):
            return False
        position += 1
    spec.is_serializable = flags & FLAG_SERIALIZABLE
    return (flags | markers | bridges) >= 0 and position == site.bootstrap.argument_count


cdef bint settle_serialization(Thread* thread, Lambda* spec) noexcept nogil:
    """Declines a lambda that is Serializable by accident, or has an inherited implementation."""
    cdef Class* serializable = boot_class(thread, "java/io/Serializable")
    cdef int i
    cdef bint is_inherited = spec.implementation.owner != spec.referenced
    if serializable == NULL or (spec.is_serializable and is_inherited):
        return False
    for i in range(spec.interface_count):
        if is_subtype(spec.interfaces[i], serializable):
            return spec.is_serializable
    return not spec.is_serializable or read_interface(spec, serializable)


cdef bint fits_implementation(Thread* thread, const Lambda* spec) noexcept nogil:
    cdef int i, captured = spec.factory.count
    cdef Class* given
    cdef Class* wanted
    cdef bint fits
    if captured + spec.dynamic.count != spec.handle.count:
        return False
    for i in range(spec.handle.count):
        if i < captured:
            given = spec.factory.parameters[i]
        else:
            given = spec.dynamic.parameters[i - captured]
        wanted = spec.handle.parameters[i]
        if i == 0 and has_receiver(spec):
            fits = is_subtype(given, wanted)
        else:
            fits = given == wanted if i < captured else is_adaptable(thread, given, wanted, True)
        if not fits:
            return False
    return spec.dynamic.result.primitive == c'V' or (
        spec.handle.result.primitive != c'V'
        and is_adaptable(thread, spec.handle.result, spec.dynamic.result, False)
    )


cdef bint is_specialization(const Signature* dynamic, const Signature* method) noexcept nogil:
    cdef int i
    if dynamic.count != method.count:
        return False
    for i in range(dynamic.count):
        if not is_subtype(dynamic.parameters[i], method.parameters[i]):
            return False
    return is_subtype(dynamic.result, method.result)


cdef LinkedCall link_checking(Thread* thread, Lambda* spec) noexcept nogil:
    cdef LinkedCall call = declined()
    cdef int i
    for i in range(spec.method_count):
        if not is_specialization(&spec.dynamic, &spec.methods[i]):
            return call
    if fits_implementation(thread, spec) and settle_serialization(thread, spec):
        call.target = define_lambda_class(thread, spec)
    if call.target and spec.factory.count == 0 and initialize_class(thread, call.target.owner):
        call.appendix = new_instance(thread, call.target.owner)
    return declined() if thread.pending else call


cdef public LinkedCall link_lambda(Thread* thread, const SiteRequest* site) noexcept nogil:
    cdef Lambda spec
    if site.bootstrap.argument_count == FLAGS_ARGUMENT and read_lambda(thread, site, &spec):
        return link_checking(thread, &spec)
    return declined()


cdef public LinkedCall link_lambda_with_flags(
    Thread* thread, const SiteRequest* site
) noexcept nogil:
    cdef Lambda spec
    if read_lambda(thread, site, &spec) and read_flags(thread, site, &spec):
        return link_checking(thread, &spec)
    return declined()
