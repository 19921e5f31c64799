"""Reads class files from a jar that the JDK has open, through the JDK's own tables."""

from pyjvm.cache.archives cimport RecordKey
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.classes cimport ParsedClass
from pyjvm.runtime.model cimport Thread
from pyjvm.system.types cimport i32, i64, u8, u64

cdef enum:
    FILTER_WORDS = 16

cdef public struct Jar:
    Object* file  # the JarFile
    Object* directory  # this and the next two are ZipFile.Source's `cen`, `table` and `entries`
    Object* buckets
    Object* links
    const i32* descriptor  # in its FileDescriptor, where it becomes -1 if the jar is closed
    i64 start  # where the zip data begins in the file
    bint is_signed
    u64 versioned[FILTER_WORDS]  # a bit, by its hash, for each name that has other versions
    bint has_archive  # it is opened when the first class is read
    RecordKey archive
    RecordKey stamp  # for aliases; it changes with the file, and from one copy of that to the next

# What it refers to is kept with `holder`. It gets no file if the JarFile is closed. May throw.
cdef extern void describe_jar(
    Thread* thread, Jar* jar, Object* file, Object* holder
) noexcept nogil
# False if JarFile.getEntry would find nothing. Otherwise `header` is the entry's in the central
# directory, or NULL if the case is not a plain one. `name` is ASCII. May throw.
cdef extern bint find_jar_entry(
    Thread* thread, const Jar* jar, const char* name, const u8** header
) noexcept nogil
# It has no file if anything is unusual or wrong. Throws nothing.
cdef extern ParsedClass read_jar_class(Thread* thread, Jar* jar, const u8* header) noexcept nogil
