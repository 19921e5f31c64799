"""The first run leaves a plan, the second carries it out and captures the result, and the later
ones restore that. The capture comes before any Java code, so nothing of the run can be in it.
"""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strlen

from pyjvm.cache.digest cimport Digest, build_digest, digest_of, digest_with
from pyjvm.cache.eviction cimport trim_cache
from pyjvm.cache.store cimport PATH_MAX, open_store, write_sealed
from pyjvm.classfile.format cimport ClassFile, class_name_at
from pyjvm.jdk.boot.image cimport open_image
from pyjvm.jdk.boot.state cimport boot_state
from pyjvm.jdk.snapshot.contents cimport capture_classes, map_metadata, restore_classes
from pyjvm.jdk.snapshot.files cimport (
    NAME_SIZE, has_file, map_snapshot, name_file, unmap_snapshot, write_snapshot,
)
from pyjvm.jdk.snapshot.plans cimport Plan, carry_out_plan, count_plannable, take_plan, write_plan
from pyjvm.jdk.snapshot.state cimport Header, Snapshot, padded, size_of
from pyjvm.runtime.classes cimport load_first_classes
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.runtime.loading.state cimport registry_of
from pyjvm.system.memory cimport allocate
from pyjvm.system.types cimport u8, u64

cdef enum:
    SMALLEST_HEAP = 16 << 20  # each class has its mirror from the start
    TOLERATED_GROWTH = 16  # a snapshot is made again if a run loads more than one class in so many


cdef bint is_wanted(VM* vm) noexcept nogil:
    """A snapshot's classes have keys in the class cache, so that must be in use."""
    return (
        flag(vm, "UseBootSnapshot") and registry_of(vm).boot_archive.archive != NULL
        and flag(vm, "MaxHeapSize") >= SMALLEST_HEAP and boot_state(vm).boot_path.count == 0
        and not flag(vm, "PrintClassLoading") and not flag(vm, "BytecodeVerificationLocal"))


cdef void identify(VM* vm, const struct_stat* image, Snapshot* snapshot) noexcept nogil:
    """Nobody can set a file's time of change, so the stamp is new whenever the bytes are."""
    cdef const char* program = flag_text(vm, "ProgramName")
    cdef Digest key = digest_with(build_digest(), image.st_size)
    snapshot.image_stamp = digest_of(
        digest_with(digest_with(key, image.st_dev), image.st_ino),
        &image.st_ctim, sizeof(image.st_ctim))
    key = digest_with(digest_with(key, flag(vm, "EnablePreview")), flag(vm, "Finalization"))
    snapshot.key = digest_of(key, program, strlen(program))


cdef Snapshot* open_snapshot(VM* vm, const struct_stat* image) noexcept nogil:
    cdef Snapshot* snapshot = <Snapshot*>allocate(sizeof(Snapshot))
    snprintf(snapshot.folder, PATH_MAX, "%s/boot", flag_text(vm, "CacheDirectory"))
    if open_store(snapshot.folder) and map_metadata(vm):
        identify(vm, image, snapshot)
        return snapshot
    free(snapshot)
    return NULL


# ---- Whether the JDK at hand has the classes that a snapshot was made from

cdef Digest digest_class_files(Thread* thread, const Header* header) noexcept nogil:
    cdef const ClassFile* file = <const ClassFile*>(header + 1)
    cdef Digest digest = Digest(0, 0)
    cdef size_t size = 0, _
    cdef u8* data
    for _ in range(header.file_count):
        data = thread.vm.hooks.read_boot_class(thread, class_name_at(file, file.this_class), &size)
        digest = digest_of(digest, data, size if data else 0)
        free(data)
        file = <const ClassFile*>(<const char*>file + padded(file.size))
    return digest


cdef char* name_voucher(const Snapshot* snapshot, const Header* header, char* name) noexcept nogil:
    """An empty file, which spares later runs on this very image the comparison."""
    cdef Digest key = digest_of(header.class_files, &snapshot.image_stamp, sizeof(Digest))
    return name_file(key, ".voucher", name)


cdef bint fits_image(Thread* thread, const Snapshot* snapshot, const Header* header) noexcept nogil:
    cdef char name[NAME_SIZE]
    if has_file(snapshot, name_voucher(snapshot, header, name)):
        return True
    if open_image(thread):
        return False
    cdef Digest found = digest_class_files(thread, header)
    if found.low != header.class_files.low or found.high != header.class_files.high:
        return False
    write_sealed(snapshot.folder, name, "", 0)
    return True


# ---- The start and the end

cdef bint restore(Thread* thread, const Snapshot* snapshot) noexcept nogil:
    cdef const Header* header = map_snapshot(snapshot)
    if header == NULL:
        return False
    if fits_image(thread, snapshot, header):
        restore_classes(thread, header)
        return True
    unmap_snapshot(header)
    return False


cdef void capture(Thread* thread, const Snapshot* snapshot) noexcept nogil:
    cdef char name[NAME_SIZE]
    cdef Header* header = capture_classes(thread.vm)
    cdef u64 limit = flag(thread.vm, "CacheSize")
    if header and size_of(header) < limit:
        trim_cache(flag_text(thread.vm, "CacheDirectory"), limit - size_of(header))
        header.class_files = digest_class_files(thread, header)
        write_snapshot(snapshot, header)
        write_sealed(snapshot.folder, name_voucher(snapshot, header, name), "", 0)


cdef bint make(Thread* thread, const Snapshot* snapshot) noexcept nogil:
    cdef Plan plan = take_plan(snapshot)
    if plan.data == NULL:
        return False
    cdef bint is_possible = open_image(thread) == NULL
    if is_possible:
        load_first_classes(thread)
        carry_out_plan(thread, plan)
        capture(thread, snapshot)
    free(plan.data)
    return is_possible


cdef public void load_snapshot(Thread* thread, const struct_stat* image) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef Snapshot* snapshot = open_snapshot(vm, image) if is_wanted(vm) else NULL
    boot_state(vm).snapshot = snapshot
    if snapshot and (make(thread, snapshot) or restore(thread, snapshot)):
        snapshot.ready_count = vm.boot_loader.defined.count


cdef public void snapshot_stop(VM* vm) noexcept nogil:
    cdef Snapshot* snapshot = <Snapshot*>boot_state(vm).snapshot
    if snapshot == NULL:
        return
    if count_plannable(vm, snapshot.ready_count) > snapshot.ready_count // TOLERATED_GROWTH:
        write_plan(vm, snapshot)
