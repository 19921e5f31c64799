"""A line for each event: milliseconds, tier, method, and what happened if not a compilation."""

from libc.stdio cimport fflush, fputs, printf, snprintf, stdout
from libc.stdlib cimport free

from pyjvm.interpreter.entries cimport source_of
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.messages cimport format_message
from pyjvm.system.events cimport NANOS_PER_MILLI
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.system.printable cimport make_printable
from pyjvm.system.types cimport i64
from pyjvm.tiering.journal cimport add_fields, begin_record, end_record
from pyjvm.tiering.state cimport C2_LEVEL, tiering_of


cdef public const char* level_name(u32 level) noexcept nogil:
    if level >= C2_LEVEL:
        return "c2"
    return <const char*>"c1" if level else <const char*>"stubs"


cdef public int osr_bci(const Method* method, u32 osr_step) noexcept nogil:
    return source_of(method.code).steps[osr_step].bci if osr_step else -1


cdef public void print_event(
    VM* vm, const char* tier, Method* method, u32 osr_step, const char* event
) noexcept nogil:
    cdef char place[32]
    place[0] = 0
    if osr_step:
        snprintf(place, sizeof(place), " osr @ %d", osr_bci(method, osr_step))
    cdef char* name = make_printable(format_message(vm, "%N::%s", method.owner.name, method.name))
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
    if tiering_of(vm).prints:
        print_event(vm, level_name(level), method, osr_step, event)
    if tiering_of(vm).journal:
        begin_record(vm, "event")
        add_fields(
            vm, "tmsns", monotonic_nanos(), method, level_name(level),
            <i64>osr_bci(method, osr_step), event,
        )
        end_record(vm)


cdef public void print_remarks(VM* vm, const char* remarks) noexcept nogil:
    if remarks[0] and not flag(vm, "KeepCompilerNotes"):
        fputs(remarks, stdout)
        fflush(stdout)
