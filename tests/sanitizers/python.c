/* Python with the sanitizers' run time, set up for a VM that places memory and switches stacks.
 * A preloaded run time would also get into HotSpot and the C compiler. */
#include <Python.h>
#include <dlfcn.h>
#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#define GB ((size_t)1 << 30)
#define DEEPEST_JUMP (1 << 20)

/* The VM frees little at exit, handles faults itself, and needs every local on the real stack. */
const char *__asan_default_options(void) {
    return "log_path='" REPORTS "/address':"
           "protect_shadow_gap=0:detect_leaks=0:allocator_may_return_null=1:"
           "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
           "detect_stack_use_after_return=0:quarantine_size_mb=32";
}

void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

/* Beside the other sanitizer, gcc's writes only to standard error, which few tests look at. */
void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    FILE *log = fopen(REPORTS "/undefined", "ae");
    if (log) {
        fprintf(log, "ERROR: %s:%u: %s\n", file, line, message);
        fclose(log);
    }
}

/* The run time would leave the poison of arenas and dead stacks to the next user of the pages. */
int munmap(void *start, size_t size) {
    size_t scale, offset, page = getpagesize();
    __asan_get_shadow_mapping(&scale, &offset);
    size_t first = ((size_t)start >> scale) + offset;
    size_t end = first + ((size + page - 1 & -page) >> scale);
    for (size_t at = first; at < end;) {
        size_t whole_pages = at % page ? 0 : end - at & -page;
        if (whole_pages) {
            syscall(SYS_madvise, at, whole_pages, MADV_DONTNEED);
            at += whole_pages;
        } else {
            *(volatile char *)at++ = 0;
        }
    }
    return syscall(SYS_munmap, start, size);
}

/* The run time cleans up after a jump only on a stack that it knows. Each jump buffer of the VM
 * lies just above the frames that its jump leaves. */
void __asan_handle_no_return(void) {}

static void (*jump_in_libc)(jmp_buf, int) __attribute__((noreturn));

void longjmp(jmp_buf buffer, int value) {
    char *here = __builtin_frame_address(0);
    size_t depth = (char *)buffer - here;
    if (depth < DEEPEST_JUMP) __asan_unpoison_memory_region(here, depth);
    jump_in_libc(buffer, value);
}

void *__interceptor_dlopen(const char *path, int mode);

/* The run time would end the process for that flag, with which capstone loads its library. */
void *dlopen(const char *path, int mode) {
    return __interceptor_dlopen(path, mode & ~RTLD_DEEPBIND);
}

/* The VM's addresses lie where the run time has mapped shadow memory for its own gap. Of that, about
 * 4 to 6 GB is the shadow of 16 to 32 GB, which is left to the heap. The snapshot is at 3 GB. */
int main(int count, char **arguments) {
    syscall(SYS_munmap, 3 * GB, GB / 2);
    syscall(SYS_munmap, 16 * GB, 16 * GB);
    jump_in_libc = dlsym(dlopen("libc.so.6", RTLD_NOW), "longjmp");
    return Py_BytesMain(count, arguments);
}
