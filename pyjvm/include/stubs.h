/* What the stubs are written in. A stub is a C function that ends by jumping to a hole; its
 * operands are holes too: undefined symbols, whose relocations the stitcher fills in. */
#pragma once
#define NO_CONSTANT_POOL
#include "operations.h"

#define STUB(name) Resumed name(Value *fp, Thread *t, u64 word, double real)
/* gcc finds these tail calls by itself. clang misses some, and the stack would grow. */
#if defined(__clang__)
#define GO(target) __attribute__((musttail)) return target(fp, t, word, real)
#else
#define GO(target) return target(fp, t, word, real)
#endif
typedef STUB(Stub);

extern Stub HOLE_NEXT, HOLE_TARGET, HOLE_COLD;

#if defined(__x86_64__)
/* These fold into displacements and immediates. The cast to 32 bits keeps the compiler from
 * reasoning that an address is never 0. */
extern char HOLE_A[], HOLE_B[], HOLE_C[], HOLE_K[];
#define OFFSET(hole) ((i64)HOLE_##hole)
#define NARROW(hole) ((i32)(i64)HOLE_##hole)
#define WIDE(hole) ({ u64 v_; __asm__("movabsq $HOLE_" #hole ", %0" : "=r"(v_)); v_; })
#define FIELD_OFFSET OFFSET(K)
#define ANY_REAL "=x"
#else
#define MOVE(part, hole) " %0, #:abs_" part ":HOLE_" #hole "\n"
#define BUILD(moves) ({ u64 v_; __asm__(moves : "=r"(v_)); v_; })
/* Slots are limited to 16 bits here: a method with a larger frame is not stitched. */
#define OFFSET(hole) ((i64)BUILD("movz" MOVE("g0_nc", hole)))
#define NARROW(hole) ((i32)BUILD("movz" MOVE("g0_nc", hole) "movk" MOVE("g1_nc", hole)))
#define WIDE(hole) BUILD("movz" MOVE("g0_nc", hole) "movk" MOVE("g1_nc", hole) \
                         "movk" MOVE("g2_nc", hole) "movk" MOVE("g3", hole))
#define FIELD_OFFSET ((u32)NARROW(K))
#define ANY_REAL "=w"
#endif

#define SLOT(hole, distance) (*(Value *)((char *)fp + OFFSET(hole) + (distance)))
/* Tells the compiler that the accumulators hold nothing worth saving. */
#define FORGET() __asm__ volatile("" : "=r"(word), ANY_REAL(real))

/* ---- The stubs that are not operations */

/* Where a stub's COLD leads: it names the instruction, and goes on to `slow`. */
STUB(stub_cold) { word = WIDE(PC); GO(HOLE_COLD); }

/* K is the stitcher's function for all slow paths. It says where to go on, if anywhere. */
STUB(stub_slow) {
    Stub *next = ((Stub *(*)(Thread *, Value *, u64, u64 *))WIDE(K))(t, fp, word, &SLOT(A, 0).bits);
    if (!next) return (Resumed){fp, t};
    word = SLOT(A, 0).bits;
    real = from_bits_D(word);
    GO(next);
}

STUB(stub_jump) { GO(HOLE_TARGET); }

/* Stands for an instruction that was not linked when its method was stitched. */
STUB(stub_indirect) { GO((*(Stub *volatile *)WIDE(ENTRY))); }

STUB(stub_barrier) {
    if (UNLIKELY(!is_usable(t, expand(NARROW(B))))) GO(HOLE_COLD);
    GO(HOLE_NEXT);
}

/* Follows each call. As one stub, the two would repeat the call's epilogue. */
STUB(stub_result) {
    if (UNLIKELY(t->pending)) GO(HOLE_COLD);
    SLOT(C, 0).bits = word = SLOT(A, 0).bits;
    GO(HOLE_NEXT);
}

STUB(stub_no_result) {
    if (UNLIKELY(t->pending)) GO(HOLE_COLD);
    GO(HOLE_NEXT);
}
