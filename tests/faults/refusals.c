/* Has the kernel refuse this process executable memory, as sandboxes and hardened services do. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define REQUIRE(value, skipped) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)
#define MASK(bits) BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits)

/* Calls that have all these bits in their third and fourth arguments fail, in every thread. */
static int refuse(unsigned call, unsigned protection, unsigned flags) {
    struct sock_filter steps[] = {
        LOAD(nr), REQUIRE(call, 7),
        LOAD(args[2]), MASK(protection), REQUIRE(protection, 4),
        LOAD(args[3]), MASK(flags), REQUIRE(flags, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program);
}

int anonymous_files(void) { return refuse(SYS_memfd_create, 0, 0); }
int shared_code(void) { return refuse(SYS_mmap, PROT_EXEC, MAP_SHARED); }
int new_code(void) {
    return refuse(SYS_mprotect, PROT_EXEC, 0) || refuse(SYS_mmap, PROT_EXEC, MAP_ANONYMOUS);
}
int libraries(void) { return refuse(SYS_mmap, PROT_EXEC, MAP_PRIVATE); }
