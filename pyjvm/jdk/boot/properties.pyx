"""What Java may ask about how its VM was configured."""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.runtime.calls cimport call_virtual
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.strings cimport new_string, new_string_array
from pyjvm.system.buffer cimport Buffer, buffer_text, empty_buffer
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, u32


cdef public Object* JVM_GetProperties(Thread* thread) noexcept nogil:
    return new_string_array(thread, &boot_state(thread.vm).properties)


cdef public Object* JVM_GetVmArguments(Thread* thread) noexcept nogil:
    return new_string_array(thread, &boot_state(thread.vm).arguments)


cdef void set_property(
    Thread* thread, Object* properties, const char* key, const char* value
) noexcept nogil:
    cdef Object* key_string = NULL if thread.pending else new_string(thread, key)
    cdef Object* value_string = new_string(thread, value) if key_string else NULL
    if value_string:
        call_virtual(
            thread, properties, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
            key_string, value_string,
        )


cdef public Object* JVM_InitAgentProperties(Thread* thread, Object* properties) noexcept nogil:
    cdef Vector* arguments = &boot_state(thread.vm).arguments
    cdef Vector* pairs = &boot_state(thread.vm).properties
    cdef Buffer line = empty_buffer()
    cdef u32 i
    buffer_text(&line, "")
    for i in range(arguments.count):
        if i:
            buffer_text(&line, " ")
        buffer_text(&line, <const char*>arguments.items[i])
    set_property(thread, properties, "sun.jvm.args", line.data)
    free(line.data)
    set_property(thread, properties, "sun.jvm.flags", "")
    for i in range(0, pairs.count, 2):
        if strcmp(<const char*>pairs.items[i], "sun.java.command") == 0:
            set_property(thread, properties, "sun.java.command", <const char*>pairs.items[i + 1])
    return properties


cdef public Object* JVM_GetTemporaryDirectory(Thread* thread) noexcept nogil:
    """Where tools look for running VMs, whatever java.io.tmpdir says."""
    return new_string(thread, "/tmp")


cdef public i32 JVM_ActiveProcessorCount(Thread* caller) noexcept nogil:
    return <i32>min(flag(caller.vm, "ActiveProcessorCount"), 0x7FFFFFFF)


cdef public bint JVM_IsUseContainerSupport(Thread* caller) noexcept nogil:
    return flag(caller.vm, "UseContainerSupport") != 0


cdef public bint JVM_IsContainerized(Thread* caller) noexcept nogil:
    return flag(caller.vm, "IsContainerized") != 0


cdef public bint JVM_IsPreviewEnabled(Thread* caller) noexcept nogil:
    return flag(caller.vm, "EnablePreview") != 0


cdef public bint JVM_IsStaticallyLinked() noexcept nogil:
    return False
