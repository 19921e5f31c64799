# targets: avx2
"""Math's log10, cbrt and tanh, within little more than half a unit in the last place.

HotSpot's are as close, while the class library's and the C library's can be a unit further off.
Each takes only normal, finite numbers.
"""

from libc.math cimport copysign, fabs, fma, rint

from routine_constants cimport LN_2, LOG10_2, LOG10_E, LOG10_TABLE, POWERS_OF_2

from pyjvm.heap.layout cimport Value
from pyjvm.system.types cimport i64, u64

cdef enum:
    FRACTION_BITS = 52
    BIAS = 1023
    LOG_STEPS = 128  # in the table, for each 1
    FIRST_LOG_STEP = 96
    POWER_STEPS = 64
    TANH_SATURATES = 22

# A number as the sum of two, for twice the precision.
cdef struct Pair:
    double high, low


cdef inline u64 bits_of(double number) noexcept nogil:
    cdef Value value
    value.d = number
    return value.bits


cdef inline double number_of(u64 bits) noexcept nogil:
    cdef Value value
    value.bits = bits
    return value.d


cdef inline double scaled(double number, i64 exponent) noexcept nogil:
    return number_of(bits_of(number) + (<u64>exponent << FRACTION_BITS))


cdef inline Pair exact_sum(double a, double b) noexcept nogil:
    cdef double high = a + b, from_b = high - a
    return Pair(high, (a - (high - from_b)) + (b - from_b))


cdef inline Pair exact_product(double a, double b) noexcept nogil:
    return Pair(a * b, fma(a, b, -(a * b)))


cdef public double common_logarithm(double x) noexcept nogil:
    """x is 2^k (1 + r) / c, where the table has c and its logarithm, and r is small."""
    cdef i64 k = <i64>(bits_of(x) - bits_of(<double>FIRST_LOG_STEP / LOG_STEPS)) >> FRACTION_BITS
    cdef double fraction = scaled(x, -k)
    cdef int step = <int>(fraction * LOG_STEPS + 0.5)
    cdef const double* entry = &LOG10_TABLE[3 * (step - FIRST_LOG_STEP)]
    cdef Pair near_one = exact_product(fraction, entry[0])
    cdef double r = near_one.high - 1, r2 = r * r
    cdef double series = fma(
        r2, fma(r2, fma(r2, -1.0 / 8, fma(r, 1.0 / 7, -1.0 / 6)), fma(r, 1.0 / 5, -1.0 / 4)),
        fma(r, 1.0 / 3, -1.0 / 2))
    cdef double rest = fma(r2, series, fma(-r, near_one.low, near_one.low))
    cdef Pair twos = exact_product(k, LOG10_2[0]), first = exact_product(r, LOG10_E[0])
    cdef Pair known = exact_sum(twos.high, entry[1]), total = exact_sum(known.high, first.high)
    cdef double low = fma(k, LOG10_2[1], twos.low) + entry[2] + fma(r, LOG10_E[1], first.low)
    return total.high + fma(rest, LOG10_E[0], low + known.low + total.low)


cdef public double cube_root(double x) noexcept nogil:
    cdef i64 k = <i64>(bits_of(fabs(x)) >> FRACTION_BITS) // 3 - BIAS // 3
    cdef double a = scaled(fabs(x), -3 * k)  # from 1 to 8
    # A third of the bits is within 6%, and each of Halley's steps triples the correct digits.
    cdef double root = number_of(bits_of(a) // 3 + (<u64>(2 * BIAS // 3) << FRACTION_BITS)), cube
    cdef int _
    for _ in range(2):
        cube = root * root * root
        root *= fma(2, a, cube) / fma(2, cube, a)
    cdef Pair square = exact_product(root, root)
    cdef double excess = fma(square.low, root, fma(square.high, root, -a))
    return copysign(scaled(root - excess / (3 * square.high), k), x)


cdef inline Pair exponential_less_one(double x) noexcept nogil:
    """e^x is a power of 2 from the table, times e^r for a small r."""
    cdef double steps = rint(x * (POWER_STEPS / LN_2[0]))
    cdef double r = fma(steps, -LN_2[0] / POWER_STEPS, x), r_low = steps * (-LN_2[1] / POWER_STEPS)
    cdef double r2 = r * r
    cdef double series = fma(
        r2, fma(r2, fma(r, 1.0 / 5040, 1.0 / 720), fma(r, 1.0 / 120, 1.0 / 24)),
        fma(r, 1.0 / 6, 1.0 / 2))
    cdef double rest = fma(r2, series, fma(r, r_low, r_low))
    cdef const double* entry = &POWERS_OF_2[2 * (<u64>steps % POWER_STEPS)]
    cdef double scale = scaled(1, <u64>steps // POWER_STEPS), power = entry[0] * scale
    cdef Pair first = exact_product(power, r), base = exact_sum(power, -1)
    cdef Pair total = exact_sum(base.high, first.high)
    cdef double low = fma(power, rest, entry[1] * scale * (1 + r)) + first.low + base.low
    return exact_sum(total.high, total.low + low)


cdef public double hyperbolic_tangent(double x) noexcept nogil:
    cdef Pair above = exponential_less_one(2 * min(fabs(x), <double>TANH_SATURATES))
    cdef Pair below = exact_sum(above.high, 2)
    cdef double inverse = 1 / below.high, quotient = above.high * inverse
    cdef double remainder = fma(-quotient, below.high, above.high) + above.low
    return copysign(fma(fma(-quotient, below.low + above.low, remainder), inverse, quotient), x)
