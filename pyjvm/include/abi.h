/* Calls between the VM and C functions whose signatures are known only at run time.
 *
 * The arguments and results of a call are an array of words: first one for each register, then
 * the stack. The header for the processor says which register each word is. */
#pragma once
#include "types.h"

enum {
    FIRST_FLOAT_WORD = 8, /* the words before it are the integer registers */
    FLOAT_REGISTERS = 8,
    EXTRA_WORD = 16, /* a register that carries no ordinary argument */
    FIRST_STACK_WORD = 18,
    MAXIMUM_ARGUMENTS = 255, /* JVMS 4.3.3 */
    TRAMPOLINE_SIZE = 16,
};

/* Loads the registers and the stack from the words, calls, and stores the result registers. */
void call_with_words(void *function, u64 *words, u64 stack_words);

/* For so few, memset or the string instruction that it may become takes longer than a whole call. */
INLINE u64 *clear_words(volatile u64 *words, u64 count) {
#pragma GCC unroll 24
    for (u64 i = 0; i < count; i++) words[i] = 0;
    return (u64 *)words;
}

/* Zeroed words in the caller's frame. The collector scans that, so nothing stale may lie in it. */
#define new_words(count) clear_words(__builtin_alloca(8 * (count)), count)
/* Those for call_with_words, after some others. Most calls have a constant count, which is faster. */
#define new_call_words(leading, stack_words) \
    (stack_words ? new_words(leading + FIRST_STACK_WORD + stack_words) \
                 : new_words(leading + FIRST_STACK_WORD))

/* What follows a copy of TRAMPOLINE in memory. A call of that copy calls `handler`, and then
 * returns what is in the words. */
typedef struct Callback {
    void (*entry)(void); /* always enter_callback */
    void (*handler)(struct Callback *callback, u64 *words);
} Callback;
void enter_callback(void);

#define UNWINDABLE_FUNCTION(name, body)                                                  \
    ".pushsection .text\n.globl " name "\n.hidden " name "\n.type " name ", %function\n" \
    ".p2align 4\n" name ":\n.cfi_startproc\n" body ".cfi_endproc\n"                      \
    ".size " name ", .-" name "\n.popsection\n"

#if defined(__x86_64__)
#include "abi_x86_64.h"
#else
#include "abi_aarch64.h"
#endif
