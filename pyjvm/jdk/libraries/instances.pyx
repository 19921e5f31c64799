"""Remembers, for the whole process, which VM each JNI library was given to."""

from libc.stdlib cimport free
from posix.dlfcn cimport RTLD_LAZY, dlclose
from posix.fcntl cimport O_CLOEXEC, O_RDONLY, open
from posix.stat cimport fstat, struct_stat
from posix.unistd cimport close

from pyjvm.jdk.libraries.copies cimport open_from_memory
from pyjvm.jdk.libraries.elf cimport Image, map_image, unmap_image
from pyjvm.system.ledger cimport forget_memory
from pyjvm.system.locks cimport Lock, lock_acquire, lock_release
from pyjvm.system.memory cimport allocate

cdef struct Claim:
    Claim* next
    void* handle
    void* owner  # a JavaVM*, which no later VM can have

cdef Lock claims_lock
cdef Claim* claims


cdef Claim** place_of(void* handle) noexcept nogil:
    cdef Claim** place = &claims
    while place[0] and place[0].handle != handle:
        place = &place[0].next
    return place


cdef bint claim(VM* vm, void* handle) noexcept nogil:
    lock_acquire(&claims_lock)
    cdef Claim** place = place_of(handle)
    if place[0] == NULL:
        place[0] = <Claim*>allocate(sizeof(Claim))
        place[0][0] = Claim(NULL, handle, vm.jni)
        forget_memory(place[0])
    cdef bint is_ours = place[0].owner == vm.jni
    lock_release(&claims_lock)
    return is_ours


cdef public void* own_instance(VM* vm, void* handle, const char* path) noexcept nogil:
    cdef struct_stat facts
    cdef Image image
    cdef void* instance = NULL
    if claim(vm, handle):
        return handle
    cdef int descriptor = open(path, O_RDONLY | O_CLOEXEC)
    if fstat(descriptor, &facts) == 0 and map_image(&image, descriptor, facts.st_size):
        instance = open_from_memory("jni", image.data, image.size, RTLD_LAZY)
        unmap_image(&image)
    close(descriptor)
    dlclose(handle)
    return instance


cdef public void disown_instance(void* handle) noexcept nogil:
    lock_acquire(&claims_lock)
    cdef Claim** place = place_of(handle)
    cdef Claim* found = place[0]
    if found:
        place[0] = found.next
    lock_release(&claims_lock)
    free(found)
