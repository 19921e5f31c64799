"""Calls whose arguments are lists, dicts, flat buffers or functions, with no Python code run."""

from cpython.object cimport PyObject

from pyjvm.bridge.calling.calls cimport Overload

# As `invoke`. It gives NotImplemented wherever `conversions` has more to do, or an error to report.
cdef object invoke_converting(Overload overload, subject, PyObject** arguments)
