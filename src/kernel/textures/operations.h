/* A formula's operations in floats. Unlike those of elementary.h, they take any argument that a
 * script can come up with, and answer as <math.h> does. */
#pragma once

#include "kernel/lanes/elementary.h"
#include <math.h>

/* Twice as wide as a register, so it is never passed to a function. */
typedef double Doubles __attribute__((vector_size(8 * LANES)));
#define WIDEN(floats) __builtin_convertvector(floats, Doubles)
#define NARROW(doubles) __builtin_convertvector(doubles, Floats)

/* Adding this and taking it away again rounds to a whole number. */
#define ROUNDS_DOUBLES 0x1.8p52
#define ROUNDS_FLOATS 0x1.8p23F

INLINE Mask is_nan(Floats x) { return ~(absolute(x) >= 0); }
INLINE Mask has_minus_sign(Floats x) { return (Ints)x < 0; }
INLINE Floats nan_where(Mask mask, Floats x) { return (Floats)((Words)x | (Words)mask); }
INLINE Floats one_where(Mask mask) { return zero_unless(mask, splat(1)); }

/* a - b * c, rounded once. */
INLINE Floats exact_rest(Floats a, Floats b, Floats c) {
#if LANES > 4
    return mul_add(-b, c, a);
#else
    return NARROW(WIDEN(a) - WIDEN(b) * WIDEN(c));
#endif
}

/* Exact, as fmod is. That is called only where the quotient has more digits than a float. */
INLINE Floats remainder_of(Floats a, Floats b) {
    Floats size = absolute(a), step = absolute(b), times = round_down(size / step);
    Floats rest = exact_rest(size, times, step);
    rest = choose(size < step, size, rest + zero_unless(rest < 0, step));
    for (uint32_t bits = bits_of((times >= 0x1p24F) & (step > 0) & (size < INFINITY)); bits;
         bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        rest[lane] = fmodf(size[lane], step[lane]);
    }
    return times_sign(rest, a);
}

/* A tiny rest of the wrong sign would round to b itself, one past the end of a palette. */
INLINE Floats modulo(Floats a, Floats b) {
    Floats rest = remainder_of(a, b), wrapped = rest + b;
    Mask too_far = (wrapped == b) & (absolute(b) < INFINITY);
    return choose(times_sign(rest, b) < 0, (Floats)((Words)wrapped + (Words)too_far), rest);
}

/* The same angle, within half a turn of 0. */
APART Floats unwound(Floats angle) {
    Doubles turns = WIDEN(angle) * 0.15915494309189535;
    turns -= turns + ROUNDS_DOUBLES - ROUNDS_DOUBLES;
    return clamp(NARROW(turns * 6.283185307179586), splat(-4), splat(4)) + 0 * angle;
}

typedef struct {
    Floats sine, cosine;
} SineCosine;

/* Quarter turns are taken away in three parts, the first two so short that their multiples are
 * exact. Taylor's series do the rest. */
INLINE SineCosine sine_and_cosine(Floats angle) {
    static const float odd[] = {1.0F / 362880, -1.0F / 5040, 1.0F / 120, -1.0F / 6, 1};
    static const float even[] = {1.0F / 40320, -1.0F / 720, 1.0F / 24, -0.5F, 1};
    Mask large = absolute(angle) > 6000;
    if (any(large)) angle = choose(large, unwound(angle), angle);
    Floats counted = mul_add(angle, splat(2 / PI), splat(ROUNDS_FLOATS)),
           quarters = counted - ROUNDS_FLOATS;
    Floats x = mul_add(quarters, splat(-0x1.92p0F), angle);
    x = mul_add(quarters, splat(-0x1.fb4p-12F), x);
    x = mul_add(quarters, splat(-0x1.4442d2p-24F), x);
    Floats sine = x * polynomial(x * x, odd, 5), cosine = polynomial(x * x, even, 5);
    Words quadrant = (Words)counted;
    Mask swapped = (Ints)(quadrant << 31) >> 31;
    return (SineCosine){times_sign(choose(swapped, cosine, sine), (Floats)(quadrant << 30)),
                        times_sign(choose(swapped, sine, cosine), (Floats)((quadrant + 1) << 30))};
}

INLINE Floats tangent(Floats angle) {
    SineCosine both = sine_and_cosine(angle);
    return both.sine / both.cosine;
}

INLINE Floats arc_tangent(Floats y, Floats x) {
    Floats across = absolute(x), up = absolute(y);
    Mask both_infinite = minimum(across, up) == INFINITY;
    Floats turns = choose(both_infinite, splat(0.125F), turns_to(across, up));
    turns = times_sign(choose(has_minus_sign(x), 0.5F - turns, turns), y);
    return nan_where(is_nan(x) | is_nan(y), 2 * PI * turns);
}

/* The cosine that goes with a sine, or the other way round. */
INLINE Floats other_side(Floats x) { return square_root((1 - x) * (1 + x)); }

INLINE Floats natural_log(Floats x) {
    return nan_where(x < 0,
                     choose(x == 0, splat(-INFINITY), choose(x < INFINITY, logarithm(x), x)));
}

/* `factor` is 1 over the natural logarithm of the base. It is exact for the base's whole powers,
 * since the floor of it counts digits and octaves. */
INLINE Floats log_to_base(Floats x, float base, float factor) {
    Floats rough = natural_log(x) * factor, whole = round_down(rough + 0.5F);
    Floats power = splat(1);
    Words exponent = to_words(minimum(absolute(whole), splat(127)));
    for (int bit = 0; bit < 7; bit++) {
        power = choose((exponent >> bit & 1) != 0, power * base, power);
        base *= base;
    }
    return choose(x == choose(whole < 0, 1 / power, power), whole, rough);
}

/* In two halves, so that it overflows and underflows as a product does. */
INLINE Floats times_power_of_two(Floats x, Floats exponent) {
    Ints whole = (Ints)to_words(exponent), half = whole >> 1;
    return x * (Floats)((Words)(half + 127) << 23) * (Floats)((Words)(whole - half + 127) << 23);
}

/* The operands of minimum and maximum are in the order that lets NaN through. */
INLINE Floats natural_exp(Floats x) {
    Floats held = minimum(splat(110), maximum(splat(-110), x));
    Floats whole = mul_add(held, splat(1 / LN_2), splat(ROUNDS_FLOATS)) - ROUNDS_FLOATS;
    Floats rest =
        mul_add(whole, splat(-0x1.7f7d1cp-20F), mul_add(whole, splat(-0x1.62e4p-1F), held));
    return times_power_of_two(small_exponential(rest), whole);
}

/* For a base from 0 to infinity. In doubles, because the exponent magnifies the error of the
 * logarithm, and because 10^3 must be 1000 and not a hair less. */
INLINE Floats positive_power(Floats base, Floats exponent) {
    Scientific split = scientific(base);
    Floats twos =
        choose(base == 0, splat(-1e30F), choose(base < INFINITY, split.twos, splat(1e30F)));
    Doubles ratio = (WIDEN(split.rest) - 1) / (WIDEN(split.rest) + 1), sum = {0};
    for (int odd = 13; odd > 0; odd -= 2) sum = sum * (ratio * ratio) + 2.885390081777927 / odd;
    Doubles log2 = (WIDEN(twos) + ratio * sum) * WIDEN(exponent);
    Floats rough = NARROW(log2), whole = rough + ROUNDS_FLOATS - ROUNDS_FLOATS;
    static const double terms[] = {1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120,
                                   1.0 / 24,     1.0 / 6,     0.5,        1,         1};
    Doubles rest = (log2 - WIDEN(whole)) * 0.6931471805599453, series = {0};
    for (int i = 0; i < 10; i++) series = series * rest + terms[i];
    return choose(absolute(rough) < 200, times_power_of_two(NARROW(series), whole),
                  zero_unless(rough > 0, splat(INFINITY)));
}

INLINE Floats power(Floats base, Floats exponent) {
    Floats size = absolute(base), result = positive_power(size, exponent);
    Mask whole = round_down(exponent) == exponent, odd = whole & (fraction(0.5F * exponent) > 0);
    result = times_sign(choose(size == 1, size, result), zero_unless(odd, base));
    Mask undefined = is_nan(base) | is_nan(exponent) | ((base < 0) & (size < INFINITY) & ~whole);
    return choose((exponent == 0) | (base == 1), splat(1), nan_where(undefined, result));
}
