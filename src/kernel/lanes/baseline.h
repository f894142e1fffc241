/* 4 lanes in plain C, which compilers turn into SSE2 or NEON. lanes.h says what each function
 * does. */
#pragma once

#include <math.h>

INLINE Floats square_root(Floats a) {
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

INLINE Floats minimum(Floats a, Floats b) { return float4_min(a, b); }
INLINE Floats maximum(Floats a, Floats b) { return float4_max(a, b); }
INLINE Floats mul_add(Floats a, Floats b, Floats c) { return a * b + c; }

INLINE uint32_t bits_of(Mask mask) {
#ifdef __SSE__
    return (uint32_t)_mm_movemask_ps((Floats)mask);
#else
    Words bits = (Words)mask & (Words){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/* A table of 16 counts, four bits each: not every x86-64 has an instruction for it. */
INLINE uint32_t count_bits(uint32_t bits) { return 0x4332322132212110U >> 4 * bits & 15; }

INLINE uint32_t bits_at_most(Floats a, Floats b) { return bits_of(a <= b); }

INLINE Words choose_words(Mask mask, Words yes, Words no) {
    return ((Words)mask & yes) | (~(Words)mask & no);
}

/* From 2^23 on, a float has no fraction. */
INLINE Floats round_down(Floats a) {
    Floats whole = __builtin_convertvector(__builtin_convertvector(a, Ints), Floats);
    whole += __builtin_convertvector(whole > a, Floats);
    return (Floats)choose_words((a > -0x1p23F) & (a < 0x1p23F), (Words)whole, (Words)a);
}

INLINE Words permute(Words a, Words from) {
    from %= LANES;
    return (Words){a[from[0]], a[from[1]], a[from[2]], a[from[3]]};
}

INLINE Words pack(Words a, uint32_t bits) {
    static const uint8_t packings[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const uint8_t *from = packings[bits];
    return (Words){a[from[0]], a[from[1]], a[from[2]], a[3]};
}

INLINE Words unpack(Words a, uint32_t bits) {
    return (Words){a[0], a[bits & 1], a[count_bits(bits & 3)], a[count_bits(bits & 7)]};
}

INLINE Floats4 gather4(const Places *places, size_t offset) {
    Float4 a = read4(places, 0, offset), b = read4(places, 1, offset), c = read4(places, 2, offset),
           d = read4(places, 3, offset);
    return (Floats4){{a[0], b[0], c[0], d[0]},
                     {a[1], b[1], c[1], d[1]},
                     {a[2], b[2], c[2], d[2]},
                     {a[3], b[3], c[3], d[3]}};
}
