/* 8 lanes of AVX2 with FMA. lanes.h says what each function does. */
#pragma once

#include <immintrin.h>

INLINE Floats square_root(Floats a) { return _mm256_sqrt_ps(a); }
INLINE Floats round_down(Floats a) { return _mm256_floor_ps(a); }
INLINE Floats minimum(Floats a, Floats b) { return _mm256_min_ps(a, b); }
INLINE Floats maximum(Floats a, Floats b) { return _mm256_max_ps(a, b); }
INLINE Floats mul_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
INLINE uint32_t bits_of(Mask mask) { return (uint32_t)_mm256_movemask_ps((Floats)mask); }
INLINE uint32_t count_bits(uint32_t bits) { return (uint32_t)__builtin_popcount(bits); }
INLINE uint32_t bits_at_most(Floats a, Floats b) { return bits_of(a <= b); }

INLINE Words choose_words(Mask mask, Words yes, Words no) {
    return (Words)_mm256_blendv_ps((Floats)no, (Floats)yes, (Floats)mask);
}

INLINE Words permute(Words a, Words from) {
    return (Words)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)from);
}

/* AVX2 cannot pack, so a table has the permutation for each choice of lanes, four bits a lane.
 * A chosen lane goes to the place that counts the chosen lanes below it. */
#define PLACE(bits, lane)                                                                          \
    (((bits) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((bits) % (1U << (lane))))
#define PACK_1(b)                                                                                  \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) |           \
     PLACE(b, 7))
#define PACK_4(b) PACK_1(b), PACK_1((b) + 1), PACK_1((b) + 2), PACK_1((b) + 3)
#define PACK_16(b) PACK_4(b), PACK_4((b) + 4), PACK_4((b) + 8), PACK_4((b) + 12)
#define PACK_64(b) PACK_16(b), PACK_16((b) + 16), PACK_16((b) + 32), PACK_16((b) + 48)
static const uint32_t PACKINGS[256] = {PACK_64(0U), PACK_64(64U), PACK_64(128U), PACK_64(192U)};

INLINE Words pack(Words a, uint32_t bits) {
    return permute(a, (PACKINGS[bits] + (Words){0}) >> (Words){0, 4, 8, 12, 16, 20, 24, 28});
}

/* Each lane counts the chosen ones below it, in twos, in fours and then all. */
INLINE Words unpack(Words a, uint32_t bits) {
    Words below = bits & (Words){0, 1, 3, 7, 15, 31, 63, 127};
    below -= below >> 1 & 0x55;
    below = (below & 0x33) + (below >> 2 & 0x33);
    return permute(a, below + (below >> 4));
}

INLINE Floats every_fourth(const Places *places, size_t offset, int first) {
    return _mm256_set_m128(read4(places, first + 4, offset), read4(places, first, offset));
}

/* Plain loads and a transpose take a fraction of the time of four gather instructions. */
INLINE Floats4 gather4(const Places *places, size_t offset) {
    Floats a = every_fourth(places, offset, 0), b = every_fourth(places, offset, 1);
    Floats c = every_fourth(places, offset, 2), d = every_fourth(places, offset, 3);
    Floats xy_ab = _mm256_unpacklo_ps(a, b), xy_cd = _mm256_unpacklo_ps(c, d);
    Floats zw_ab = _mm256_unpackhi_ps(a, b), zw_cd = _mm256_unpackhi_ps(c, d);
    return (Floats4){_mm256_shuffle_ps(xy_ab, xy_cd, 0x44), _mm256_shuffle_ps(xy_ab, xy_cd, 0xEE),
                     _mm256_shuffle_ps(zw_ab, zw_cd, 0x44), _mm256_shuffle_ps(zw_ab, zw_cd, 0xEE)};
}
