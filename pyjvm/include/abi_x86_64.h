/* The System V convention for x86-64. Words 0 to 5 are rdi, rsi, rdx, rcx, r8 and r9; the extra
 * word is rax, which tells a variadic function how many vector registers it was given. */
#pragma once

enum { INTEGER_REGISTERS = 6, INTEGER_RESULT_WORD = EXTRA_WORD };

/* The types of jdk.internal.foreign.abi.x64.X86_64Architecture.StorageType. */
enum { STORAGE_INTEGER = 0, STORAGE_VECTOR = 1, STORAGE_STACK = 3, STORAGE_PLACEHOLDER = 4 };

/* By the JDK's number for a register: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9. */
INLINE int integer_register_word(int number) {
    static const signed char words[] = {EXTRA_WORD, 3, 2, -1, -1, -1, 1, 0, 4, 5};
    return number < (int)sizeof words ? words[number] : -1;
}

/* lea 9(%rip), %r10; jmp *(%r10) */
#define TRAMPOLINE "\x4c\x8d\x15\x09\x00\x00\x00\x41\xff\x22\xcc\xcc\xcc\xcc\xcc\xcc"

#define CALL_WITH_WORDS                                                                     \
    "push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"                            \
    "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"                                          \
    "push %rbx\n.cfi_offset %rbx, -24\n"                                                    \
    "mov %rsi, %rbx\n mov %rdi, %r11\n"                                                     \
    "test $1, %dl\n jnz 1f\n push %rax\n" /* so that the stack ends up aligned */           \
    "test %rdx, %rdx\n jz 2f\n"                                                             \
    "1: pushq 136(%rbx,%rdx,8)\n dec %rdx\n jnz 1b\n"                                       \
    "2: mov 0(%rbx), %rdi\n mov 8(%rbx), %rsi\n mov 16(%rbx), %rdx\n"                       \
    "mov 24(%rbx), %rcx\n mov 32(%rbx), %r8\n mov 40(%rbx), %r9\n mov 128(%rbx), %rax\n"    \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n movq 64+8*\\i(%rbx), %xmm\\i\n.endr\n"                \
    "call *%r11\n"                                                                          \
    "mov %rax, 128(%rbx)\n mov %rdx, 16(%rbx)\n movq %xmm0, 64(%rbx)\n"                     \
    "movq %xmm1, 72(%rbx)\n"                                                                \
    "mov -8(%rbp), %rbx\n leave\n.cfi_def_cfa %rsp, 8\n ret\n"

/* The return address is word 17, so the caller's stack arguments are words 18 and up. */
#define ENTER_CALLBACK                                                                      \
    "sub $136, %rsp\n.cfi_adjust_cfa_offset 136\n"                                          \
    "mov %rdi, 0(%rsp)\n mov %rsi, 8(%rsp)\n mov %rdx, 16(%rsp)\n"                          \
    "mov %rcx, 24(%rsp)\n mov %r8, 32(%rsp)\n mov %r9, 40(%rsp)\n"                          \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n movq %xmm\\i, 64+8*\\i(%rsp)\n.endr\n"                \
    "mov %r10, %rdi\n mov %rsp, %rsi\n call *8(%r10)\n"                                     \
    "mov 128(%rsp), %rax\n mov 16(%rsp), %rdx\n movq 64(%rsp), %xmm0\n"                     \
    "movq 72(%rsp), %xmm1\n"                                                                \
    "add $136, %rsp\n.cfi_adjust_cfa_offset -136\n ret\n"
