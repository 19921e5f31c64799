"""The text of the VM's messages.

Formats are printf's, with these conversions added:
  %N  const char*   an internal class name, with dots
  %T  const char*   the first type of a descriptor, as Java writes it
  %M  Method*       "int pkg.Owner.name(long)"
  %S  3 const char* the same from a class name (or NULL), a method name and a descriptor
  %K  Class*        "class", "abstract class" or "interface"
  %O  Loader*       "'app'"
  %W  Class*        "pkg.A is in unnamed module of loader 'app'"
  %P  Class*        the same, and the parent of the loader
  %J  2 Class*      where both are, in one clause if that is the same module
"""

from pyjvm.runtime.model cimport VM
from pyjvm.system.varargs cimport va_list

# The caller frees the result. Neither collects.
cdef extern char* format_message(VM* vm, const char* format, ...) noexcept nogil
cdef extern char* format_arguments(VM* vm, const char* format, va_list arguments) noexcept nogil
# A NUL-ended copy, which the caller frees.
cdef extern char* copy_text(const char* text, size_t length) noexcept nogil
