"""What the VM knows of the places that the JDK's class loaders read from.

It lives in the loader's arena, and takes no lock: lists only grow.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.jdk.loaders.jars cimport Jar
from pyjvm.runtime.model cimport Loader, Thread
from pyjvm.runtime.modules cimport Package
from pyjvm.system.types cimport u8

# What the classes of one package from one place have in common, once the JDK has let one in.
cdef public struct Admission:
    Admission* next
    const Package* package
    Object* protection_domain  # the loader holds it
    const char* source

cdef public struct Place:
    Place* next
    Object* reader  # a URLClassPath.Loader, a ModuleReader, or one of the image's LoadedModules
    Jar jar  # if it has a file
    const char* folder  # or NULL
    Admission* admissions

# These two give NULL if they throw.
cdef extern Place* place_for(Thread* thread, Loader* loader, Object* reader) noexcept nogil
# The first place on a built-in loader's class path that may have the file, or NULL. `header` is as
# find_jar_entry leaves it.
cdef extern Place* search_class_path(
    Thread* thread, Loader* loader, Object* class_path, const char* file_name, const u8** header
) noexcept nogil
cdef extern const Admission* admission_of(const Place* place, const Package* package) noexcept nogil
# Not yet in any place's list. `location` is the URL of the code source. May throw.
cdef extern Admission* new_admission(
    Thread* thread, Loader* loader, const Package* package, Object* domain, Object* location
) noexcept nogil
cdef extern void add_admission(Place* place, Admission* admission) noexcept nogil
