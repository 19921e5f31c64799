from pyjvm.runtime.model cimport VM

# A VM that has not booted, told all that is in a completed launcher Configuration.
cdef VM* configured_vm(configuration) except NULL
