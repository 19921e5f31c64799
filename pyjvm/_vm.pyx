"""The one module that Python imports: it hands Python's values to the VM, and back."""

from libc.stdlib cimport exit, free
from libc.string cimport strdup

from tiering_protocol cimport BUILD_KEY

from pyjvm.cache cimport eviction, store
from pyjvm.classfile.parser cimport PARSE_PREVIEW, Rejection, parse_class
from pyjvm.jdk.boot.state cimport (
    add_boot_path, add_property, add_visible_flag, add_vm_argument, new_vm,
)
from pyjvm.launcher.program cimport STANDARD_ERROR, STANDARD_OUTPUT, Program, run_program
from pyjvm.runtime.flags cimport set_flag
from pyjvm.runtime.model cimport VM
from pyjvm.system cimport processor
from pyjvm.system.containers cimport vector_append
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u64

from os import fsencode


cdef bytes java_text(str text):
    """Bytes that Python could not decode become question marks."""
    return text.encode("utf-8", "replace")


cdef char* platform_text(str text) except NULL:
    return strdup(fsencode(text))


cdef VM* configured_vm(configuration) except NULL:
    cdef VM* vm = new_vm()
    for name, value in configuration.flags.items():
        set_flag(vm, java_text(name), fsencode(str(int(value) if type(value) is bool else value)))
    for name, value in configuration.visible_flags().items():
        kind = {bool: "Z", int: "J", float: "D"}[type(value)]
        is_given = name in configuration.given
        add_visible_flag(vm, java_text(name), java_text(str(value).lower()), ord(kind), is_given)
    for key, value in configuration.properties.items():
        add_property(vm, java_text(key), java_text(value))
    for argument in configuration.arguments:
        add_vm_argument(vm, java_text(argument))
    for module, path in configuration.boot_path():
        add_boot_path(vm, java_text(module), fsencode(path))
    return vm


cdef Program* new_program(int mode, str target, list arguments, dict options) except NULL:
    cdef Program* program = <Program*>allocate(sizeof(Program))
    program.mode = mode
    program.target = platform_text(target)
    for argument in arguments:
        vector_append(&program.arguments, platform_text(argument))
    if "-version" in options or "-showversion" in options:
        program.version_stream = STANDARD_ERROR
    if "--version" in options or "--show-version" in options:
        program.version_stream = STANDARD_OUTPUT
    if "-XshowSettings" in options:
        program.settings_option = platform_text("-XshowSettings" + options["-XshowSettings"])
    if "-d" in options:
        program.module_to_describe = platform_text(options["-d"])
    program.lists_modules = "--list-modules" in options
    program.is_dry_run = "--dry-run" in options
    return program


def run_command(configuration, mode, target, arguments, options):
    cdef VM* vm = configured_vm(configuration)
    cdef Program* program = new_program(mode, target, arguments, options)
    with nogil:
        run_program(vm, program)
    return {
        "status": program.status,
        "lacks_boot_layer": program.lacks_boot_layer,
        "lacks_main": program.lacks_main,
        "uncaught": [
            (<char*>program.uncaught.items[i]).decode("utf-8", "replace")
            for i in range(program.uncaught.count)
        ],
    }


def exit_process(int status):
    exit(status)


def check_class_file(bytes data, bint allows_preview):
    cdef Rejection rejection
    cdef void* file = parse_class(data, len(data), NULL, PARSE_PREVIEW * allows_preview, &rejection)
    if file == NULL:
        return (b"%s: %s" % (rejection.error, rejection.message)).decode("utf-8", "replace")
    free(file)


def extend_key(u64 key, bytes data):
    return store.extend_key(key, <const char*>data, len(data))


def trim_cache(cache, u64 limit):
    eviction.trim_cache(fsencode(cache), limit)


def processor_level():
    return processor.processor_level()


def build_key():
    return BUILD_KEY
