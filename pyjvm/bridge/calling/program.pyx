"""Runs a main method in an open VM, on the calling thread."""

from pyjvm.bridge.machine.crossing cimport (
    Crossing, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.objects cimport ClassInfo, Realm, check_pending, reference_of
from pyjvm.bridge.wrappers.values cimport python_reference
from pyjvm.classfile.format cimport ACC_PRIVATE
from pyjvm.heap.layout cimport Object, array_data, array_length, expand
from pyjvm.launcher.program cimport invoke_main
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.java_threads cimport live_java_threads
from pyjvm.runtime.members cimport find_method
from pyjvm.runtime.model cimport Class, Method, Thread
from pyjvm.runtime.parking cimport carrier_behind
from pyjvm.runtime.thread_records cimport Carrier
from pyjvm.system.types cimport u32


cdef Method* main_method(Class* cls, const char* descriptor) noexcept nogil:
    cdef Method* main = find_method(cls, "main", descriptor)
    return main if main and not main.access & ACC_PRIVATE else NULL


cdef void find_and_invoke_main(Thread* thread, Class* cls, Object* words) noexcept nogil:
    """JLS 12.1.4"""
    cdef Method* main = main_method(cls, "([Ljava/lang/String;)V")
    if main == NULL:
        main = main_method(cls, "()V")
    if main == NULL:
        throw_new(thread, "java/lang/NoSuchMethodError", "%N has no main method", cls.name)
    elif initialize_class(thread, cls):
        invoke_main(thread, cls, main, words)


cdef int call_main(ClassInfo info, words) except -1:
    cdef Crossing crossing
    cdef Object* array
    enter_java(info.realm.machine, &crossing, frame_top())
    try:
        array = reference_of(words)
        start_java(&crossing)
        find_and_invoke_main(crossing.thread, info.cls, array)
        finish_java(&crossing)
        return check_pending(info.realm, &crossing)
    finally:
        leave_java(&crossing)


cdef list user_threads(Realm realm):
    """Those that Java started, and that are not daemons."""
    cdef Crossing crossing
    cdef Object* threads
    cdef Object* thread
    cdef Carrier* carrier
    cdef int i
    found = []
    enter_java(realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        threads = live_java_threads(crossing.thread)
        finish_java(&crossing)
        check_pending(realm, &crossing)
        for i in range(array_length(threads)):
            thread = <Object*>expand((<u32*>array_data(threads))[i])
            carrier = carrier_behind(crossing.thread.vm, thread)
            if carrier != NULL and not carrier.is_daemon and is_started_by_java(carrier):
                found.append(python_reference(realm, &crossing, thread))
        return found
    finally:
        leave_java(&crossing)


cdef inline bint is_started_by_java(const Carrier* carrier) noexcept nogil:
    """One that has only just been started has no OS thread yet."""
    return carrier.os_thread == 0 or carrier.guest != NULL


def run_main(ClassInfo info, words):
    earlier = {id(thread): thread for thread in user_threads(info.realm)}
    call_main(info, words)
    while started := [thread for thread in user_threads(info.realm) if id(thread) not in earlier]:
        started[0].join()
