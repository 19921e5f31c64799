"""Sends a few of the JDK's own calls to the VM first, to spare a short program their set-up.

Only one calling class is diverted, so the VM's function can always go on to the real method.
"""

from pyjvm.runtime.model cimport Class, Method, Thread

cdef extern bint has_detour(const Class* user, const Method* callee) noexcept nogil
# For vm.hooks.detour.
cdef extern Method* detour_for(Thread* thread, Class* user, Method* callee) noexcept nogil
