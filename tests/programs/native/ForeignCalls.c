/* The functions that ForeignCalls.java calls, and that call it back. */
#include <pthread.h>

typedef struct { long a, b; } Longs;
typedef struct { double a, b; } Doubles;
typedef struct { float a, b, c, d; } Floats;
typedef struct { int a; double b; } Mixed;
typedef struct { long a, b, c, d, e; } Large;

#define PASS(Type) \
    Type pass##Type(Type (*function)(Type), Type value) { return function(function(value)); }
PASS(Longs) PASS(Doubles) PASS(Floats) PASS(Mixed) PASS(Large)

typedef double Many(signed char, float, long, double, _Bool, float, unsigned short, double, short,
                    float, int, double, long, float, double, float, double, long, long, long);

double pass_many(signed char a, float b, long c, double d, _Bool e, float f, unsigned short g,
                 double h, short i, float j, int k, double l, long m, float n, double o, float p,
                 double q, long r, long s, long t, Many *function) {
    return function(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t) + 1;
}

long on_new_thread(void *(*function)(void *)) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, function, (void *)20);
    pthread_join(thread, &result);
    return (long)result;
}
