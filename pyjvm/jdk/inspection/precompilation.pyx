"""Loading, verifying and translating fill the cache of classes on the way."""

from libc.stdio cimport FILE, fclose, fopen, fprintf, getline, stderr
from libc.stdlib cimport free
from libc.string cimport strcmp, strcspn

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_NATIVE
from pyjvm.heap.layout cimport Object
from pyjvm.interpreter.entries cimport code_of
from pyjvm.jdk.boot.lifecycle cimport describe_exception
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport find_class, loader_of
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.initialization cimport link_class
from pyjvm.runtime.model cimport Class, Method
from pyjvm.system.containers cimport Vector, vector_release
from pyjvm.system.types cimport u32
from pyjvm.tiering.lifecycle cimport tiering_stop
from pyjvm.tiering.policy cimport ensure_history
from pyjvm.tiering.prelinking cimport link_without_running
from pyjvm.tiering.state cimport STAND_IN_LEVEL, tiering_of


cdef void report_failure(Thread* thread, const char* name) noexcept nogil:
    cdef Vector lines = Vector(NULL, 0, 0)
    cdef u32 i
    describe_exception(thread.vm, take_pending(thread), &lines)
    fprintf(stderr, "Skipped %s: %s\n", name, lines.items[0] if lines.count else <void*>name)
    for i in range(lines.count):
        free(lines.items[i])
    vector_release(&lines)


cdef void prepare_methods(Thread* thread, Class* cls) noexcept nogil:
    cdef Method* method
    cdef int i
    for i in range(cls.method_count):
        method = &cls.methods[i]
        if not method.access & (ACC_ABSTRACT | ACC_NATIVE) and strcmp(method.name, "<clinit>"):
            link_without_running(thread, code_of(thread.vm, method))
            ensure_history(thread.vm, method).is_queued = True


cdef void prepare_class(Thread* thread, const char* name) noexcept nogil:
    cdef Object* loader = call_static(
        thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"
    ).p
    cdef Class* cls = NULL
    if not thread.pending:
        cls = find_class(thread, loader_of(thread, loader), name)
    if cls == NULL or not link_class(thread, cls):
        report_failure(thread, name)
    elif not cls.loader.trusted:  # the JDK's own classes hide those of the same name
        prepare_methods(thread, cls)


cdef public void precompile_classes(Thread* thread, const char* path) noexcept nogil:
    cdef FILE* names = fopen(path, "re")
    cdef char* line = NULL
    cdef size_t room = 0
    if names == NULL:
        fprintf(stderr, "pyjvm warning: cannot read %s\n", path)
        return
    tiering_stop(thread.vm)
    tiering_of(thread.vm).links_early = False
    while getline(&line, &room, names) > 0:
        line[strcspn(line, "\n")] = 0
        prepare_class(thread, line)
    tiering_of(thread.vm).level = STAND_IN_LEVEL
    free(line)
    fclose(names)
