"""Answers for what pyjvm does not have: HotSpot's archives, agents, JFR and vector units."""

from libc.stdio cimport fputs, stderr

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Thread
from pyjvm.runtime.strings cimport new_string
from pyjvm.system.types cimport i32, i64


cdef void refuse(Thread* thread, const char* what) noexcept nogil:
    throw_new(thread, "java/lang/UnsupportedOperationException", "pyjvm does not support %s", what)


# ---- Class data sharing. Told that it is off, the JDK does not call its other natives.

cdef public i32 JVM_GetCDSConfigStatus() noexcept nogil:
    return 0


cdef public i64 JVM_GetRandomSeedForDumping() noexcept nogil:
    return 0


cdef public void JVM_InitializeFromArchive(Thread* thread, Object* mirror) noexcept nogil:
    """With its fields left null, the class makes their values itself."""


cdef public void JVM_DumpClassListToFile(Thread* thread, Object* path) noexcept nogil:
    refuse(thread, "class data sharing")


cdef public void JVM_DumpDynamicArchive(Thread* thread, Object* path) noexcept nogil:
    refuse(thread, "class data sharing")


cdef public bint JVM_AOTEndRecording(Thread* thread) noexcept nogil:
    """Whether a recording was in progress."""
    return False


# ---- Agents and the flight recorder

cdef public bint JVM_PrintWarningAtDynamicAgentLoad() noexcept nogil:
    return False


cdef public void Native_sun_instrument_InstrumentationImpl_loadAgent0(
    Thread* thread, Object* path
) noexcept nogil:
    # This is a jar's Launcher-Agent-Class, and the launcher does not print why it failed.
    fputs("Error: pyjvm does not support Java agents.\n", stderr)
    refuse(thread, "Java agents")


cdef public void Native_jdk_jfr_internal_JVM_registerNatives(Thread* thread) noexcept nogil:
    """The JDK catches this, and reports that the flight recorder is not available."""
    refuse(thread, "the flight recorder")


# ---- The vector API then uses its own Java code, on the smallest vectors.

cdef public i32 Native_jdk_internal_vm_vector_VectorSupport_registerNatives(
    Thread* thread
) noexcept nogil:
    return 0


cdef public i32 Native_jdk_internal_vm_vector_VectorSupport_getMaxLaneCount(
    Thread* thread, Object* element_type
) noexcept nogil:
    return -1


cdef public Object* Native_jdk_internal_vm_vector_VectorSupport_getCPUFeatures(
    Thread* thread
) noexcept nogil:
    return new_string(thread, "")
