"""Java arrays as Python sequences and buffers."""

from pyjvm.bridge.wrappers.objects cimport ClassInfo

# A new array of a primitive type, with the elements at `data`.
cdef object copied_array(ClassInfo info, const void* data, Py_ssize_t length)
