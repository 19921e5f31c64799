"""The ways in which jdk.internal.logger could come to a logger that prints DEBUG messages."""

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.runtime.calls cimport call_static, call_virtual, construct
from pyjvm.runtime.classes cimport find_loaded_class, load_class, loader_of
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.loading.state cimport state_of
from pyjvm.runtime.model cimport Class
from pyjvm.runtime.strings cimport new_string


# Each of these also gives true if something was thrown.

cdef bint has_property(Thread* thread, const char* name) noexcept nogil:
    cdef Object* key = new_string(thread, name)
    return key == NULL or call_static(
        thread, "java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", key
    ).p != NULL or thread.pending != NULL


cdef bint is_configured(Thread* thread) noexcept nogil:
    return (find_loaded_class(thread.vm.boot_loader, "java/util/logging/LogManager") != NULL
            or find_loaded_class(thread.vm.boot_loader, "jdk/internal/logger/LazyLoggers") != NULL
            or has_property(thread, "java.util.logging.config.class")
            or has_property(thread, "java.util.logging.config.file")
            or has_property(thread, "jdk.system.logger.level"))


cdef bint modules_have_finder(Thread* thread, Object* loader) noexcept nogil:
    """ServiceLoader's other half, for the class path, would also search the whole image."""
    cdef Class* finder = load_class(thread, thread.vm.boot_loader, "java/lang/System$LoggerFinder")
    if finder == NULL:
        return True
    cdef Object* services = construct(
        thread, "java/util/ServiceLoader",
        "(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/ClassLoader;)V",
        finder.shape.mirror, finder.shape.mirror, loader)
    if services == NULL:
        return True
    cdef Object* providers = construct(
        thread, "java/util/ServiceLoader$ModuleServicesLookupIterator",
        "(Ljava/util/ServiceLoader;)V", services)
    return (providers == NULL or call_virtual(thread, providers, "hasNext", "()Z").i
            or thread.pending != NULL)


cdef bint has_finder(Thread* thread) noexcept nogil:
    cdef Object* loader = call_static(
        thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").p
    if thread.pending or not state_of(loader_of(thread, loader)).is_built_in:
        return True
    if boot_state(thread.vm).boot_path.count or modules_have_finder(thread, loader):
        return True
    cdef Object* file = new_string(thread, "META-INF/services/java.lang.System$LoggerFinder")
    return file == NULL or call_virtual(
        thread, loader, "findResourceOnClassPath", "(Ljava/lang/String;)Ljava/net/URL;", file
    ).p != NULL or thread.pending != NULL


cdef public u64 log_exit_if_wanted(Thread* thread, Value* arguments, Method* _self) noexcept nogil:
    if (is_configured(thread) or has_finder(thread)) and not thread.unwinding:
        take_pending(thread)
        call_static(thread, "java/lang/Shutdown", "logRuntimeExit", "(I)V", arguments[0].i)
    return 0
