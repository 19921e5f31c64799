/* Calls a C function through include/abi.h, and is called back through it. Prints what arrived. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "abi.h"

__asm__(UNWINDABLE_FUNCTION("call_with_words", CALL_WITH_WORDS)
        UNWINDABLE_FUNCTION("enter_callback", ENTER_CALLBACK));

enum { COUNT = 11 }; /* more integers, and more doubles, than any ABI has registers for */

#define ELEVEN(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9, p##10
typedef double Function(ELEVEN(long i), ELEVEN(double d));

static int integer_word(int i) {
    return i < INTEGER_REGISTERS ? i : FIRST_STACK_WORD + i - INTEGER_REGISTERS;
}

static int double_word(int i) {
    return i < FLOAT_REGISTERS ? FIRST_FLOAT_WORD + i : integer_word(COUNT) + i - FLOAT_REGISTERS;
}

static double print(ELEVEN(long i), ELEVEN(double d)) {
    long integers[] = {ELEVEN(i)};
    double doubles[] = {ELEVEN(d)};
    for (int i = 0; i < COUNT; i++) printf("%ld/%g ", integers[i], doubles[i]);
    return (u64)__builtin_frame_address(0) % 16 ? -1 : 0.75;
}

static void add_one(Callback *callback, u64 *words) {
    for (int i = 0; i < COUNT; i++) words[integer_word(i)]++;
    call_with_words(print, words, double_word(COUNT) - FIRST_STACK_WORD);
}

static long negate(long value) { return -value; }

int main(void) {
    u64 *words = new_words(double_word(COUNT) + 1);
    double *doubles = (double *)words;
    for (int spare = 0; spare < 2; spare++) {
        for (int i = 0; i < COUNT; i++) words[integer_word(i)] = i, doubles[double_word(i)] = i + 0.5;
        call_with_words(print, words, double_word(COUNT) - FIRST_STACK_WORD + spare);
        printf("%g\n", doubles[FIRST_FLOAT_WORD]);
    }

    char *stub = mmap(0, 64, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(stub, TRAMPOLINE, TRAMPOLINE_SIZE);
    *(Callback *)(stub + TRAMPOLINE_SIZE) = (Callback){enter_callback, add_one};
    __builtin___clear_cache(stub, stub + TRAMPOLINE_SIZE);
    mprotect(stub, 64, PROT_READ | PROT_EXEC);
    printf("%g\n", ((Function *)stub)(-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5,
                                      6.5, 7.5, 8.5, 9.5, 10.5));

    words[0] = 5;
    call_with_words(negate, words, 0);
    printf("%ld\n", (long)words[INTEGER_RESULT_WORD]);
}
