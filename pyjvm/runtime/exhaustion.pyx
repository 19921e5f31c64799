"""The options that act on OutOfMemoryError, with HotSpot's messages."""

from libc.stdio cimport fflush, printf, snprintf, stdout
from libc.stdlib cimport free, system
from libc.string cimport strcspn, strspn
from posix.unistd cimport _exit, getpid

from pyjvm.heap.space cimport Heap
from pyjvm.runtime.exceptions cimport throw_out_of_memory
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.thread_records cimport registry_of, request_scrub
from pyjvm.runtime.threads cimport enter_native, enter_vm
from pyjvm.runtime.unwinding cimport exit_hosted_vm
from pyjvm.system.atomics cimport exchange
from pyjvm.system.buffer cimport Buffer, buffer_append, buffer_text, empty_buffer

cdef enum:
    OUT_OF_MEMORY_STATUS = 3
    LONGEST_NUMBER = 16


cdef void run_command(const char* text, const char* end) noexcept nogil:
    """%p stands for the process, and %% for a percent sign."""
    cdef Buffer command = empty_buffer()
    cdef char process[LONGEST_NUMBER]
    snprintf(process, sizeof(process), "%d", getpid())
    while text < end:
        if text[0] == b"%" and text[1] == b"p":
            buffer_text(&command, process)
            text += 2
        else:
            buffer_append(&command, text, 1)
            text += 2 if text[0] == b"%" and text[1] == b"%" else 1
    printf('#   Executing /bin/sh -c "%s"...\n', command.data)
    fflush(stdout)
    system(command.data)
    free(command.data)


cdef void run_commands(const char* commands, const char* message) noexcept nogil:
    cdef const char* end
    printf(
        '#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError="%s"\n', message, commands)
    while True:
        commands += strspn(commands, " ;\n")
        end = commands + strcspn(commands, ";\n")
        if end == commands:
            break
        run_command(commands, end)
        commands = end
    fflush(stdout)


cdef public void run_out_of_memory(Thread* thread, const char* message) noexcept nogil:
    cdef const char* commands = flag_text(thread.vm, "OnOutOfMemoryError")
    if commands[0] and not exchange(&(<Heap*>thread.vm.heap).has_run_out, True):
        enter_native(thread)
        run_commands(commands, message)
        enter_vm(thread)
    if flag(thread.vm, "ExitOnOutOfMemoryError"):
        printf("Terminating due to java.lang.OutOfMemoryError: %s\n", message)
        fflush(stdout)
        if registry_of(thread.vm).hosting.error == NULL:
            _exit(OUT_OF_MEMORY_STATUS)
        exit_hosted_vm(thread, OUT_OF_MEMORY_STATUS)
    throw_out_of_memory(thread, message)
    request_scrub(thread)
