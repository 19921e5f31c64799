/* AAPCS64, as Linux has it. Words 0 to 7 are x0 to x7; the extra word is x8, which points to
 * where a large result goes. */
#pragma once

enum { INTEGER_REGISTERS = 8, INTEGER_RESULT_WORD = 0 };

/* The types of jdk.internal.foreign.abi.aarch64.AArch64Architecture.StorageType. */
enum { STORAGE_INTEGER = 0, STORAGE_VECTOR = 1, STORAGE_STACK = 2, STORAGE_PLACEHOLDER = 3 };

INLINE int integer_register_word(int number) {
    return number < INTEGER_REGISTERS ? number : number == INTEGER_REGISTERS ? EXTRA_WORD : -1;
}

/* adr x16, .+16; ldr x17, [x16]; br x17 */
#define TRAMPOLINE "\x90\x00\x00\x10\x11\x02\x40\xf9\x20\x02\x1f\xd6\x00\x00\x00\x00"

#define MOVE_ARGUMENTS(pair, single, base)                                                  \
    pair " x0, x1, [" base "]\n" pair " x2, x3, [" base ", 16]\n"                           \
    pair " x4, x5, [" base ", 32]\n" pair " x6, x7, [" base ", 48]\n"                       \
    pair " d0, d1, [" base ", 64]\n" pair " d2, d3, [" base ", 80]\n"                       \
    pair " d4, d5, [" base ", 96]\n" pair " d6, d7, [" base ", 112]\n"                      \
    single " x8, [" base ", 128]\n"

#define MOVE_RESULTS(pair, base)                                                            \
    pair " x0, x1, [" base "]\n" pair " d0, d1, [" base ", 64]\n"                           \
    pair " d2, d3, [" base ", 80]\n"

#define CALL_WITH_WORDS                                                                     \
    "stp x29, x30, [sp, -32]!\n.cfi_def_cfa_offset 32\n"                                    \
    ".cfi_offset 29, -32\n.cfi_offset 30, -24\n"                                            \
    "mov x29, sp\n.cfi_def_cfa_register 29\n"                                               \
    "str x19, [sp, 16]\n.cfi_offset 19, -16\n"                                              \
    "mov x19, x1\n mov x16, x0\n cbz x2, 2f\n"                                              \
    "sub x9, x29, x2, lsl 3\n and sp, x9, -16\n add x10, x19, 144\n"                        \
    "1: sub x2, x2, 1\n ldr x9, [x10, x2, lsl 3]\n str x9, [sp, x2, lsl 3]\n cbnz x2, 1b\n" \
    "2:\n" MOVE_ARGUMENTS("ldp", "ldr", "x19") "blr x16\n" MOVE_RESULTS("stp", "x19")       \
    "mov sp, x29\n ldr x19, [sp, 16]\n ldp x29, x30, [sp], 32\n.cfi_def_cfa 31, 0\n ret\n"

/* The return address is word 17, so the caller's stack arguments are words 18 and up. */
#define ENTER_CALLBACK                                                                      \
    "sub sp, sp, 144\n.cfi_def_cfa_offset 144\n str x30, [sp, 136]\n.cfi_offset 30, -8\n"   \
    MOVE_ARGUMENTS("stp", "str", "sp")                                                      \
    "mov x0, x16\n mov x1, sp\n ldr x17, [x16, 8]\n blr x17\n" MOVE_RESULTS("ldp", "sp")    \
    "ldr x30, [sp, 136]\n add sp, sp, 144\n.cfi_def_cfa_offset 0\n ret\n"
