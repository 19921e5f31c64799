"""A line for each event: milliseconds, tier, method, and what happened if not a compilation."""

from libc.stdio cimport fflush, printf, snprintf, stdout
from libc.stdlib cimport free

from pyjvm.interpreter.entries cimport source_of
from pyjvm.runtime.messages cimport format_message
from pyjvm.system.events cimport NANOS_PER_MILLI
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.tiering.state cimport C2_LEVEL, tiering_of


cdef public void print_event(
    VM* vm, const char* tier, Method* method, u32 osr_step, const char* event
) noexcept nogil:
    cdef char place[32]
    place[0] = 0
    if osr_step:
        snprintf(place, sizeof(place), " osr @ %d", source_of(method.code).steps[osr_step].bci)
    cdef char* name = format_message(vm, "%N::%s", method.owner.name, method.name)
    printf(
        "%7ld  %-5s %s (%u bytes)%s%.*s%s\n",
        <long>((monotonic_nanos() - tiering_of(vm).started) // NANOS_PER_MILLI), tier, name,
        method.info.code.length, place, <int>(event[0] != 0), <const char*>" ", event,
    )
    fflush(stdout)
    free(name)


cdef public void log_compilation(
    VM* vm, Method* method, u32 level, u32 osr_step, const char* event
) noexcept nogil:
    cdef const char* tier = "c2"
    if level < C2_LEVEL:
        tier = <const char*>"c1" if level else <const char*>"stubs"
    if tiering_of(vm).prints:
        print_event(vm, tier, method, osr_step, event)
