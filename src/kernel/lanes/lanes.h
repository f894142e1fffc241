/* The kernel is written once, on vectors of LANES numbers, and compiled for each instruction set.
 * C's operators work on these types lane by lane. What has no operator is here, and the part of
 * it that needs intrinsics is in one small file for each set:
 *
 *     square_root(a), minimum(a, b), maximum(a, b)    the last two give b if either is NaN
 *     round_down(a)
 *     mul_add(a, b, c)          a * b + c, fused where the set can
 *     bits_of(mask)             bit i says whether lane i is set
 *     bits_at_most(a, b)        bits_of(a <= b)
 *     count_bits(bits)          how many lanes are set
 *     permute(a, from)          lane i is a[from[i] % LANES]
 *     choose_words(mask, yes, no)
 *     pack(a, bits)             the chosen lanes, moved to the front in order; the rest is junk
 *     unpack(a, bits)           the reverse: the front lanes, moved to the chosen ones
 *     gather4(places, offset)   the four floats at that offset from each lane's place
 *
 * No estimate instruction (rcp, rsqrt) is used: their results differ between makers of CPUs. */
#pragma once

#include "math/float4.h"
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(ISA_AVX512)
#define LANES 16
#elif defined(ISA_AVX2)
#define LANES 8
#else
#define LANES 4
#endif

/* The bits of a mask that is set in every lane. */
#define ALL_LANES ((1U << LANES) - 1)

/* Builds that only check the code compile several times as fast without the inlining. */
#ifdef QUICK_BUILD
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

/* For large functions that few scenes need, which would crowd the loops that call them. */
#define APART static __attribute__((noinline, unused))

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef Ints Mask; /* what a comparison gives: all ones or all zeros in each lane */

typedef struct {
    Floats x, y, z, w;
} Floats4;

/* Where in memory each lane reads. */
typedef struct {
    const void *at[LANES];
} Places;

INLINE Float4 read4(const Places *places, int lane, size_t offset) {
    Float4 four;
    memcpy(&four, (const char *)places->at[lane] + offset, sizeof four);
    return four;
}

#if defined(ISA_AVX512)
#include "kernel/lanes/avx512.h"
#elif defined(ISA_AVX2)
#include "kernel/lanes/avx2.h"
#else
#include "kernel/lanes/baseline.h"
#endif

INLINE Floats splat(float value) { return value - (Floats){0}; }
INLINE Words splat_word(uint32_t value) { return value + (Words){0}; }

INLINE Words load_words(const void *from) {
    Words words;
    memcpy(&words, from, sizeof words);
    return words;
}

INLINE Floats load(const void *from) { return (Floats)load_words(from); }
INLINE void store_words(void *to, Words words) { memcpy(to, &words, sizeof words); }
INLINE void store(void *to, Floats floats) { store_words(to, (Words)floats); }

/* Writes the chosen lanes side by side. `to` needs room for a whole vector. */
INLINE void store_packed(void *to, Words words, uint32_t bits) {
    store_words(to, pack(words, bits));
}

INLINE Places places_in(const void *table, size_t item_size, Words index) {
    Places places;
    for (int i = 0; i < LANES; i++) places.at[i] = (const char *)table + index[i] * item_size;
    return places;
}

INLINE Words gather_words(const uint32_t *table, Words at) {
    Words words = {0};
    for (int i = 0; i < LANES; i++) words[i] = table[at[i]];
    return words;
}

INLINE Floats gather_floats(const float *table, Words at) {
    Floats floats = {0};
    for (int i = 0; i < LANES; i++) floats[i] = table[at[i]];
    return floats;
}

INLINE Words lane_numbers(void) {
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_words(numbers);
}

/* The lanes that hold real items, for the vector at `first` in an array of `count`. */
INLINE Mask lanes_in_use(uint32_t first, uint32_t count) {
    return (Ints)(lane_numbers() + first) < (int32_t)count;
}

INLINE Mask mask_of_lanes(uint32_t bits) { return (splat_word(1) << lane_numbers() & bits) != 0; }

/* The lanes whose pointer, in an array of one for each, is this one. */
INLINE uint32_t lanes_at(const void *pointers, const void *place) {
    typedef uintptr_t Addresses
        __attribute__((vector_size(sizeof(Places)), aligned(sizeof place), may_alias));
    Addresses difference = *(const Addresses *)pointers ^ (uintptr_t)place;
    return bits_of(__builtin_convertvector(difference | difference >> 16 >> 16, Words) == 0);
}

INLINE bool any(Mask mask) { return bits_of(mask) != 0; }

INLINE float greatest_lane(Floats a) {
    Float4 quarters[LANES / 4];
    memcpy(quarters, &a, sizeof a);
    Float4 most = quarters[0];
    for (int i = 1; i < LANES / 4; i++) most = float4_max(most, quarters[i]);
    most = float4_max(most, (Float4){most[2], most[3], most[0], most[1]});
    return most[0] > most[1] ? most[0] : most[1];
}

INLINE Floats choose(Mask mask, Floats yes, Floats no) {
    return (Floats)choose_words(mask, (Words)yes, (Words)no);
}

INLINE Floats zero_unless(Mask mask, Floats a) { return (Floats)((Words)mask & (Words)a); }

/* NaN gives `low`. */
INLINE Floats clamp(Floats a, Floats low, Floats high) { return minimum(maximum(a, low), high); }

INLINE Floats absolute(Floats a) { return (Floats)((Words)a & 0x7FFFFFFFU); }

/* `a`, negated in the lanes where `sign` is negative. */
INLINE Floats times_sign(Floats a, Floats sign) {
    return (Floats)((Words)a ^ ((Words)sign & 0x80000000U));
}

/* For values below 2^31. */
INLINE Floats to_floats(Words words) { return __builtin_convertvector((Ints)words, Floats); }

/* NaN and what does not fit give 2^31. x86 does that by itself, while ARM would saturate. */
INLINE Words to_words(Floats floats) {
    Words words = (Words) __builtin_convertvector(floats, Ints);
#ifndef __SSE__
    words = choose_words(absolute(floats) < 0x1p31F, words, splat_word(0x80000000U));
#endif
    return words;
}

/* Exact for the small numbers of a batch. Vectors have no integer division. */
INLINE Words quotient(Words a, uint32_t b) { return to_words((to_floats(a) + 0.5F) / (float)b); }
