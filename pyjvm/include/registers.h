/* What the collector and virtual threads need to know of the processor's calling convention. */
#pragma once

#define ASSEMBLY_FUNCTION(name, body)                                                              \
    __asm__(".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n"                \
            ".type " #name ", %function\n" #name ":\n" body ".size " #name ", .-" #name "\n"       \
            ".popsection\n")

/* SAVE_REGISTERS leaves SAVED_WORDS words at the stack pointer: the callee-saved registers, and
 * the return address at RETURN_WORD. */
#if defined(__x86_64__)

#define SAVED_WORDS 7
#define RETURN_WORD 6
#define SAVE_REGISTERS "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
#define RESTORE_REGISTERS "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\n"
#define CALL_WITH_SAVED(target) "mov %rsp, %rsi\npush %rsi\ncall " #target "\nadd $56, %rsp\n"
#define EXCHANGE_STACKS "mov %rsp, (%rdi)\nmov %rsi, %rsp\nmov %rdx, %rdi\n"
#define ENTRY_WORDS 1 /* what a function expects between its stack pointer and 16-byte alignment */

#elif defined(__aarch64__)

#define SAVED_WORDS 20
#define RETURN_WORD 1
#define EACH_PAIR(op)                                                                              \
    op " x29, x30, [sp]\n" op " x19, x20, [sp, 16]\n" op " x21, x22, [sp, 32]\n"                   \
    op " x23, x24, [sp, 48]\n" op " x25, x26, [sp, 64]\n" op " x27, x28, [sp, 80]\n"               \
    op " d8, d9, [sp, 96]\n" op " d10, d11, [sp, 112]\n" op " d12, d13, [sp, 128]\n"               \
    op " d14, d15, [sp, 144]\n"
#define SAVE_REGISTERS "sub sp, sp, 160\n" EACH_PAIR("stp")
#define RESTORE_REGISTERS EACH_PAIR("ldp") "add sp, sp, 160\n"
#define CALL_WITH_SAVED(target) "mov x1, sp\nbl " #target "\nldr x30, [sp, 8]\nadd sp, sp, 160\n"
#define EXCHANGE_STACKS "mov x3, sp\nstr x3, [x0]\nmov sp, x1\nmov x0, x2\n"
#define ENTRY_WORDS 0

#endif

/* Defines name(argument) as target(argument, saved words). C cannot do this: a function may
 * have put the registers to its own use before its first statement. */
#define DEFINE_SAVING_REGISTERS(name, target)                                                      \
    ASSEMBLY_FUNCTION(name, SAVE_REGISTERS CALL_WITH_SAVED(target) "ret\n")

/* Defines name(void **save, void *resume, void *argument). It stores where it leaves the caller's
 * saved words, and returns through those at `resume` with `argument` as the first argument. */
#define DEFINE_STACK_SWITCH(name)                                                                  \
    ASSEMBLY_FUNCTION(name, SAVE_REGISTERS EXCHANGE_STACKS RESTORE_REGISTERS "ret\n")

/* Where the stack pointer was before the running function was called. */
#define caller_stack_pointer() ((char *)__builtin_dwarf_cfa())

/* Zeroes what returned calls left below the caller's frame. Later frames would inherit it in
 * the slots that they never write, where it could pass for references. */
static __attribute__((noinline, unused)) void scrub_dead_stack(void) {
    char dead[32 << 10];
    __builtin_memset(dead, 0, sizeof dead);
    __asm__ volatile("" ::"r"(dead) : "memory");
}
