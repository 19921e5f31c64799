"""The VM as a program without Python, so that it can be built for another processor.

Each argument is a letter and a text. launch.py writes them.
"""

from libc.string cimport strchr

from pyjvm.jdk.boot.state cimport add_property, new_vm
from pyjvm.launcher.program cimport Program, run_program
from pyjvm.runtime.flags cimport set_flag
from pyjvm.runtime.model cimport VM
from pyjvm.system.containers cimport vector_append
from pyjvm.system.memory cimport allocate


cdef char* cut_value(char* setting) noexcept nogil:
    cdef char* separator = strchr(setting, c'=')
    separator[0] = 0
    return separator + 1


cdef public int main(int count, char** arguments) noexcept nogil:
    cdef VM* vm = new_vm()
    cdef Program* program = <Program*>allocate(sizeof(Program))
    cdef char* text
    cdef int i
    for i in range(1, count):
        text = arguments[i] + 1
        if arguments[i][0] == c'F':
            set_flag(vm, text, cut_value(text))
        elif arguments[i][0] == c'P':
            add_property(vm, text, cut_value(text))
        elif arguments[i][0] == c'A':
            vector_append(&program.arguments, text)
        else:
            program.mode = arguments[i][0] - c'0'
            program.target = text
    run_program(vm, program)
    return program.status
