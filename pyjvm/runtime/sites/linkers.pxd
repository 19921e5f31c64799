"""The linkers that stand in for the JDK's bootstrap methods.

Each accepts only what it has checked to be valid, since the classes that it writes are not
verified. For anything else it gives no target, and the real bootstrap method does the work or
reports the error.
"""

from pyjvm.classfile.format cimport ClassFile, Constant, constant_at, text_at
from pyjvm.runtime.bootstraps cimport Bootstrap, static_argument
from pyjvm.runtime.model cimport Class, LinkedCall, Thread
from pyjvm.system.types cimport u32

cdef struct SiteRequest:
    Class* user
    const char* name
    const char* descriptor
    Bootstrap bootstrap

cdef enum:
    MAX_CONCATENATION_SLOTS = 200  # StringConcatFactory's limit

# For an invokedynamic constant. An exception that it leaves pending is to be thrown.
cdef extern LinkedCall link_known_site(Thread* thread, Class* user, u32 index) noexcept nogil

# Whether a method handle constant names this static method.
cdef extern bint is_static_handle(
    const ClassFile* file, u32 index, const char* owner, const char* name, const char* descriptor
) noexcept nogil

cdef extern LinkedCall link_lambda(Thread* thread, const SiteRequest* site) noexcept nogil
cdef extern LinkedCall link_lambda_with_flags(
    Thread* thread, const SiteRequest* site
) noexcept nogil
cdef extern LinkedCall link_concatenation(Thread* thread, const SiteRequest* site) noexcept nogil
cdef extern LinkedCall link_record_method(Thread* thread, const SiteRequest* site) noexcept nogil
cdef extern LinkedCall link_type_switch(Thread* thread, const SiteRequest* site) noexcept nogil


cdef inline LinkedCall declined() noexcept nogil:
    cdef LinkedCall call
    call.target = NULL
    call.appendix = NULL
    return call


cdef inline const Constant* site_argument(
    const SiteRequest* site, u32 position, int tag
) noexcept nogil:
    """NULL unless that static argument is there and has the tag."""
    cdef u32 index = static_argument(&site.bootstrap, position)
    if constant_at(site.user.file, index).tag != tag:
        return NULL
    return constant_at(site.user.file, index)


cdef inline const char* site_text(const SiteRequest* site, u32 position, int tag) noexcept nogil:
    """The same for the text of a string, a class or a method type."""
    cdef const Constant* constant = site_argument(site, position, tag)
    return text_at(site.user.file, constant.first) if constant else NULL


cdef extern from * nogil:
    """
    #define BOOTSTRAP_PREFIX "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
    #define CALL_SITE_BOOTSTRAP(arguments) \\
        BOOTSTRAP_PREFIX "Ljava/lang/invoke/MethodType;" arguments ")Ljava/lang/invoke/CallSite;"
    #define METAFACTORY_DESCRIPTOR CALL_SITE_BOOTSTRAP( \\
        "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;")
    #define VARIADIC_DESCRIPTOR CALL_SITE_BOOTSTRAP("[Ljava/lang/Object;")
    #define CONCATENATION_DESCRIPTOR CALL_SITE_BOOTSTRAP("Ljava/lang/String;[Ljava/lang/Object;")
    #define RECORD_DESCRIPTOR \
        BOOTSTRAP_PREFIX "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" \\
        "Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;"
    #define PRIMITIVE_CLASS_DESCRIPTOR BOOTSTRAP_PREFIX "Ljava/lang/Class;)Ljava/lang/Class;"
    #define CONCATENATION_FACTORY "java/lang/invoke/StringConcatFactory"
    #define CONCATENATION_BOOTSTRAP "makeConcatWithConstants"
    """
    const char* METAFACTORY_DESCRIPTOR
    const char* VARIADIC_DESCRIPTOR
    const char* CONCATENATION_DESCRIPTOR
    const char* RECORD_DESCRIPTOR
    const char* PRIMITIVE_CLASS_DESCRIPTOR
    const char* CONCATENATION_FACTORY
    const char* CONCATENATION_BOOTSTRAP
